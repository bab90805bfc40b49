import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer';
import { describe, expect, test } from 'vitest';
import { replacing } from '../../../support/edit-model.ts';
import { codeFile } from '../../../support/samples.mjs';
import type { Received } from '../../../support/scripted-backend.ts';
import { swarmWithBackend } from '../../../support/swarm.ts';

const instruction = 'Rename oldLog to log';
const renaming = replacing('oldLog', 'log');

async function editing(files: Record<string, string | Buffer>, script = renaming, args?: string[]) {
  const swarm = await swarmWithBackend({ files, script, args });
  return { ...swarm, read: (name: string) => readFileSync(join(swarm.project, name), 'utf8') };
}

describe('edit_files', () => {
  test('30 files cost the caller under 500 tokens, and undo restores them all', async () => {
    const files = Object.fromEntries(
      Array.from({ length: 30 }, (_, index) => [`src/services/module${index}.js`, codeFile(index)]),
    );
    const { text, read, run } = await editing(files);
    const input = { instruction, files: ['src/**/*.js'] };
    const result = await text('edit_files', input);
    expect(result).toMatch(/^Edited 30 of 30 files.\nsrc\/services\/: module0.js \+2-2, /);
    expect(encode(JSON.stringify(input) + result).length).toBeLessThan(500);
    for (const [name, content] of Object.entries(files)) expect(read(name)).toBe(content.replaceAll('oldLog', 'log'));
    const [, diff, task_id] = /Diff: (.+)\nundo_task with task_id (\w+)/.exec(result)!;
    expect(readFileSync(diff!, 'utf8')).toContain('+++ b/src/services/module0.js\n@@ -1,7 +1,7 @@\n-import { oldLog }');
    await expect.poll(async () => (await run('daemon.status', {})).savedTokens).toBeGreaterThan(2000);

    expect(await text('undo_task', { task_id })).toBe('Restored 30 files.');
    for (const [name, content] of Object.entries(files)) expect(read(name)).toBe(content);
    expect((await run('daemon.status', {})).savedTokens).toBeLessThan(0);
  });

  test('keeps BOM, line endings and mode, edits beyond the context, and never damages what is not UTF-8', async () => {
    const big = Array.from({ length: 3000 }, (_, index) => `${index % 700 ? 'other' : 'oldLog'}(${index});\n`).join('');
    const latin = Buffer.from('oldLog("café");', 'latin1');
    const wide = `${'other(); '.repeat(5000)}oldLog();`;
    const { error, read, project } = await editing({
      'à b.js': '\uFEFFoldLog();\r\nend();',
      'big.js': big,
      'latin.js': latin,
      'empty.js': '',
      'wide.js': wide,
    });
    chmodSync(join(project, 'à b.js'), 0o755);
    const { mode } = statSync(join(project, 'à b.js'));
    expect(await error('edit_files', { instruction, files: ['*.js'] })).toMatch(
      /^INCOMPLETE. Edited 3 of 5 files[^]*changed nothing in: empty.js\nFAILED:\nlatin.js: it is not UTF-8/,
    );
    expect([read('à b.js'), statSync(join(project, 'à b.js')).mode]).toEqual(['\uFEFFlog();\r\nend();', mode]);
    expect([read('big.js'), read('wide.js')]).toEqual([big, wide].map((code) => code.replaceAll('oldLog', 'log')));
    expect(readFileSync(join(project, 'latin.js'))).toEqual(latin);
  });

  test('a range limits the edit to its lines', async () => {
    const { text, read } = await editing({ 'a.js': 'oldLog(1);\noldLog(2);\noldLog(3);\n' });
    await text('edit_files', { instruction, files: ['a.js:2'] });
    expect(read('a.js')).toBe('oldLog(1);\nlog(2);\noldLog(3);\n');
  });

  test('a refused edit goes back to the model with the reason, and in the end leaves the file alone', async () => {
    const { error, text, read, backend } = await editing({ 'a.js': codeFile(1) }, replacing('oldLog', 'log('));
    expect(await error('edit_files', { instruction, files: ['a.js'] })).toMatch(
      /Edited 0 of 1 file.\nFAILED:\na.js: refused: the file would no longer parse/,
    );
    expect([read('a.js'), backend.requests.length]).toEqual([codeFile(1), 3]);
    backend.script = (request) =>
      request.prompt.includes('was refused because') ? renaming(request) : '```js\nlog();\n```';
    expect(await text('edit_files', { instruction, files: ['a.js'] })).toMatch(/^Edited 1 of 1/);
  });

  test('a rewrite that slips in its indentation is tried again, where that changes the meaning', async () => {
    const files = { 'a.py': 'for x in xs:\n    oldLog(x)\n    save(x)\n', Makefile: 'all:\n\toldLog a\n' };
    const slipping = (request: Received) => renaming(request).replace('    save', 'save').replace('\t', '    ');
    const { text, read } = await editing(files, slipping);
    await text('edit_files', { instruction, files: ['*'] });
    for (const [name, content] of Object.entries(files)) expect(read(name)).toBe(content.replace('oldLog', 'log'));
  });

  test('a file that changes meanwhile is never overwritten', async () => {
    const swarm = await editing({ 'a.js': 'oldLog();\n' });
    swarm.backend.script = (request) => (writeFileSync(join(swarm.project, 'a.js'), 'mine();\n'), renaming(request));
    expect(await swarm.error('edit_files', { instruction, files: ['a.js'] })).toContain('a.js: it changed meanwhile');
    expect(swarm.read('a.js')).toBe('mine();\n');
  });

  test('apply: false only proposes, and applying checks that nothing has changed', async () => {
    const { text, error, read, run, project } = await editing({ 'a.js': 'oldLog();\n' });
    const task_id = /task_id (\w+)/.exec(await text('edit_files', { instruction, files: ['a.js'], apply: false }))![1]!;
    expect(await run('task_status', { task_id: task_id })).toMatchObject({
      files: 'proposed',
      changes: [{ path: 'a.js', added: 1, removed: 1 }],
    });
    expect(read('a.js')).toBe('oldLog();\n');
    writeFileSync(join(project, 'a.js'), 'mine();\n');
    expect(await error('apply_task', { task_id })).toContain('have changed since');
    writeFileSync(join(project, 'a.js'), 'oldLog();\n');
    await text('apply_task', { task_id });
    expect(read('a.js')).toBe('log();\n');
  });
});

test('skipped files are counted when there are too many to name', async () => {
  const documents = Object.fromEntries([...'abcdefghij'].map((name) => [`${name}.pdf`, 'oldLog']));
  const { call } = await editing({ ...documents, 'z.js': 'oldLog();\n' });
  expect((await call('edit_files', { instruction, files: ['*'] })).text).toMatch(
    /^NOT READ: a.pdf[^]*NOT READ: 5 more files/,
  );
});

test('a part that the model gives up after a refusal is named', async () => {
  const big = Array.from({ length: 600 }, (_, index) => `${index % 590 ? 'other' : 'oldLog'}(${index});\n`).join('');
  const { text } = await editing({ 'big.js': big }, (request) => {
    if (!request.prompt.includes('oldLog(590)')) return renaming(request);
    return JSON.stringify({ edits: request.prompt.includes('refused') ? [] : [{ find: 'oldLog(59)', replace: '' }] });
  });
  expect(await text('edit_files', { instruction, files: ['big.js'] })).toMatch(/refused edit: big.js:\d{3}-600\n/);
});
