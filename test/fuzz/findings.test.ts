import { expect, test } from 'vitest';
import { evidenceFor } from '../../electron/daemon/agent/evidence.ts';
import { CALL_START } from '../../electron/daemon/agent/printed-calls.ts';
import { parseNvidiaSmi } from '../../electron/daemon/engine/hardware/gpu-reports.ts';
import { sectionIn } from '../../electron/daemon/features/colonies/document.ts';
import { codeIn } from '../../electron/daemon/features/colonies/languages.ts';
import { newFailure } from '../../electron/daemon/tasks/writing/failures.ts';
import { locateQuote } from '../../electron/daemon/inference/evidence/citations.ts';
import { checkRecords } from '../../electron/daemon/features/ask/sweep/record-check.ts';
import { withoutReasoning } from '../../electron/daemon/inference/replies/reasoning.ts';
import { forGrammar } from '../../electron/daemon/inference/replies/schema.ts';
import { run as readDocument } from '../../electron/daemon/workspace/reading/document-job.ts';
import { applyReplacements } from '../../electron/daemon/workspace/writing/replacements.ts';
import { serverRoot } from '../../electron/platform/address.ts';
import { failed, partOf } from './parsers.ts';

// What bench/parsers.mjs found. Each input once threw, or took so long that at this size the test would time out.
const many = (unit: string) => unit.repeat(1_000_000 / unit.length);

test('reasoning of blank lines, or of nothing but closing tags in a fence', () => {
  expect(withoutReasoning(`<think>${many('\n')}</think>42`).text).toBe('42');
  expect(withoutReasoning(`\`\`\`\n${many('</think>')}`).reasoned).toBe(false);
});

test('fences that never close', () => {
  expect(codeIn(`${many('```js\n\n')}x`)).toMatch(/^```js.*x$/s);
  expect(`\`\`\`${many('\n')}x`.search(CALL_START)).toBe(-1);
});

test('a section with many blank lines inside', () => {
  expect(sectionIn(`---\na${'\n'.repeat(100_000)}b\n\n---\n`, 'Intro', ['Intro'])).toMatch(/^a\n+b$/);
});

test('a quote that stands on every line, and one as long as a file', () => {
  expect(locateQuote(partOf(many('port\n')), 'port').at(-1)).toMatchObject({ line: 200_000, quote: 'port' });
  expect(locateQuote(partOf('a, b'), many(', '))).toEqual([]);
});

test('a record among very many lines, and one with a very long value', () => {
  expect(checkRecords(partOf(`${'\n'.repeat(200_000)}Ann`), ['Ann'], {})[0]!.citation!.line).toBe(200_001);
  const [found, invented] = checkRecords(partOf(many('a')), [{ text: many('A') }, { text: many('b') }], {});
  expect([found!.citation?.line, invented!.citation]).toEqual([1, undefined]);
});

test('an edit whose find is a whole file', () => {
  expect(() => applyReplacements(many('('), [{ find: many('('), replace: '' }])).toThrow('several shorter edits');
});

test('a check that prints one endless word', () => {
  expect(newFailure(failed(many('fail')), failed(many('fail')))).toBeUndefined();
});

test('a pattern of open brackets, an address of slashes and a report of commas', () => {
  expect(forGrammar({ pattern: many('[') })).toEqual({});
  expect(serverRoot(`box${many('/')}x/`)).toMatch(/^http:\/\/box\/+x$/);
  expect(parseNvidiaSmi(`${', '.repeat(20_000)}x`)).toEqual([]);
});

test('a file of more lines than a list can hold', async () => {
  const read = (text: string) => readDocument({ label: 'a.log', text, size: text.length });
  await expect(read('a\n'.repeat(4_000_000))).resolves.toMatchObject({ lineCount: 4_000_000 });
  await expect(read(`${'\n'.repeat(4_000_000)}a`)).rejects.toThrow('a.log has over 4,000,000 lines');
});

test('a report that is one endless path or number', () => {
  for (const report of [many('a.txt/'), many('1')])
    expect(evidenceFor(report, '', [partOf('a')]).citations).toEqual([]);
});
