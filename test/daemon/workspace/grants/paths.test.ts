import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { expect, onTestFinished, test } from 'vitest';
import { quoteArgument } from '../../../../electron/contract/text.ts';
import { usualTerms } from '../../../../electron/contract/grant.ts';
import { Database } from '../../../../electron/daemon/store/database.ts';
import { migrations } from '../../../../electron/daemon/store/migrations.ts';
import { Vault } from '../../../../electron/daemon/store/vault.ts';
import { Grants } from '../../../../electron/daemon/workspace/grants/grants.ts';
import { Events } from '../../../../electron/platform/events.ts';
import { openSqlite } from '../../../../electron/platform/sqlite.ts';
import { replacing } from '../../../support/edit-model.mjs';
import { never } from '../../../support/scripted-backend.ts';
import { newSwarm, swarmWithBackend } from '../../../support/swarm.ts';
import { tempFolder } from '../../../support/temp.ts';
import { calling, followAdvice } from '../../tool-servers/support.ts';

test('a question about ~/todo.txt asks to read that file, for that client and for a day', async () => {
  const swarm = await swarmWithBackend({ script: ({ prompt }) => prompt });
  const { run, userHome, error, text } = swarm;
  for (const name of ['todo.txt', 'diary.txt']) writeFileSync(join(userHome, name), `In ${name}\n`);
  const question = { prompt: 'What is left?', files: ['~/todo.txt:1-1'] };
  const todo = join(userHome, 'todo.txt');
  expect(await error('delegate_task', question)).toContain(`homeswarm allow read ${quoteArgument(todo)} --client test`);
  const [request, ...others] = await run('grants.requests', {});
  expect([request, others]).toMatchObject([{ kind: 'read', value: todo, client: 'test', isWide: false }, []]);

  const grant = await run('grants.add', { kind: request!.kind, value: request!.value, ...usualTerms(request!) });
  expect(grant.expiresAt! - grant.createdAt).toBe(86_400_000);
  expect(await text('delegate_task', question)).toContain('In todo.txt');
  expect(await text('ask_files', { mode: 'find', match: 'In', files: ['~/todo.txt'] })).toContain('In todo.txt');
  for (const path of ['~/diary.txt', '~/*.txt', '~'])
    expect(await error('delegate_task', { prompt: 'Q', files: [path] })).toContain('outside the workspace');
  expect(await error('delegate_task', { prompt: 'Q', output_path: todo })).toContain('allowed only for reading');
  expect(await error('edit_files', { instruction: 'Sort it', files: [todo] })).toContain(
    `allow write ${quoteArgument(todo)}`,
  );
  const other = await swarm.connect([], { client: new Client({ name: 'other', version: '1' }) });
  expect(await other.error('delegate_task', question)).toContain('--client other');
  expect(await run('grants.requests', {})).toContainEqual(expect.objectContaining({ value: userHome, isWide: true }));
});

test('the lines of a refusal allow each file that the call named, and one file to write opens no other', async () => {
  const swarm = await swarmWithBackend({ script: () => 'Done' });
  const outside = tempFolder({ 'a.txt': 'a', 'b.txt': 'b' });
  const [a, b, out] = ['a.txt', 'b.txt', 'out.md'].map((name) => join(outside, name)) as [string, string, string];
  const input = { prompt: 'Q', files: [a, b], output_path: out };
  await followAdvice(swarm, await swarm.error('delegate_task', input));
  const lines = (await swarm.error('delegate_task', input)).match(/homeswarm allow .*/g)!;
  expect(lines).toEqual([a, b].map((path) => `homeswarm allow read ${quoteArgument(path)} --client test`));
  for (const value of [a, b]) await swarm.run('grants.add', { kind: 'read', value });
  await swarm.text('delegate_task', input);
  expect(readFileSync(out, 'utf8')).toBe('Done\n');
  expect(await swarm.error('delegate_task', { prompt: 'Q', output_path: `${out}.bak` })).toContain('outside');
});

test('the home folder and the root take a deliberate step', async () => {
  const { run, cli, userHome } = newSwarm();
  const link = join(tempFolder(), 'home');
  symlinkSync(userHome, link, 'junction');
  for (const value of ['~', userHome, link, join(userHome, '..'), parse(userHome).root])
    for (const kind of ['read', 'folder', 'file'] as const)
      await expect(run('grants.add', { kind, value }), value).rejects.toThrow('whole home folder');
  expect(await cli(['allow', 'folder', '~'])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('--yes') });
  expect(await run('grants.list', {})).toEqual([]);

  await cli(['allow', 'folder', '~', '--yes'], { reject: true });
  mkdirSync(join(userHome, 'notes'));
  await run('grants.add', { kind: 'folder', value: '~/notes', client: 'cursor' });
  const { stdout } = await cli(['allow', 'revoke', 'folder', '~/notes', '--client', 'cursor']);
  expect(stdout).toContain(`still allowed by: folder ${userHome} (for every client, until revoked)`);
});

test("revoking what another grant opens names that grant, and none is given for Homeswarm's own folder", async () => {
  const { run, home } = newSwarm();
  const lent = tempFolder({ 'inner/a.txt': '' });
  await run('grants.add', { kind: 'read', value: lent });
  await run('grants.add', { kind: 'run', value: 'npm' });
  for (const value of [lent, join(lent, 'inner')])
    await expect(run('grants.revoke', { kind: 'folder', value })).rejects.toThrow(
      `allow revoke read ${quoteArgument(lent)}`,
    );
  await expect(run('grants.revoke', { kind: 'run', value: 'npm test' })).rejects.toThrow('allow revoke run npm');
  await expect(run('grants.revoke', { kind: 'run', value: 'make' })).rejects.toThrow('is not allowed now');
  await expect(run('grants.add', { kind: 'read', value: home })).rejects.toThrow('no grant opens');
});

test('a grant is never wider than what was typed', async () => {
  const { run, cli } = newSwarm();
  await run('grants.list', {});
  const allow = async (...words: string[]) => (await cli(['allow', ...words], { reject: true })).stdout;
  const [, , , , quoted, limited] = await Promise.all([
    allow('run', 'eslint', '--json'),
    allow('run', 'node', '--version'),
    allow('run', 'npm', 'test', '--', '--client', '-h'),
    allow('server', 'a-server', '--json'),
    allow('run', 'make check', '--json'),
    allow('run', '--for', '2h', '--client', 'cursor', '--json', 'go', 'vet'),
    expect(allow('fetch', 'https://docs.test/one/part')).rejects.toThrow('covers the whole'),
  ]);
  expect((await run('grants.list', {})).map(({ value }) => value).sort()).toEqual([
    ...['a-server --json', 'eslint --json', 'go vet', 'make check', 'node --version'],
    'npm test -- --client -h',
  ]);
  expect(JSON.parse(quoted)).toMatchObject({ value: 'make check' });
  const { client, createdAt, expiresAt } = JSON.parse(limited);
  expect([client, expiresAt - createdAt]).toEqual(['cursor', 7_200_000]);
  await allow('revoke', 'run', 'eslint', '--json');
});

test('revoking a folder ends the queued and running work that uses it, and its retry, and no other work', async () => {
  const swarm = await swarmWithBackend({ slots: 1, files: { 'own.txt': 'Own' }, script: () => ({ hold: never }) });
  const { run, backend } = swarm;
  const lent = tempFolder({ 'a.js': 'let lentName = 1;\n' });
  const file = join(lent, 'a.js');
  symlinkSync(file, join(swarm.project, 'link.js'));
  await run('grants.add', { kind: 'folder', value: lent });
  const running = await run('spawn_task', { prompt: 'Write', output_path: join(lent, 'new.md') });
  await expect.poll(() => backend.requests.length).toBe(1);
  const queued = [
    await run('edit_files', { instruction: 'Rename it', files: [file] }),
    await run('ask_files', { question: 'Which name?', files: [lent] }),
    await run('spawn_task', { prompt: 'Read', files: [file] }),
    await run('spawn_task', { prompt: 'Read', files: ['*.js'] }),
  ];
  const own = await run('spawn_task', { prompt: 'Read', files: ['own.txt'] });
  backend.script = () => 'Fine';

  await run('grants.revoke', { kind: 'folder', value: lent });
  for (const { id } of [running, ...queued]) {
    const error = { code: 'refused', message: expect.stringMatching(/was revoked.*homeswarm allow (read|write) /) };
    expect(await run('task_status', { task_id: id })).toMatchObject({ status: 'failed', error });
    await expect(run('tasks.retry', { id })).rejects.toThrow('was revoked');
  }
  expect(await run('tasks.wait', { id: own.id })).toMatchObject({ result: 'Fine' });
  expect(JSON.stringify(backend.requests.map(({ body }) => body))).not.toContain('lentName');
  expect(existsSync(join(lent, 'new.md'))).toBe(false);

  await run('grants.add', { kind: 'read', value: file });
  const again = await run('tasks.retry', { id: queued[2]!.id });
  expect(await run('tasks.wait', { id: again.id })).toMatchObject({ result: 'Fine' });
});

test('apply and undo are refused in a revoked folder, also after a restart, unless it is the project', async () => {
  const swarm = await swarmWithBackend({ script: replacing('before', 'after') });
  const { run, error } = swarm;
  const code = 'let before = 1;\n';
  const lent = tempFolder({ 'a.js': code, 'b.js': code });
  const [a, b] = [join(lent, 'a.js'), join(lent, 'b.js')];
  await run('grants.add', { kind: 'folder', value: lent });
  const edit = async (file: string, apply: boolean) => {
    const { id } = await run('edit_files', { instruction: 'Rename before to after.', files: [file], apply });
    expect(await run('tasks.wait', { id })).toMatchObject({ status: 'completed' });
    return { task_id: id };
  };
  const [written, proposed] = [await edit(a, true), await edit(join(lent, 'b*'), false)];
  const contents = () => [a, b].map((path) => readFileSync(path, 'utf8'));
  const before = contents();

  await run('grants.add', { kind: 'read', value: lent });
  await run('grants.revoke', { kind: 'folder', value: lent });
  await swarm.cli(['stop'], { reject: true });
  expect(await error('undo_task', written)).toContain(`homeswarm allow write ${quoteArgument(a)}`);
  expect(await error('apply_task', proposed)).toContain(`homeswarm allow write ${quoteArgument(b)}`);
  expect(contents()).toEqual(before);

  await run('grants.add', { kind: 'write', value: b });
  await run('apply_task', proposed);
  await (await swarm.connect([], { cwd: lent })).text('undo_task', written);
  expect(contents()).toEqual(before.toReversed());
});

test('an edit whose check is running when its folder is revoked is taken back', async () => {
  const { run } = await swarmWithBackend({ script: replacing('before', 'after') });
  const code = 'let before = 1;\n';
  const check = "if (require('fs').readFileSync('a.js', 'utf8').includes('after')) setTimeout(() => {}, 60000);";
  const lent = tempFolder({ 'a.js': code, 'check.cjs': check });
  const file = join(lent, 'a.js');
  await run('grants.add', { kind: 'folder', value: lent });
  await run('grants.add', { kind: 'run', value: 'node check.cjs' });
  const { id } = await run('edit_files', {
    instruction: 'Rename before to after.',
    files: [file],
    check: 'node check.cjs',
  });
  await expect.poll(() => readFileSync(file, 'utf8')).toContain('after');
  await run('grants.revoke', { kind: 'folder', value: lent });
  expect((await run('tasks.wait', { id })).error?.message).toContain('was revoked');
  expect(readFileSync(file, 'utf8')).toBe(code);
});

test('an upgrade keeps each grant as wide as it was, and holds stored tasks to the folders that they name', () => {
  const home = tempFolder();
  const [lent, gone, own] = [tempFolder(), tempFolder(), tempFolder()];
  const sqlite = openSqlite(join(home, 'homeswarm.db'));
  sqlite.exec(`${migrations.slice(0, 2).join(';')}; PRAGMA user_version = 2`);
  sqlite.prepare("INSERT INTO grants VALUES ('folder', ?, 1)").run(lent);
  sqlite.prepare("INSERT INTO audit VALUES (1, 1, 'folder', ?, 'revoked', NULL, NULL)").run(gone);
  for (const [id, folder] of Object.entries({ lent, gone, own, similar: `${lent}-2` })) {
    sqlite.exec(
      `INSERT INTO tasks (id, kind, title, status, backend, created_at) VALUES ('${id}', 'edit', '', 'completed', '', 1)`,
    );
    sqlite
      .prepare('INSERT INTO task_inputs VALUES (last_insert_rowid(), ?)')
      .run(JSON.stringify({ targets: [{ path: join(folder, 'a.js') }] }));
  }
  sqlite.close();
  const database = new Database(join(home, 'homeswarm.db'));
  onTestFinished(() => database.close());
  const grants = new Grants(database, new Events(), home, new Vault(home));
  const writing = (id: string, folder: string) => () => grants.uses.refuseClosed(id, [join(folder, 'a.js')]);

  expect(grants.list()).toEqual([{ kind: 'folder', value: lent, createdAt: 1 }]);
  expect(grants.has('write', join(lent, 'a.js'), 'any client')).toBe(true);
  expect(writing('lent', lent)).not.toThrow();
  expect(writing('gone', gone)).toThrow('was revoked');
  grants.revoke('folder', lent);
  expect(writing('lent', lent)).toThrow('was revoked');
  expect(['own', 'similar'].flatMap((id) => grants.uses.ofTask(id))).toEqual([]);
});

test('a running agent is refused a revoked folder, and is stopped if it has used it', async () => {
  const swarm = await swarmWithBackend({ tools: true, files: { 'own.txt': 'Own' } });
  const { run, backend } = swarm;
  const lent = tempFolder({ 'a.txt': 'Lent' });
  const revokedAfter = async (first: string) => {
    await run('grants.add', { kind: 'folder', value: lent });
    const script = calling([
      ['read_file', { path: first }],
      ['write_file', { path: join(lent, 'b.txt'), content: 'b' }],
      ['read_file', { path: join(lent, 'a.txt'), from_line: 1 }],
    ]);
    const second = backend.requests.length + 1;
    backend.script = async (request) => {
      if (request.index === second) await run('grants.revoke', { kind: 'folder', value: lent });
      return script(request);
    };
    return run('tasks.wait', { id: (await run('spawn_agent_task', { prompt: 'Look' })).id });
  };
  const refused = { isError: true, result: expect.stringContaining('outside the workspace') };
  expect((await revokedAfter('own.txt')).transcript).toMatchObject([{ result: '1: Own' }, refused, refused]);
  expect(await revokedAfter(join(lent, 'a.txt'))).toMatchObject({
    status: 'failed',
    error: { message: expect.stringContaining('was revoked') },
    transcript: [{ result: '1: Lent' }],
  });
  expect(existsSync(join(lent, 'b.txt'))).toBe(false);
});

test('a client without a project explores a folder that it may only read, until the grant expires', async () => {
  const swarm = newSwarm();
  const lent = tempFolder({ 'a.txt': 'Lent' });
  const script = calling([
    ['read_file', { path: 'a.txt' }],
    ['write_file', { path: 'a.txt', content: 'Changed' }],
  ]);
  const [backend, { text }] = await Promise.all([
    swarm.addBackend({ tools: true, script }),
    swarm.connect([], { cwd: swarm.userHome }),
  ]);
  await swarm.run('grants.add', { kind: 'read', value: lent });
  const { transcript } = await swarm.run('tasks.wait', { id: await text('spawn_agent_task', { prompt: 'Look' }) });
  expect(transcript).toMatchObject([{ result: '1: Lent' }, { isError: true }]);
  expect(readFileSync(join(lent, 'a.txt'), 'utf8')).toBe('Lent');

  backend.script = () => ({ hold: never });
  const id = await text('spawn_task', { prompt: 'Read', files: ['a.txt'] });
  await swarm.run('grants.add', { kind: 'read', value: lent, seconds: 0.05 });
  expect((await swarm.run('tasks.wait', { id })).error?.message).toContain('has expired');
});
