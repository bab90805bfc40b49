import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { generate } from 'selfsigned';
import { expect, onTestFinished, test } from 'vitest';
import { lineOf } from '../../electron/contract/command-line.ts';
import { listen } from '../daemon/tool-servers/support.ts';
import { cannotGoOffline, offline } from '../support/offline.ts';
import { scriptedBackend } from '../support/scripted-backend.ts';
import { CLI, newSwarm, toolsOf } from '../support/swarm.ts';
import { FILESYSTEM_SERVER, http, listening } from './support.ts';

const SERVE = ['as', 'local-swarm-mcp', '-transport', 'http', '-http-addr', ':0'];
const LISTS = ['health', 'backends', 'hosts', 'mcp-servers', 'logs'].map((name) => `/admin/${name}`);
const CHANGES = ['register-host', 'unregister-host', 'register-mcp-server', 'unregister-mcp-server'];

test('with a key, every route needs it; /mcp serves the tools, and /admin/logs replays the log and follows it', async () => {
  const swarm = newSwarm();
  const backend = await scriptedBackend();
  const flags = ['-api-key', 'sesame', '-insecure-no-auth', '-backend-url', backend.url, '-log-path', 'copy.log'];
  const { url } = await listening(swarm, [...SERVE, ...flags]);
  const headers = { authorization: 'Bearer sesame' };
  for (const path of ['/', '/mcp', ...LISTS, ...CHANGES.map((name) => `/admin/${name}`)])
    expect((await http(url + path, undefined, { authorization: 'Bearer wrong' })).status, path).toBe(401);
  for (const path of ['/', '/api/grants.add']) expect((await http(url + path, undefined, headers)).status).toBe(404);
  expect((await http(`${url}/admin/health`, undefined, headers)).body).toEqual({
    service: 'local-swarm-mcp',
    version: expect.any(String),
  });

  const log = await fetch(`${url}/admin/logs`, { headers });
  expect(log.headers.get('content-type')).toBe('text/event-stream');
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`${url}/mcp?toolsets=all`), { requestInit: { headers } }),
  );
  onTestFinished(() => client.close());
  expect([client.getServerVersion()!.name, (await client.listTools()).tools.length]).toEqual(['local-swarm-mcp', 28]);
  expect(await toolsOf(client).text('delegate_task', { prompt: 'hi' })).toBe('ok');
  const stdio = await swarm.connect([], { command: SERVE.slice(0, 2) });
  expect(await stdio.json('list_tasks')).toMatchObject([{ result: 'ok' }]);

  let seen = '';
  for await (const chunk of log.body!.pipeThrough(new TextDecoderStream()))
    if ((seen += chunk).includes('list_tasks') && seen.endsWith('\n\n')) break;
  const lines = seen
    .trim()
    .split('\n\n')
    .map((event) => JSON.parse(event.replace(/^data: /, '')));
  for (const msg of ['daemon started', 'task completed', 'tool call'])
    expect(lines).toContainEqual(expect.objectContaining({ time: expect.any(String), level: 'INFO', msg }));
  await expect.poll(() => readFileSync(join(swarm.project, 'copy.log'), 'utf8')).toContain('"task completed"');

  const second = (...more: string[]) => swarm.cli([...SERVE, '-http-addr', `:${new URL(url).port}`, ...more]);
  expect(await second('-api-key', 'sesame')).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('already running'),
  });
  expect(await second('-api-key', 'other')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('another -http-addr'),
  });
});

test('the admin routes keep their shapes and codes, refuse other sites, and can only propose', async () => {
  const swarm = newSwarm();
  const lab = await scriptedBackend({ apiKey: 'sesame' });
  const { url } = await listening(swarm, [...SERVE, '-insecure-no-auth', '-poll-interval', '200ms']);
  const admin = (route: string, body?: unknown, headers = {}) => http(`${url}/admin/${route}`, body, headers);
  const host = { name: 'lab', base_url: lab.url };
  for (const route of CHANGES) {
    expect(await admin(route, '{')).toMatchObject({
      status: 400,
      headers: { 'content-type': expect.stringContaining('text/plain') },
    });
    expect((await admin(route)).status).toBe(405);
    for (const headers of [{ origin: 'https://other.example' }, { host: 'rebound.example' }])
      expect((await admin(route, host, headers)).status).toBe(403);
  }
  for (const route of ['register-host', 'register-mcp-server'])
    expect((await admin(route, { name: 'a' })).status).toBe(400);

  const registered = await admin('register-host', { ...host, api_key: 'sesame' });
  expect([registered.status, registered.body]).toEqual([200, { ...host, accepted: false }]);
  expect((await admin('backends')).body).toEqual([]);
  await swarm.run('hosts.accept', { name: 'lab' });
  expect((await admin('backends')).body).toMatchObject([
    { name: 'lab/model', base_url: `${lab.url}/v1`, model: 'model' },
  ]);
  const { body: hosts } = await admin('hosts');
  expect(hosts).toMatchObject([{ ...host, up: true, models: [{ name: 'model', capabilities: ['completion'] }] }]);
  expect(JSON.stringify(hosts)).not.toContain('sesame');
  // More polls than the daemon's own would make while the test waits.
  const polls = new Set<string>();
  await expect.poll(async () => polls.add((await admin('hosts')).body[0].last_seen).size).toBeGreaterThan(3);
  await lab.stop();
  await expect.poll(async () => (await admin('hosts')).body[0].up).toBe(false);
  expect((await admin('backends')).body).toEqual([]);
  await lab.restart();
  await expect.poll(async () => (await admin('backends')).body).toHaveLength(1);
  expect((await admin('unregister-host', { name: 'lab' })).status).toBe(204);
  expect((await admin('hosts')).body).toEqual([]);

  const files = { name: 'files', command: process.execPath, args: [FILESYSTEM_SERVER, swarm.project] };
  const broken = { name: 'broken', command: process.execPath, args: ['--version'] };
  expect(await admin('register-mcp-server', files)).toMatchObject({
    status: 403,
    body: expect.stringContaining('homeswarm allow server'),
  });
  for (const { command, args } of [files, broken])
    await swarm.run('grants.add', { kind: 'server', value: lineOf([command, ...args]) });
  expect(await admin('register-mcp-server', files)).toMatchObject({ status: 200, body: files });
  expect(await admin('register-mcp-server', broken)).toMatchObject({
    status: 502,
    body: expect.stringMatching(/^registered but failed to connect:/),
  });
  expect((await admin('unregister-mcp-server', { name: 'files' })).status).toBe(204);
  expect((await admin('mcp-servers')).body).toMatchObject([{ ...broken, connected: false }]);
});

test("the dashboard's Edit keeps a host's key, slots and context, and moves it only once the user accepts", async () => {
  const swarm = newSwarm();
  const [lab, moved, { url }] = await Promise.all([
    scriptedBackend({ apiKey: 'sesame' }),
    scriptedBackend({ apiKey: 'sesame' }),
    listening(swarm, [...SERVE, '-insecure-no-auth']),
  ]);
  const reached: unknown[] = [];
  const stranger = await listen((request, response) => (reached.push(request.url), void response.end()));
  const edit = (name: string, base_url: string) => http(`${url}/admin/register-host`, { name, base_url, api_key: '' });
  const hostNamed = async (name: string) =>
    (await swarm.run('hosts.list', { refresh: true })).find((host) => host.name === name);
  const kept = { up: true, hasKey: true, source: 'added', models: [{ slots: 3, context: 2048 }] };
  await swarm.run('hosts.add', { name: 'lab', url: lab.url, apiKey: 'sesame', slots: 3, context: 2048 });

  expect((await edit('lab', stranger.url)).body).toMatchObject({ accepted: false });
  expect(await hostNamed('lab')).toMatchObject({ ...kept, url: lab.url, accepted: true, proposedUrl: stranger.url });
  await swarm.run('hosts.decline', { name: 'lab' });
  expect(await swarm.run('hosts.accept', { name: 'lab' })).toMatchObject({ url: lab.url });
  expect(reached).toEqual([]);
  await edit('lab', moved.url);
  expect(await swarm.run('hosts.accept', { name: 'lab' })).toMatchObject({ ...kept, url: moved.url });
  expect(await http(`${url}/admin/unregister-host`, { name: 'lab' })).toMatchObject({ status: 403 });
  await swarm.cli(['as', 'local-swarm-mcp', '-register-host', '-name', 'lab', '-host-base-url', moved.url], {
    reject: true,
  });
  expect(await hostNamed('lab')).toMatchObject(kept);

  await http(`${url}/admin/register-host`, { name: 'own', base_url: lab.url, api_key: 'sesame' });
  await edit('own', moved.url);
  expect(await swarm.run('hosts.accept', { name: 'own' })).toMatchObject({ url: moved.url, up: true });
});

test('-register-host goes on to serve, here over HTTPS and with a key that is on no command line', async () => {
  const lab = await scriptedBackend();
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'localhost' }], {
    keyType: 'ec',
    algorithm: 'sha256',
  });
  const flags = [
    '-tls-cert',
    'cert.pem',
    '-tls-key',
    'key.pem',
    '-register-host',
    '-name',
    'lab',
    '-host-base-url',
    lab.url,
  ];
  const { url, output } = await listening(newSwarm({ 'cert.pem': cert, 'key.pem': key }), [...SERVE, ...flags], {
    LSM_API_KEY: 'sesame',
  });
  const statusWith = (authorization: string) =>
    new Promise((resolve, reject) => {
      const options = { ca: cert, checkServerIdentity: () => undefined, headers: { authorization } };
      get(`${url}/admin/health`, options, (response) => resolve(response.resume().statusCode)).on('error', reject);
    });
  expect([await statusWith('Bearer sesame'), await statusWith('')]).toEqual([200, 401]);
  expect(output()).toContain('registered host lab');
});

test.skipIf(cannotGoOffline())(
  'the daemon gives up port 8090, and both drop-ins listen on loopback unless told otherwise',
  async () => {
    const { env, project } = newSwarm();
    const script = `
    homeswarm() { node "$CLI" "$@"; }
    homeswarm allow list > /dev/null; cat ~/.homeswarm/daemon.json; echo
    node "$CLI" as local-swarm-mcp -transport http -insecure-no-auth 2> swarm.log & swarm=$!
    node "$CLI" stream > stream.log 2>&1 & stream=$!
    SERVER_HOST=0.0.0.0 SERVER_PORT=8001 node "$CLI" stream > open.log 2>&1 & open=$!
    for try in $(seq 600); do grep -q listening swarm.log && grep -q Streaming stream.log && grep -q 'without a token' open.log && break; sleep 0.1; done
    cat ~/.homeswarm/daemon.json; echo
    for path in 8090/admin/hosts 8001/info; do node -e "fetch('http://127.0.0.1:$path').then((r) => r.text()).then(console.log)"; done
    ss -Hltn
    kill $swarm $stream $open; homeswarm stop > /dev/null`;
    const { stdout, all } = await offline('sh', ['-c', script], { ...env, CLI }, { cwd: project });
    const [before, after, hosts, info, ...sockets] = stdout.split('\n');
    expect(JSON.parse(before!).url, all).toBe('http://127.0.0.1:8090');
    expect(JSON.parse(after!).pid).toBe(JSON.parse(before!).pid);
    expect(hosts).toBe('[]');
    expect(JSON.parse(info!)).toMatchObject({ ollama_base_url: 'hidden', mcp_server_url: 'hidden' });
    expect(readFileSync(join(project, 'open.log'), 'utf8')).toContain('open to the network without a token');
    const addresses = sockets.map((line) => line.split(/\s+/)[3]);
    expect(new Set(addresses)).toEqual(
      new Set(['127.0.0.1:8090', '127.0.0.1:8000', '0.0.0.0:8001', new URL(JSON.parse(after!).url).host]),
    );
  },
);
