import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { replacing } from '../../support/edit-model.mjs';
import type { Received } from '../../support/scripted-backend.ts';
import { swarmWithBackend } from '../../support/swarm.ts';

async function writing(files: Record<string, string>, script: (request: Received) => string = () => 'new') {
  const swarm = await swarmWithBackend({ files, script });
  return { ...swarm, read: (name: string) => readFileSync(join(swarm.project, name), 'utf8') };
}

const idIn = (result: string) => /task(?:_id)? ([\da-f]{16})/.exec(result)![1]!;
const lines = (count: number) => Array.from({ length: count }, (_, index) => `step(${index + 1});\n`).join('');

describe('a reply over its own input', () => {
  const own = { prompt: 'Q', files: ['a.js'], output_path: 'a.js' };
  /** Answers the question about the instruction with `intent`. */
  const replying =
    (reply: string, intent = {}) =>
    ({ body }: Received) =>
      body.response_format ? JSON.stringify({ shortens: false, layout: false, ...intent }) : reply;

  test('is refused before any model call when the model would see only a range, or answer a question', async () => {
    const { error, read, backend } = await writing({ 'a.js': lines(200) });
    for (const tool of ['delegate_task', 'spawn_task'])
      expect(await error(tool, { ...own, files: ['a.js:10-12'] })).toContain('give a.js:10-12 to edit_files');
    expect(await error('ask_files', { question: 'Q', files: ['a.js:10-12'], output_path: 'a.js' })).toContain(
      'would replace a.js',
    );
    expect([read('a.js'), backend.requests]).toEqual([lines(200), []]);
  });

  test('loses no content unless that is asked for, and breaks no syntax', async () => {
    const { error, text, read, backend } = await writing({ 'a.js': lines(12) });
    for (const [reply, intent] of [
      [lines(4), {}],
      [`${lines(12)}step(`, { shortens: true }],
    ] as const) {
      backend.script = replying(reply, intent);
      expect(await error('delegate_task', own)).toMatch(/^a.js was not written, because/);
      expect(read('a.js')).toBe(lines(12));
    }
    backend.script = replying(lines(4), { shortens: true });
    expect(await text('delegate_task', own)).toContain('The change, +0-8 lines:\n@@');
    expect(read('a.js')).toBe(lines(4));
  });

  test('keeps the bytes of lines that were only copied badly', async () => {
    const original = '\uFEFF// It’s  “fine” \r\nold();\nend();';
    const reply = `<file path="a.js">\n// It's "fine"\nfresh();\nend();\n</file>`;
    const { text, read, backend } = await writing({ 'a.js': original }, replying(reply));
    const task_id = idIn(await text('delegate_task', own));
    expect(read('a.js').replace(/fresh\(\);\r?/, 'old();')).toBe(original);
    expect(read('a.js')).toContain('fresh();');
    await text('undo_task', { task_id });
    backend.script = replying(reply, { layout: true });
    await text('delegate_task', own);
    expect(read('a.js')).toContain(`It's "fine"`);
  });
});

describe('check with output_path', () => {
  const files = { 'sum.cjs': 'module.exports = (a, b) => a + b;\n' };
  const testOf = (sum: number) => `if (require('./sum.cjs')(1, 2) !== ${sum}) throw new Error('wrong ' + 'sum');\n`;
  const input = { prompt: 'Q', output_path: 'sum.test.cjs', check: 'node sum.test.cjs' };

  test('needs a file and a grant, and then has a generated test mended until it passes', async () => {
    const swarm = await writing(files, ({ prompt }) => testOf(prompt.includes('Error: wrong sum') ? 3 : 4));
    expect(await swarm.error('delegate_task', { ...input, output_path: undefined })).toContain('Give output_path');
    expect(await swarm.error('delegate_task', input)).toContain('not allowed yet');
    expect(swarm.backend.requests).toEqual([]);
    await swarm.run('grants.add', { kind: 'run', value: 'node' });
    const task_id = await swarm.text('spawn_task', input);
    expect((await swarm.json('wait_task', { task_id })).result).toMatch(/^Wrote sum.test.cjs .*\nThe check passes.\n/);
    expect([swarm.read('sum.test.cjs'), swarm.backend.requests.length]).toEqual([testOf(3), 2]);
    await swarm.text('undo_task', { task_id });
    expect(existsSync(join(swarm.project, 'sum.test.cjs'))).toBe(false);
  });

  test('takes back a file that still fails, and says when a check may not have run it', async () => {
    const { error, text, run, project } = await writing(files, () => testOf(4));
    await run('grants.add', { kind: 'run', value: 'node' });
    expect(await error('delegate_task', input)).toMatch(/failed the check and was taken back[^]*wrong sum[^]*!== 4/);
    expect(existsSync(join(project, 'sum.test.cjs'))).toBe(false);
    expect(await text('delegate_task', { ...input, check: 'node sum.cjs' })).toContain('may not have run that');
  });
});

test('a new file that does not parse is asked for again', async () => {
  const { call, read } = await writing({}, ({ prompt }) =>
    prompt.includes('does not parse') ? '{"a": 1}' : '{"a": 1',
  );
  const { notes } = await call('delegate_task', { prompt: 'Q', output_path: 'a.json' });
  expect([read('a.json'), notes]).toEqual(['{"a": 1}\n', expect.not.stringContaining('before use')]);
});

const renaming = replacing('oldLog', 'log');
const rename = { instruction: 'Rename oldLog to log', files: ['*.js'] };

test('a read-only file is left alone and named, whatever would write it', async () => {
  const { error, read, project } = await writing({ 'a.js': 'oldLog();\n', 'locked.js': 'oldLog();\n' }, renaming);
  chmodSync(join(project, 'locked.js'), 0o444);
  for (const [tool, input] of [
    ['delegate_task', { prompt: 'Q', output_path: 'locked.js' }],
    ['heavy_write', { path: 'locked.js', content: '' }],
    ['edit_files', { ...rename, apply: false }],
    ['edit_files', rename],
  ] as const)
    expect(await error(tool, input)).toMatch(/locked.js(: it)? is read-only/);
  expect([read('a.js'), read('locked.js')]).toEqual(['log();\n', 'oldLog();\n']);
});

test('an undo on another branch says so, and still works on the right one', async () => {
  const { text, error, read, project, env } = await writing({ 'a.txt': 'old\n' });
  const git = (...args: string[]) =>
    execa('git', ['-c', 'user.name=t', '-c', 'user.email=t@localhost', ...args], {
      cwd: project,
      env,
      extendEnv: false,
    });
  for (const args of ['init -b main', 'add .', 'commit -m old', 'switch -c edit']) await git(...args.split(' '));
  const task_id = idIn(await text('delegate_task', { prompt: 'Q', output_path: 'a.txt' }));
  await git('commit', '-am', 'new');
  await git('switch', 'main');
  expect(await error('undo_task', { task_id })).toMatch(/^Nothing was undone[^]*a\.txt[^]*another branch/);
  await git('switch', 'edit');
  expect(await text('undo_task', { task_id })).toMatch(/^Restored 1 file/);
  expect(read('a.txt')).toBe('old\n');
});

test('apply, undo and apply again', async () => {
  const { text, error, read } = await writing({ 'a.js': 'oldLog();\n' }, renaming);
  const task_id = idIn(await text('edit_files', { ...rename, apply: false }));
  for (const [tool, content] of [
    ['apply_task', 'log();\n'],
    ['undo_task', 'oldLog();\n'],
    ['apply_task', 'log();\n'],
  ]) {
    await text(tool!, { task_id });
    expect(read('a.js')).toBe(content);
  }
  expect(await error('apply_task', { task_id })).toContain('its changes are written');
});

test('a retry proposes, and the first task can still be undone', async () => {
  const { text, json, run, read, backend, project } = await writing({ 'a.js': 'oldLog();\n' }, renaming);
  const retry = async (id: string) => run('tasks.wait', { id: (await run('tasks.retry', { id })).id });
  const proposing = (line: string) => ({
    status: 'completed',
    files: 'proposed',
    changes: [{ diff: expect.stringContaining(line) }],
  });

  const edit = idIn(await text('edit_files', rename));
  await text('undo_task', { task_id: edit });
  expect(await retry(edit)).toMatchObject(proposing('+log();'));
  expect(read('a.js')).toBe('oldLog();\n');

  backend.script = () => 'first';
  const output = idIn(await text('delegate_task', { prompt: 'Q', output_path: 'b.txt' }));
  backend.script = () => 'second';
  const again = await retry(output);
  expect(again).toMatchObject(proposing('-first\n+second'));
  expect(read('b.txt')).toBe('first\n');
  await text('apply_task', { task_id: again.id });
  expect(read('b.txt')).toBe('second\n');
  for (const task_id of [again.id, output]) await text('undo_task', { task_id });
  expect(existsSync(join(project, 'b.txt'))).toBe(false);

  const found = await text('ask_files', { mode: 'outline', files: ['a.js'], output_path: 'c.txt' });
  writeFileSync(join(project, 'c.txt'), 'mine\n');
  expect(await retry(idIn(found))).toMatchObject(proposing('-mine'));
  const direct = await json('heavy_write', { path: 'c.txt', content: 'given' });
  writeFileSync(join(project, 'c.txt'), 'mine\n');
  expect(await retry(direct.task_id)).toMatchObject({ status: 'failed' });
  expect(read('c.txt')).toBe('mine\n');
});
