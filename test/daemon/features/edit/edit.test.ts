import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer';
import { describe, expect, test } from 'vitest';
import { block, codeIn, planning, renaming, replacing } from '../../../support/edit-model.mjs';
import { codeFile } from '../../../support/samples.mjs';
import { swarmWithBackend } from '../../../support/swarm.ts';

const instruction = 'Rename oldLog to log';

async function editing(files: Record<string, string | Buffer>, script = renaming('oldLog', 'log')) {
  const swarm = await swarmWithBackend({ files, script });
  return { ...swarm, read: (name: string) => readFileSync(join(swarm.project, name), 'utf8') };
}

describe('edit_files', () => {
  test('a rename in 30 files takes one model call, costs the caller under 500 tokens, and can be undone', async () => {
    const files = Object.fromEntries(
      Array.from({ length: 30 }, (_, index) => [`src/services/module${index}.js`, codeFile(index)]),
    );
    const { text, read, run, backend } = await editing({ ...files, 'src/other.js': 'other();\n' });
    const input = { instruction, files: ['src/**/*.js'], must_not_remain: 'oldLog' };
    const result = await text('edit_files', input);
    expect(result).toMatch(
      /^Edited 30 of 31 files.\nUnderstood as: rename oldLog to log\nsrc\/services\/: module0.js \+2-2, .*\nChanges: `oldLog` to `log` ×60\n/,
    );
    expect(result).toContain(
      'Proved: only 60 sites changed, no new syntax error, no new undefined name, nothing matches must_not_remain.\n',
    );
    expect([backend.requests.length, encode(JSON.stringify(input) + result).length < 500]).toEqual([1, true]);
    for (const [name, content] of Object.entries(files)) expect(read(name)).toBe(content.replaceAll('oldLog', 'log'));
    const [, diff, task_id] = /Diff: (.+)\nundo_task with task_id (\w+)/.exec(result)!;
    expect(readFileSync(diff!, 'utf8')).toContain('+++ b/src/services/module0.js\n@@ -1,7 +1,7 @@\n-import { oldLog }');
    await expect.poll(async () => (await run('daemon.status', {})).savedTokens).toBeGreaterThan(500);

    expect(await text('undo_task', { task_id })).toBe('Restored 30 files.');
    for (const [name, content] of Object.entries(files)) expect(read(name)).toBe(content);
    expect((await run('daemon.status', {})).savedTokens).toBeLessThan(0);
  });

  test('a small diff is shown whole, with what rests on the model', async () => {
    const { text } = await editing({ 'a.js': 'one();\nx.substr(1); // Keep.\n' }, replacing('substr', 'slice'));
    expect(await text('edit_files', { instruction: 'Use slice, not substr', files: ['a.js'] })).toContain(
      'a.js:2\n-x.substr(1); // Keep.\n+x.slice(1); // Keep.\nProved: only 1 site changed, no new syntax error, no new undefined name. Not proved: that the model is right at 1 site.',
    );
  });

  test('keeps BOM, line endings and mode, and leaves alone what is read-only or not UTF-8', async () => {
    const big = Array.from({ length: 3000 }, (_, index) => `${index % 700 ? 'other' : 'oldLog'}(${index});\n`).join('');
    const latin = Buffer.from('oldLog("café");', 'latin1');
    const wide = `${'other(); '.repeat(5000)}oldLog();`;
    const { error, read, project } = await editing({
      'à b.js': '\uFEFFoldLog();\r\nend();',
      'big.js': big,
      'latin.js': latin,
      'empty.js': '',
      'locked.js': 'oldLog();\n',
      'wide.js': wide,
    });
    chmodSync(join(project, 'à b.js'), 0o755);
    chmodSync(join(project, 'locked.js'), 0o444);
    const { mode } = statSync(join(project, 'à b.js'));
    expect(await error('edit_files', { instruction, files: ['*.js'] })).toMatch(
      /^INCOMPLETE. Edited 3 of 6 files[^]*FAILED:\nlatin.js: it is not UTF-8.*\nlocked.js: .*read-only/,
    );
    expect([read('à b.js'), statSync(join(project, 'à b.js')).mode]).toEqual(['\uFEFFlog();\r\nend();', mode]);
    expect([read('big.js'), read('wide.js')]).toEqual([big, wide].map((code) => code.replaceAll('oldLog', 'log')));
    expect([readFileSync(join(project, 'latin.js')), read('locked.js')]).toEqual([latin, 'oldLog();\n']);
  });

  test('a range or match limits the edit, and must_not_remain names what is left', async () => {
    const { text, error, read, backend } = await editing({ 'a.js': 'oldLog(1);\noldLog(2);\noldLog(3);\n' });
    await text('edit_files', { instruction, files: ['a.js:2'] });
    expect(read('a.js')).toBe('oldLog(1);\nlog(2);\noldLog(3);\n');
    expect(await error('edit_files', { instruction, files: ['a.js'], match: '3', must_not_remain: 'oldL' })).toMatch(
      /^INCOMPLETE. Edited 1 of 1[^]*NOT DONE:\na.js:1: matches must_not_remain/,
    );
    expect(read('a.js')).toBe('oldLog(1);\nlog(2);\nlog(3);\n');
    const asked = backend.requests.length;
    expect(await error('edit_files', { instruction, files: ['a.js'], match: 'nowhere' })).toContain('No line matches');
    expect(await error('edit_files', { instruction, files: ['a.js'], must_not_remain: '(' })).toContain(
      'must_not_remain is no regular expression',
    );
    expect(backend.requests.length).toBe(asked);
  });

  test('an edit that finds no place is no success', async () => {
    const { error } = await editing({ 'a.js': 'log();\n' });
    expect(await error('edit_files', { instruction, files: ['a.js'] })).toMatch(
      /^INCOMPLETE. Edited 0 of 1[^]*No place was found to rename oldLog to log. If there is one, point at it with match./,
    );
  });

  test('a model that goes on after its code is cut short, and the code is taken', async () => {
    const rambling = (request) => {
      const reply = replacing('oldLog', 'log')(request);
      return reply.includes('```') ? { text: `${reply}\nHowever, the right way`, finish: 'length' } : reply;
    };
    const { text, read, backend } = await editing({ 'a.js': 'oldLog(1);\n' }, rambling);
    await text('edit_files', { instruction, files: ['a.js'] });
    expect(read('a.js')).toBe('log(1);\n');
    expect(backend.requests.at(-1)!.body.max_tokens).toBeLessThan(150);
  });

  test('a refused reply goes back to the model with the reason, and in the end its site is named', async () => {
    const files = { 'a.js': 'oldLog(1);\nkeep();\noldLog(2, 3);\n' };
    const breaking = (request) => replacing('oldLog', codeIn(request).includes('2') ? 'log(' : 'log')(request);
    const { error, text, read, backend } = await editing(files, breaking);
    expect(await error('edit_files', { instruction, files: ['a.js'] })).toMatch(
      /NOT DONE:\na.js:3: the model's reply was refused, because it opens or closes other brackets/,
    );
    expect(read('a.js')).toBe('log(1);\nkeep();\noldLog(2, 3);\n');
    backend.script = (request) =>
      (request.prompt.includes('was refused because') ? replacing('oldLog', 'log') : breaking)(request);
    expect(await text('edit_files', { instruction, files: ['a.js'] })).toMatch(/^Edited 1 of 1/);
  });

  test('sites that are alike are decided by the first three', async () => {
    const lines = Array.from({ length: 40 }, (_, index) => `use(name${index}.substr(${index}));\n`).join('');
    const { text, read, backend } = await editing(
      { 'a.js': `${lines}a.substr(1, 2);\n` },
      replacing('substr', 'slice'),
    );
    await text('edit_files', { instruction: 'Replace substr with slice', files: ['a.js'] });
    expect(read('a.js')).not.toContain('substr');
    expect([...new Set(backend.requests.slice(2).map(codeIn))].sort()).toEqual([
      'a.substr(1, 2);',
      ...lines.split('\n').slice(0, 3),
    ]);
  });

  test('a secret at a site reaches neither the model nor the result, and stays in the file', async () => {
    const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
    const { text, read, backend } = await editing({ 'a.js': `api.login('${token}');\n` }, replacing('login', 'signIn'));
    const result = await text('edit_files', { instruction: 'Use signIn for login', files: ['*.js'] });
    expect(read('a.js')).toBe(`api.signIn('${token}');\n`);
    expect(result + JSON.stringify(backend.requests.map(({ body }) => body))).not.toContain(token);
  });

  test('with only: "comments", a change of code is refused', async () => {
    const script = planning([{ kind: 'insert', where: 'top', text: 'start();' }], () => block(''));
    const { error, read } = await editing({ 'a.js': 'function start() {}\n' }, script);
    const input = { instruction: 'Put start(); first', files: ['a.js'], only: 'comments' };
    expect(await error('edit_files', input)).toContain('a.js: it would change code');
    expect(read('a.js')).toBe('function start() {}\n');
  });

  test('a file that changes meanwhile is never overwritten', async () => {
    const swarm = await editing({ 'a.js': 'oldLog();\n' });
    const { script } = swarm.backend;
    swarm.backend.script = (request) => (writeFileSync(join(swarm.project, 'a.js'), 'mine();\n'), script(request));
    expect(await swarm.error('edit_files', { instruction, files: ['a.js'] })).toContain('a.js: it changed meanwhile');
    expect(swarm.read('a.js')).toBe('mine();\n');
  });

  test('a replacement under a condition is only proposed, unless match says where it holds', async () => {
    const source = 'b.info(failed);\nb.info(done);\n';
    const step = { kind: 'change', swaps: [{ old: 'b.info', new: 'b.warn' }] };
    const script = planning([step], (request) => block(codeIn(request).replace('info', 'warn')));
    const { text, error, read } = await editing({ 'a.js': source }, script);
    const input = { instruction: 'Use b.warn for b.info if it is about a failure', files: ['a.js'] };
    expect(await error('edit_files', input)).toMatch(
      /^INCOMPLETE. Proposed edits[^]*guessed where "if it is about a failure" holds[^]*Nothing is written/,
    );
    expect(read('a.js')).toBe(source);
    expect(await error('edit_files', { ...input, match: String.raw`b\.info\(` })).toContain('Proposed edits');
    await text('edit_files', { ...input, match: 'failed' });
    expect(read('a.js')).toBe('b.warn(failed);\nb.info(done);\n');
  });

  test('a rename that is to spare some places, which no name tells apart, is only proposed', async () => {
    const source = 'on((res) => res.a);\nend((res) => res.b);\n';
    const { error, read } = await editing(
      { 'a.js': source },
      planning(['rename `res` to `reply` in callbacks', 'keep `res` in handlers']),
    );
    const input = { instruction: 'Call res reply in callbacks, but not in handlers', files: ['a.js'] };
    expect(await error('edit_files', input)).toMatch(/^INCOMPLETE. Proposed[^]*guessed where "keep `res` in handlers"/);
    expect(read('a.js')).toBe(source);
  });

  test('so is a removal of calls of which some are to stay', async () => {
    const source = 'log(1);\nlog(2);\n';
    const { error, read } = await editing({ 'a.js': source }, planning(['remove call `log`', 'keep the last `log`']));
    const input = { instruction: 'Drop each log but the last', files: ['a.js'] };
    expect(await error('edit_files', input)).toMatch(/^INCOMPLETE. Proposed[^]*guessed where "keep the last `log`"/);
    expect(read('a.js')).toBe(source);
  });

  test('a rewrite that keeps its lines and makes up others is only proposed', async () => {
    const script = planning([{ kind: 'change', find: ['load'] }], (request) => block(`${codeIn(request)}\nload(2);`));
    const { error, text, read } = await editing({ 'a.js': 'load(1);\n' }, script);
    expect(await error('edit_files', { instruction: 'Make load lazy', files: ['a.js'] })).toContain(
      'Proposed edits to 1',
    );
    expect(read('a.js')).toBe('load(1);\n');
    await text('edit_files', { instruction: 'Follow each load with load(2)', files: ['a.js'] });
    expect(read('a.js')).toBe('load(1);\nload(2);\n');
  });

  test('a removal of described places, which takes all that have a word, is only proposed', async () => {
    const form = { kind: 'remove', targets: [{ what: 'line', find: 'MODE' }] };
    const script = (request) =>
      planning(request.body.response_format ? [form] : ['remove the blocks that set `MODE`'])(request);
    const { error, read } = await editing({ 'a.js': 'console.log(env.MODE);\nvar env;\n' }, script);
    const input = { instruction: 'Delete the blocks that set MODE', files: ['a.js'] };
    expect(await error('edit_files', input)).toMatch(
      /^INCOMPLETE. Proposed edits to 1[^]*guessed where "remove the blocks/,
    );
    expect(read('a.js')).toContain('MODE');
  });

  test('a rewrite that a small model half failed at is only proposed, unless the caller names the model', async () => {
    const half = 'x.substr(1);\n\n\nhard.substr(2, 3);\n';
    const files = { 'a.js': half, 'b.js': half, 'c.js': 'x.substr(1);\n' };
    const script = planning([], (request) => block(codeIn(request).includes('hard') ? 'hard.slice(2' : 'x.slice(1);'));
    const { text, error, project } = await swarmWithBackend({ files, script, models: ['tiny-3b'] });
    const read = (name: string) => readFileSync(join(project, name), 'utf8');
    const input = { instruction: 'Do without substr', steps: [{ do: 'rewrite', find: 'substr' }] };
    const held = await error('edit_files', { ...input, files: ['a.js'] });
    expect(held).toMatch(/^INCOMPLETE. Proposed edits[^]*A small model failed[^]*\+x.slice[^]*Nothing is written/);
    expect(read('a.js')).toBe(half);
    await text('apply_task', { task_id: /task_id (\w+)/.exec(held)![1] });
    await error('edit_files', { ...input, files: ['b.js'], backend: 'tiny-3b' });
    await text('edit_files', { ...input, files: ['c.js'] });
    for (const name in files) expect(read(name)).toBe(files[name].replace('substr', 'slice'));
  });

  test('a removal by description is written only where more than the model backs it', async () => {
    const source = 'function load() {}\nfunction parse_dates() {}\nfunction retry() {}\n';
    const step = { kind: 'remove', targets: [{ what: 'definition', find: '' }] };
    // It takes the right line, and the first one for being first.
    const script = planning([step], ({ prompt }) =>
      JSON.stringify({ lines: [1, Number(/(\d)\. function parse/.exec(prompt)![1])] }),
    );
    const { text, error, read, project } = await editing({ 'a.js': source }, script);
    const guessed = await error('edit_files', { instruction: 'Delete what reads the calendar', files: ['a.js'] });
    expect(guessed).toMatch(/^INCOMPLETE. Proposed[^]*-function parse_dates[^]*a.js:1,2: the model was not sure/);
    expect(read('a.js')).toBe(source);
    await text('edit_files', { instruction: 'Delete the last one', files: ['a.js'], must_not_remain: 'retry' });
    expect(read('a.js')).toBe('function load() {}\nfunction parse_dates() {}\n');
    writeFileSync(join(project, 'a.js'), source);
    await text('edit_files', { instruction: 'Delete the one for dates', files: ['a.js'] });
    expect(read('a.js')).toBe('function load() {}\nfunction retry() {}\n');
    writeFileSync(
      join(project, 'b.js'),
      Array.from({ length: 41 }, (_, at) => `function f${at}() {\n  log();\n}\n`).join(''),
    );
    const vague = { instruction: 'Delete the chatty parts', files: ['b.js'], must_not_remain: 'log' };
    expect(await error('edit_files', vague)).toContain('41 definitions are too many to choose from. Name what');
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
