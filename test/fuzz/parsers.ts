import assert from 'node:assert/strict';
import { parseDuration, parseFlags as parseGoFlags } from '../../electron/compat/local-swarm/flags.ts';
import { lineOf, wordsOf } from '../../electron/contract/command-line.ts';
import { HomeswarmError } from '../../electron/contract/errors.ts';
import { repairArguments } from '../../electron/daemon/agent/arguments.ts';
import { evidenceFor } from '../../electron/daemon/agent/evidence.ts';
import { CALL_START, printedCalls } from '../../electron/daemon/agent/printed-calls.ts';
import { parseFlags, parseVersion } from '../../electron/daemon/engine/builds/probe.ts';
import { parseModelName } from '../../electron/daemon/engine/downloads/hub-names.ts';
import { parseDeviceList, parseNvidiaSmi } from '../../electron/daemon/engine/hardware/gpu-reports.ts';
import { readExtraArguments } from '../../electron/daemon/engine/llama-server/extra-arguments.ts';
import { sectionIn } from '../../electron/daemon/features/colonies/document.ts';
import { codeIn } from '../../electron/daemon/features/colonies/languages.ts';
import { newFailure } from '../../electron/daemon/tasks/writing/failures.ts';
import { readCode } from '../../electron/daemon/features/fleet/pairing/code.ts';
import { classifyRisk } from '../../electron/daemon/features/prompt/risk.ts';
import { interpolate } from '../../electron/daemon/features/teams/format/values.ts';
import { ToolRules } from '../../electron/daemon/features/teams/tools/rules.ts';
import { parametersIn } from '../../electron/daemon/hosts/model-names.ts';
import { locateQuote } from '../../electron/daemon/inference/evidence/citations.ts';
import { LogEntries } from '../../electron/daemon/workspace/reading/log-entries.ts';
import { termsOf } from '../../electron/daemon/workspace/search/terms.ts';
import { checkRecords } from '../../electron/daemon/features/ask/sweep/record-check.ts';
import { unfenced } from '../../electron/daemon/inference/replies/fences.ts';
import { endsInLoop, isLoop } from '../../electron/daemon/inference/replies/loops.ts';
import { visibleSoFar, withoutReasoning } from '../../electron/daemon/inference/replies/reasoning.ts';
import { forGrammar } from '../../electron/daemon/inference/replies/schema.ts';
import { splitText } from '../../electron/daemon/workspace/reading/split.ts';
import { loginsIn } from '../../electron/daemon/workspace/secrets/logins.ts';
import { namedValuesIn } from '../../electron/daemon/workspace/secrets/named-values.ts';
import { privateKeysIn } from '../../electron/daemon/workspace/secrets/private-keys.ts';
import { applyReplacements, Refusal } from '../../electron/daemon/workspace/writing/replacements.ts';
import { codeIn as siteIn, dedented } from '../../electron/daemon/features/edit/replies/question.ts';
import { placeOf, serverRoot } from '../../electron/platform/address.ts';
import type { ProgramResult } from '../../electron/platform/processes/run-program.ts';

export interface Parser {
  /** What its input is made of, beside `COMMON_PIECES`. */
  pieces: string[];
  /** The most characters that can reach it at once. */
  longest: number;
  /** Parses, and asserts what must hold of any result. `other` is a second, shorter input. */
  check(text: string, other: string): unknown;
}

export const COMMON_PIECES = [' ', '\n', 'a', '1', '\r\n', '\t', '"', "'", '\\', '\0', '😀', '\ud83d', '__proto__'];

const REPLY = 200_000;
const JSON_PIECES = ['{', '}', '[', ']', ':', ',', 'null', '"path"', '"name":"read"', '"arguments":', '"constructor"'];
const FENCES = ['`', '```', '```js\n', '~~~'];
const READ = {
  name: 'read',
  description: '',
  parameters: { properties: { path: { type: 'string' }, lines: { type: 'array' } }, required: ['path'] },
};
export const partOf = (text: string) => ({ label: 'a.txt', text, firstLine: 1, lineCount: 1, tokens: 1 });
export const failed = (output: string) => ({ passed: false, output }) as ProgramResult;

/** The parsers that we wrote and that run on the daemon's own thread. */
export const PARSERS: Record<string, Parser> = {
  reasoning: {
    pieces: ['<think>', '</think>', '[/THINK]', '//', '#', ...FENCES],
    longest: REPLY,
    check(text, prompt) {
      assert(text.endsWith(withoutReasoning(text, prompt).text));
      assert(text.endsWith(visibleSoFar(text)));
    },
  },
  'named secrets': {
    pieces: ['password=', 'api_key: "', '--token ', 'A_KEY', ' || ', ':', '"', '\\', '.', '&', ';a', 'a.', 'aB3'],
    longest: 2 ** 18,
    check(text) {
      for (const { start, end } of namedValuesIn(text, 'settings')) assert(!text.slice(start, end).includes('\n'));
    },
  },
  logins: {
    pieces: ['https://', ':', '@', '@tcp(', 'curl ', '-u ', 'mysql ', '-p', 'aB3'],
    longest: 2 ** 18,
    check: loginsIn,
  },
  'private keys': {
    pieces: ['-----BEGIN PRIVATE KEY-----', '-----END PRIVATE KEY-----', 'aB3+'.repeat(16), '\\n', '\\'],
    longest: 2 ** 18,
    check: privateKeysIn,
  },
  fences: { pieces: FENCES, longest: REPLY, check: (text) => assert(text.includes(unfenced(text))) },
  'code in a reply': { pieces: FENCES, longest: REPLY, check: codeIn },
  'a section of a document': {
    pieces: ['#', '## ', 'Intro', '**', ...FENCES],
    longest: REPLY,
    check: (text) => sectionIn(text, 'Intro', ['Intro', 'a']),
  },
  loops: { pieces: ['1. ', ',000'], longest: REPLY, check: (text, prompt) => isLoop(text, prompt) || endsInLoop(text) },
  'printed tool calls': {
    pieces: [
      '<tool_call>',
      '[TOOL_CALLS]',
      '<function=read>',
      '<parameter=path>',
      '</parameter>',
      '<|tool_call>call:read',
      '<|"|>',
      '<|tool_call_start|>',
      'read(',
      ...JSON_PIECES,
      ...FENCES,
    ],
    longest: REPLY,
    check(text) {
      text.search(CALL_START);
      // Broken arguments are passed on as they are, so that the repair refuses them and the model is told.
      for (const call of printedCalls(text, [READ]).calls)
        assert.equal(typeof (repairArguments(READ, call.arguments) ?? {}), 'object');
    },
  },
  'tool arguments': {
    pieces: [...JSON_PIECES, '"lines"', 'path'],
    longest: REPLY,
    check: (text) => assert.equal(Object.getPrototypeOf(repairArguments(READ, text) ?? {}), Object.prototype),
  },
  quotes: {
    pieces: ['port', '80', '[×2]', '.*', '('],
    longest: REPLY,
    check(text, quote) {
      for (const found of locateQuote(partOf(text), quote)) assert(text.includes(found.quote));
    },
  },
  'a long quote': {
    pieces: ['port', '[×', ','],
    longest: REPLY,
    check: (quote, text) => locateQuote(partOf(text), quote),
  },
  records: {
    pieces: ['3.5', ',000', '(', '-', '1e21'],
    longest: REPLY,
    check: (text, value) => checkRecords(partOf(text), [{ value }, [Number(value)], null], {}),
  },
  'a long record': {
    pieces: ['('],
    longest: REPLY,
    check: (value, text) => checkRecords(partOf(text), [{ value }], {}),
  },
  replacements: {
    pieces: ['id', '=', '.5', '$&', '('],
    longest: REPLY,
    check: (text, find) => assert.notEqual(applyReplacements(text, [{ find, replace: '§' }]), text),
  },
  'a long replacement': {
    pieces: ['id', '('],
    longest: REPLY,
    check: (find) => applyReplacements(`x\n${find}\n`, [{ find, replace: '§' }]),
  },
  "a check's output": {
    pieces: ['error', 'a.js', ' line ', ':', '.', 'ms', '0x', '1', '\n'],
    longest: 200_000,
    check(text, other) {
      assert.equal(newFailure(failed(text), failed(text)), undefined);
      newFailure(failed(other), failed(text), { again: failed(other + text) });
    },
  },
  splitting: {
    pieces: ['. ', '},', '。'],
    longest: 200_000,
    check: (text, other) => assert.equal([...splitText(text, 1 + 20 * other.length)].join(''), text),
  },
  logs: {
    pieces: ['2026-01-02T', '10:00:00', 'Jan ', '=', '250ms', 'ERROR', '\u001B[', '\r', '  at ', 'Caused by:'],
    longest: 200_000,
    check(text) {
      const [lines, entries] = [text.split('\n'), new LogEntries()];
      const records = [...entries.add(1, lines), ...entries.end()];
      assert.equal(records.flatMap((record) => record.text.split('\n')).length, lines.length);
    },
  },
  questions: { pieces: ['est', 'test', 'A', '(', ':'], longest: 4000, check: termsOf },
  risk: { pieces: ['delete', 'prod', '-', '.'], longest: REPLY, check: classifyRisk },
  'schema patterns': {
    pieces: ['^', '$', '[', ']', '\\d', '(?'],
    longest: 64 * 1024,
    check: (pattern) => forGrammar({ type: 'string', pattern }),
  },
  'command lines': {
    pieces: ['npm', '=', ';', '$(', '-c'],
    longest: REPLY,
    check: (text) => assert.deepEqual(wordsOf(lineOf(wordsOf(text))), wordsOf(text)),
  },
  'host addresses': {
    pieces: ['http://', '/', '/v1', ':', '[::1]', '.', '@', '?', '#', '%'],
    longest: REPLY,
    check: (text) => placeOf(serverRoot(text)),
  },
  'model names': {
    pieces: ['hf.co/', 'org/repo', '/', '..', ':', '.gguf', '/blob/main', 'B', '.'],
    longest: 4000,
    check(text) {
      parametersIn(text);
      const { repo, file = '' } = parseModelName(text);
      assert(!`${repo}/${file}`.split('/').includes('..'));
    },
  },
  extra_args: {
    pieces: ['-c', '--threads', '--host', '-fa', '=', '_', '-'],
    longest: 4000,
    check: (text) => assert(!readExtraArguments(text.split(' ')).passedOn.includes('--host')),
  },
  'the code of a reply': {
    pieces: ['```', '```\n'],
    longest: REPLY,
    check: (text) => dedented(siteIn(`\`\`\`\na${text}\n\`\`\``)),
  },
  "an agent's evidence": {
    pieces: ['a.txt', ':', '`', '/', '.', '_', 'A'],
    longest: REPLY,
    check(answer, text) {
      const { citations } = evidenceFor(answer, '', [partOf(text)]);
      for (const { line, quote } of citations) assert.equal(text.split('\n')[line - 1]!.trim(), quote);
    },
  },
  "a team's variables": {
    pieces: ['${', '}', ':=', 'A', '$'],
    longest: 2 ** 20,
    check: (text) => assert.equal(typeof interpolate(text, { A: '${A}' }).data, 'string'),
  },
  "a team's tool rules": {
    pieces: ['Bash', '(', ')', '*', ','],
    // The user's own words. Thousands of wildcards in one rule overflow its pattern, which fails that run alone.
    longest: 1000,
    check: (rule) =>
      new ToolRules({ name: 'a', allowed: [rule], disallowed: [], vibe: false, directories: [] }).offers('Bash'),
  },
  "Go's flags": {
    pieces: ['-', '-ui', '-name', '=', '-h', 'ms', '.'],
    longest: 4000,
    check: (text, other) => [parseGoFlags(text.split(' ')), assert(parseDuration('poll-interval', other) > 0)],
  },
  'pairing codes': {
    pieces: ['1234', '-'],
    longest: 100,
    check: (text) => assert.match(readCode(text), /^\d{4}-\d{4}$/),
  },
  "programs' reports": {
    pieces: ['CUDA0: ', ' (1 MiB, 1 MiB free)', ', ', '--ctx-size', 'version: ', '(build ', '[N/A]'],
    longest: 4000,
    check: (text, log) => [parseDeviceList(text, log), parseNvidiaSmi(text), parseFlags(text), parseVersion(text)],
  },
};

/** A parser may refuse its input with a reason. Anything else that it throws is a fault. */
export function tryParser({ check }: Parser, text: string, other: string) {
  try {
    check(text, other);
  } catch (error) {
    if (![HomeswarmError, Refusal].some((kind) => error instanceof kind)) throw error;
  }
}
