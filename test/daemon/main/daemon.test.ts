import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer, request, type OutgoingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json as readJson, text as readText } from 'node:stream/consumers';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { addSqlite } from '../../../build/stage.mjs';
import { findDaemon } from '../../../electron/api/connection.ts';
import type { DaemonEvent } from '../../../electron/contract/events.ts';
import { VERSION } from '../../../electron/contract/version.ts';
import { RotatingFile } from '../../../electron/platform/files/rotating-file.ts';
import { readAddress } from '../../../electron/platform/home.ts';
import { sendResult } from '../../../electron/platform/http/api-route.ts';
import { openSqlite } from '../../../electron/platform/sqlite.ts';
import { gate, never } from '../../support/scripted-backend.ts';
import { newSwarm, swarmWithBackend } from '../../support/swarm.ts';
import { tempFolder } from '../../support/temp.ts';

function post(url: string, headers: OutgoingHttpHeaders, body = '{}') {
  return new Promise<{ status?: number; text: string }>((resolve, reject) => {
    request(url, { method: 'POST', headers }, async (response) =>
      resolve({ status: response.statusCode, text: await readText(response) }),
    )
      .on('error', reject)
      .end(body);
  });
}

describe('one daemon', () => {
  test('ten clients that start at once share it', async () => {
    const swarm = newSwarm();
    const clients = await Promise.all(Array.from({ length: 10 }, () => swarm.connect()));
    await Promise.all(clients.map(({ text }, index) => text('scratch_set', { key: `k${index}`, value: '' })));
    for (const { json } of clients) expect(await json('scratch_list')).toHaveLength(10);
    expect(readFileSync(join(swarm.home, 'logs/daemon.log'), 'utf8').match(/daemon started/g)).toHaveLength(1);
    if (process.platform !== 'win32') expect(statSync(join(swarm.home, 'daemon.json')).mode & 0o777).toBe(0o600);
  });

  test('a stale daemon.json whose pid is alive stops nothing', async () => {
    const { home, cli } = newSwarm();
    mkdirSync(home);
    writeFileSync(
      join(home, 'daemon.json'),
      JSON.stringify({ pid: process.pid, url: 'http://127.0.0.1:0', token: 'old' }),
    );
    expect(await cli(['stop'])).toMatchObject({ exitCode: 0, stdout: 'Homeswarm is not running.' });
    expect(await cli(['hosts', 'list'])).toMatchObject({ exitCode: 0 });
  });

  test('serve lets running work finish, takes over from one started on demand, and refuses a second serve', async () => {
    const reply = gate();
    const { text, cli, home, backend } = await swarmWithBackend({
      slots: 1,
      script: () => ({ text: 'ok', hold: reply.opened }),
    });
    const answers = Promise.all([text('delegate_task', { prompt: 'one' }), text('delegate_task', { prompt: 'two' })]);
    await expect.poll(() => backend.running).toBe(1);
    const serving = cli(['serve', '--port', '0']);
    setTimeout(reply.open, 1500);
    await expect.poll(() => findDaemon(home)).toMatchObject({ pid: serving.pid, startedBy: 'user' });
    expect([await answers, backend.requests.length]).toEqual([['ok', 'ok'], 2]);
    expect(await cli(['serve'])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/already running.*homeswarm stop/),
    });
    await cli(['stop']);
    expect(await serving).toMatchObject({ exitCode: 0 });
    expect(existsSync(join(home, 'daemon.json'))).toBe(false);
  });

  test.for([
    ['0.0.1', ['daemon.hello', 'daemon.stop']],
    [`${VERSION}-beta.1`, ['daemon.hello', 'daemon.stop']],
    ['99.0.0', ['daemon.hello', 'grants.list']],
  ] as const)('a daemon of version %s is sent %j', async ([version, expected]) => {
    const { home, cli } = newSwarm();
    const seen: string[] = [];
    const other = createServer(async (incoming, response) => {
      await readJson(incoming);
      const name = incoming.url!.replace('/api/', '');
      seen.push(name);
      if (name === 'daemon.stop') rmSync(join(home, 'daemon.json'));
      response.end(`${JSON.stringify({ result: name === 'daemon.hello' ? { version, startedBy: 'user' } : [] })}\n`);
    }).listen(0, '127.0.0.1');
    onTestFinished(() => other.close().closeAllConnections());
    await expect.poll(() => other.listening).toBe(true);
    mkdirSync(home);
    writeFileSync(
      join(home, 'daemon.json'),
      JSON.stringify({ url: `http://127.0.0.1:${(other.address() as AddressInfo).port}` }),
    );
    expect(await cli(['allow', 'list'])).toMatchObject({ exitCode: 0 });
    expect(seen).toEqual(expected);
  });

  test('stop tells a waiting caller, and its task resumes at the next start', async () => {
    const { error, json, cli, home, backend } = await swarmWithBackend({
      script: ({ index }) => (index ? 'resumed' : never),
    });
    const waiting = error('delegate_task', { prompt: 'work' });
    await expect.poll(() => backend.running).toBe(1);
    await cli(['stop']);
    expect(await waiting).toContain('The user stopped Homeswarm');
    expect(await findDaemon(home)).toBeUndefined();
    await expect.poll(() => json('list_tasks')).toMatchObject([{ result: 'resumed' }]);
  });
});

describe('trust', () => {
  test('a wrong token, Origin or Host is refused on every route, with the reason', async () => {
    const { run, home } = newSwarm();
    const remote = await run('daemon.mcpEndpoint', {});
    const { url, token } = readAddress(home)!;
    const authorization = `Bearer ${token}`;
    for (const route of [`${url}/mcp`, `${url}/api/daemon.status`]) {
      expect(await post(route, {})).toEqual({ status: 401, text: expect.stringContaining('token is missing') });
      expect(await post(route, { authorization: `Bearer ${'é'.repeat(token.length)}` })).toEqual({
        status: 401,
        text: expect.stringContaining('token is wrong'),
      });
      for (const origin of ['http://evil.example', 'null', 'http://127.0.0.1:1']) {
        expect(await post(route, { authorization, origin })).toEqual({
          status: 403,
          text: expect.stringContaining('another site'),
        });
      }
      expect(await post(route, { authorization, host: 'evil.example' })).toEqual({
        status: 403,
        text: expect.stringContaining('not a name of this machine'),
      });
    }
    expect(await post(`${url}/api/daemon.status`, { authorization, origin: url })).toMatchObject({ status: 200 });
    expect(await post(`${url}/api/grants.add`, { authorization: `Bearer ${remote.token}` })).toMatchObject({
      status: 401,
    });
    await run('daemon.mcpEndpoint', { renew: true });
    expect(await post(remote.url, { authorization: `Bearer ${remote.token}` })).toMatchObject({ status: 401 });
  });

  test('a bad request is answered with its cause', async () => {
    const swarm = newSwarm();
    await swarm.run('daemon.hello', {});
    const { url, token } = readAddress(swarm.home)!;
    const send = (name: string, body?: string) =>
      post(`${url}/api/${name}`, { authorization: `Bearer ${token}` }, body);
    expect(await send('tasks.list', '{')).toEqual({ status: 400, text: expect.stringContaining('not JSON') });
    expect(await send('tasks.list', '{"input":{"newer":1}}')).toEqual({
      status: 400,
      text: expect.stringContaining('unknown parameter newer'),
    });
    expect(await send('toString')).toEqual({ status: 404, text: expect.stringContaining('has no command') });
    const { error } = await swarm.connect();
    expect(await error('scratch_set', { key: 'k', value: 'x'.repeat(33 * 2 ** 20) })).toContain('the limit is 32 MB');
  });

  test('an API key is used, survives a restart, and is in no listing, log or file', async () => {
    const apiKey = 'sk-very-private';
    const { text, cli, home, backend } = await swarmWithBackend({ apiKey });
    await cli(['hosts', 'add', 'box', backend.url, '--api-key', '-'], { input: `${apiKey}\r\n`, reject: true });
    await cli(['stop']);
    expect(await text('delegate_task', { prompt: 'a private prompt' })).toBe('ok');
    const listings = [
      text('list_backends'),
      text('list_backend_hosts'),
      cli(['status', '--json']).then(({ stdout }) => stdout),
    ];
    const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter(
      (entry) => entry.isFile() && entry.name !== 'daemon.lock',
    );
    const contents = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
    expect([...(await Promise.all(listings)), ...contents].join()).not.toContain(apiKey);
    const log = () => readFileSync(join(home, 'logs/daemon.log'), 'utf8');
    await expect.poll(log).toMatch(/task completed[^]*"tool":"delegate_task"/);
    expect(log()).not.toContain('a private prompt');
  });
});

describe('stored data', () => {
  test.for([
    ['newer', (path: string) => openSqlite(path).exec('PRAGMA user_version = 999'), /newer Homeswarm.*Update/],
    ['damaged', (path: string) => writeFileSync(path, 'not a database'.repeat(100)), /damaged and was left as it is/],
  ] as const)('a %s database is refused and left alone', async ([, spoil, message]) => {
    const { home, cli } = newSwarm();
    mkdirSync(home);
    const path = join(home, 'homeswarm.db');
    spoil(path);
    const before = readFileSync(path);
    expect(await cli(['hosts', 'list'])).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(message) });
    expect(readFileSync(path)).toEqual(before);
  });

  test('a newer database with the log of a crash is refused, and neither changes', async () => {
    const { home, cli } = newSwarm();
    mkdirSync(home);
    const source = tempFolder();
    const newer = openSqlite(join(source, 'homeswarm.db'));
    newer.exec('PRAGMA journal_mode = WAL; CREATE TABLE later (x); PRAGMA user_version = 999');
    const names = ['homeswarm.db', 'homeswarm.db-wal'];
    const before = names.map((name) => readFileSync(join(source, name)));
    newer.close();
    names.forEach((name, index) => writeFileSync(join(home, name), before[index]!));
    expect(await cli(['hosts', 'list'])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('format 999') });
    expect(names.map((name) => readFileSync(join(home, name)))).toEqual(before);
  });

  test('old tasks and sessions expire, and unfinished tasks do not', async () => {
    const { text, json, cli } = await swarmWithBackend({ script: ({ index }) => (index ? never : 'ok') });
    await text('send_message', { session_id: await text('create_session'), message: 'old' });
    const id = await text('spawn_task', { prompt: 'unfinished' });
    await cli(['settings', 'set', 'keepTaskDays', '1e-9'], { reject: true });
    await cli(['stop']);
    expect([await json('list_tasks'), await json('list_sessions')]).toMatchObject([[{ id }], []]);
  });

  test('a log rotates', () => {
    const path = join(tempFolder(), 'a.log');
    const file = new RotatingFile(path, 10);
    for (const line of ['11111\n', '22222\n', '33333\n', '44444\n', '5\n']) file.write(line);
    file.close();
    expect([readFileSync(`${path}.1`, 'utf8'), readFileSync(path, 'utf8')]).toEqual(['33333\n44444\n', '5\n']);
  });

  test('a full disk is a clear error, running tasks outlast it and a crash, and queued ones wait', async ({ skip }) => {
    skip(
      process.platform !== 'linux' || process.getuid?.() !== 0,
      'NOT RUN: a small disk can only be mounted by root on Linux',
    );
    const disk = tempFolder();
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=6m', 'tmpfs', disk]);
    onTestFinished(() => void execFileSync('umount', ['--lazy', disk]));
    mkdirSync(join(disk, 'project'));
    writeFileSync(join(disk, 'project/a.txt'), 'original');
    const swarm = newSwarm({}, { HOMESWARM_HOME: join(disk, 'home') });
    const [first, second] = [gate(), gate()];
    const backend = await swarm.addBackend({
      slots: 2,
      script: ({ prompt }) => ({ text: 'kept', hold: (prompt.includes('work') ? second : first).opened }),
    });
    const { text, json, error } = await swarm.connect(['--toolsets', 'all'], { cwd: join(disk, 'project') });
    const [plain, toFile] = [
      await text('spawn_task', { prompt: 'work' }),
      await text('spawn_task', { prompt: 'save it', output_path: 'a.txt' }),
    ];
    await expect.poll(() => backend.running).toBe(2);
    // This one takes the slot of the first to end, before anything shows that the disk is full.
    const next = await text('spawn_task', { prompt: 'more work' });
    const queued = await text('spawn_task', { prompt: 'later' });

    expect(() => writeFileSync(join(disk, 'filler'), Buffer.alloc(2 ** 23))).toThrow('ENOSPC');
    expect(await error('spawn_task', { prompt: 'more' })).toMatch(/disk is full.*Free some space/);
    first.open();
    expect(await json('wait_task', { task_id: toFile })).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('disk is full'),
      partial_result: 'kept\n',
    });
    expect(readFileSync(join(disk, 'project/a.txt'), 'utf8')).toBe('original');
    second.open();
    expect(await json('wait_task', { task_id: plain })).toMatchObject({ status: 'completed', result: 'kept' });
    await text('wait_task', { task_id: next });
    expect(await error('spawn_task', { prompt: 'more' })).toContain('disk is full');

    await swarm.killDaemon();
    expect(await json('task_status', { task_id: plain })).toMatchObject({ status: 'completed', result: 'kept' });
    expect(await json('task_status', { task_id: queued })).toMatchObject({
      status: 'pending',
      progress: expect.stringContaining('disk is full'),
    });
    expect(backend.requests).toHaveLength(3);
    rmSync(join(disk, 'filler'));
    expect(await json('wait_task', { task_id: queued })).toMatchObject({ status: 'completed', result: 'kept' });
    expect(await text('delegate_task', { prompt: 'more' })).toBe('kept');
  });
});

test('the event stream tells of hosts, tasks, their text and the log', async () => {
  const swarm = newSwarm();
  const events: DaemonEvent[] = [];
  await swarm.run('daemon.hello', {});
  swarm.run('events.follow', {}, { onUpdate: (event) => events.push(event) }).catch(() => 'the daemon stopped');
  await expect.poll(() => events[0]).toEqual({ type: 'connected' });
  await swarm.addBackend();
  await swarm.run('spawn_task', { prompt: 'hi' });
  await expect
    .poll(() => events.flatMap((event) => (event.type === 'task' ? event.task.status : [])))
    .toEqual(['pending', 'running', 'completed']);
  expect(events).toContainEqual({ type: 'changed', topic: 'hosts' });
  expect(events).toContainEqual(expect.objectContaining({ type: 'taskUpdate', update: { type: 'text', text: 'ok' } }));
  expect(events).toContainEqual({ type: 'log', entry: expect.objectContaining({ msg: 'host up' }) });
});

test('a daemon whose files were replaced under it says how to restart it', async () => {
  const { env, cli } = newSwarm();
  const installed = tempFolder({ 'package.json': readFileSync('package.json') });
  cpSync('dist', join(installed, 'dist'), { recursive: true });
  cpSync('resources', join(installed, 'resources'), { recursive: true });
  addSqlite(installed);
  await execa(process.execPath, [join(installed, 'dist/homeswarm.cjs'), 'hosts', 'list'], { env, extendEnv: false });
  rmSync(join(installed, 'dist'), { recursive: true });

  expect((await cli(['clients', 'list'])).stderr).toMatch(/files were replaced while it ran. Run `homeswarm stop`/);
  await cli(['stop']);
  expect((await cli(['clients', 'list'])).exitCode).toBe(0);
});

test('a result that comes after its call was ended is dropped', async () => {
  const errors: Error[] = [];
  const server = createServer((_, response) => {
    response.on('error', (error) => errors.push(error)).end('stopped');
    sendResult(response, 'late');
  });
  onTestFinished(() => server.close().closeAllConnections());
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { text } = await post(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, {});
  expect({ text, errors }).toEqual({ text: 'stopped', errors: [] });
});
