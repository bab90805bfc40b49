import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lineOf } from '../../../electron/contract/command-line.ts';
import { readAddress } from '../../../electron/platform/home.ts';
import { newSwarm, swarmWithBackend } from '../../support/swarm.ts';
import { agent, calling, FAULTY_SERVER, FILESYSTEM_SERVER, followAdvice, processLog, type Call } from './support.ts';

const faulty = { name: 'faulty', command: process.execPath, args: [FAULTY_SERVER] };

test('a server that hangs, crashes or returns 50 MB costs one step, and leaves no process behind', async () => {
  const swarm = await swarmWithBackend({ tools: true, context: 32_768 });
  const processes = processLog();
  await swarm.run('servers.add', { ...faulty, env: { PID_FILE: processes.file }, timeoutSeconds: 3 });
  await swarm.run('grants.add', { kind: 'tool', value: 'faulty' });
  const { pid } = readAddress(swarm.home)!;
  const echo = (text: string): Call => ['faulty__echo', { text }];
  const task = await agent(swarm, [
    ...[['faulty__freeze'], echo('1'), ['faulty__crash'], echo('2')],
    ...[['faulty__large', { megabytes: 50 }], echo('3'), ['faulty__large', { megabytes: 2 }]],
  ] as Call[]);

  const failed = (text: string) => ({ isError: true, result: expect.stringContaining(text) });
  expect(task).toMatchObject({
    status: 'completed',
    transcript: [
      ...[failed('gave no answer within 3.0 s'), { result: '1' }, failed('exited with code 3'), { result: '2' }],
      ...[failed('sent more than 8.0 MB'), { result: '3' }, { result: expect.stringMatching(/^fifteen letters/) }],
    ],
  });
  expect(swarm.backend.requests.at(-1)!.prompt).toContain('characters remain. read_output');
  expect(readAddress(swarm.home)!.pid).toBe(pid);
  expect(processes.all()).toHaveLength(8);
  expect(processes.running()).toEqual(processes.all().slice(-2));

  await swarm.killDaemon();
  await expect.poll(processes.running).toEqual([]);
  expect(await swarm.json('list_downstream_mcp_servers')).toMatchObject([{ name: 'faulty', connected: true }]);
  expect(processes.running()).toHaveLength(2);
  await swarm.cli(['stop'], { reject: true });
  await expect.poll(processes.running).toEqual([]);
});

test('the official filesystem server works, mcp_servers is enforced at the call, and a long list is trimmed', async () => {
  const swarm = await swarmWithBackend({ tools: true, files: { 'note.txt': 'The port is 8080.' } });
  const added = await swarm.cli(['servers', 'add', 'files', '--', 'node', FILESYSTEM_SERVER, '.']);
  expect(added.stdout).toMatch(/^files: connected, \d+ tools/);
  await swarm.run('servers.add', { ...faulty, env: { EXTRA_TOOLS: '900' } });
  await swarm.run('grants.add', { kind: 'tool', value: 'faulty' });
  await swarm.run('servers.add', { name: 'gone', command: 'no-such-program' });
  const read: Call = ['files__read_text_file', { path: join(swarm.project, 'note.txt') }];

  const fenced = await agent(swarm, [read, ['faulty__crash']], {
    mcp_servers: ['files'],
  });
  const unknown = { isError: true, result: expect.stringContaining('There is no tool') };
  expect(fenced.transcript).toMatchObject([{ result: 'The port is 8080.' }, unknown]);
  expect(await swarm.run('servers.list', {})).toMatchObject([{}, { state: 'connected' }, { state: 'failed' }]);

  const trimmed = await agent(swarm, [['faulty__picture']], { prompt: 'Take a picture.' });
  const offered = JSON.stringify(swarm.backend.requests.at(-1)!.body.tools);
  expect(offered).toContain('faulty__picture');
  expect(offered.length).toBeLessThan(8192 * 3);
  expect(trimmed).toMatchObject({
    status: 'completed',
    notes: expect.arrayContaining([expect.stringMatching(/server gone/)]),
  });
  expect(await swarm.error('spawn_agent_task', { prompt: 'x', mcp_servers: ['fils'] })).toContain('There are: files');
});

test('a client can register a server only with a grant for that very command, and while the grant lasts', async () => {
  const swarm = newSwarm();
  const { text, json, error } = await swarm.connect();
  // No one line gives both of Windows' shells a double quote.
  const word = process.platform === 'win32' ? "it's one word" : `it's "one" word`;
  const server = { name: 'notes', command: 'node', args: [FAULTY_SERVER, word] };
  const refusal = await error('register_downstream_mcp_server', server);
  expect(await json('list_downstream_mcp_servers')).toEqual([]);
  await followAdvice(swarm, refusal);

  expect(await text('register_downstream_mcp_server', server)).toMatch(/^registered and connected/);
  expect(await json('list_downstream_mcp_servers')).toEqual([{ ...server, connected: true }]);
  expect(await json('list_available_agent_tools', { mcp_servers: ['notes'] })).toContainEqual({
    name: 'notes__echo',
    server: 'notes',
    description: 'Does the job of echo.',
  });
  const wider = { ...server, args: [...server.args, '/'] };
  expect(await error('register_downstream_mcp_server', wider)).toContain('homeswarm allow server');

  const [{ pid } = {}] = await swarm.run('servers.list', {});
  await text('register_downstream_mcp_server', server);
  expect(() => process.kill(pid!, 0)).toThrow();
  const [{ kind, value }] = (await swarm.run('grants.list', {})) as [never];
  await swarm.run('grants.revoke', { kind, value });
  await expect.poll(async () => (await swarm.run('servers.list', {}))[0]?.state).toBe('idle');
  expect(await json('list_downstream_mcp_servers')).toMatchObject([
    { connected: false, error: expect.stringContaining('no longer allowed') },
  ]);
  for (const name of ['notes', 'never-there'])
    expect(await text('unregister_downstream_mcp_server', { name })).toMatch(/^unregistered/);

  await swarm.run('grants.add', { kind: 'server', value: 'no-such-program' });
  const broken = { name: 'broken', command: 'no-such-program' };
  expect(await error('register_downstream_mcp_server', broken)).toMatch(/^registered but failed to connect: /);
  expect(await json('list_downstream_mcp_servers')).toMatchObject([{ name: 'broken', connected: false }]);

  await swarm.run('servers.add', faulty);
  for (const tool of ['register', 'unregister'])
    expect(await error(`${tool}_downstream_mcp_server`, tool === 'register' ? faulty : { name: 'faulty' })).toContain(
      'The user added',
    );
});

test("a tool that is not marked read-only needs the user's leave, which does not pass to another program", async () => {
  const swarm = await swarmWithBackend({ tools: true, context: 32_768, files: { 'a.md': 'Text.' } });
  const { run, project } = swarm;
  const files = { name: 'files', command: process.execPath, args: [FILESYSTEM_SERVER, project] };
  await run('servers.add', files);
  const path = join(project, 'a.md');
  const calls: Call[] = [
    ['files__read_text_file', { path }],
    ['files__write_file', { path, content: 'Gone.' }],
    ['files__move_file', { source: path, destination: `${path}.old` }],
  ];
  const steps = async () => (await agent(swarm, calls, { prompt: 'Summarise a.md' })).transcript!;
  const refused = (tool: string) => ({
    isError: true,
    result: expect.stringContaining(`homeswarm allow tool files__${tool}`),
  });
  expect(await steps()).toMatchObject([{ result: 'Text.' }, refused('write_file'), refused('move_file')]);
  expect(readFileSync(path, 'utf8')).toBe('Text.');
  const [, request] = await run('grants.requests', {});
  expect(request).toMatchObject({ value: 'files__write_file', client: 'test', detail: JSON.stringify(calls[1]![1]) });

  await run('grants.add', { kind: 'tool', value: 'files__write_file', client: 'test' });
  expect((await steps())[2]).toMatchObject(refused('move_file'));
  expect(readFileSync(path, 'utf8')).toBe('Gone.');
  await run('servers.add', { ...files, timeoutSeconds: 30 });
  expect(await run('grants.list', {})).toHaveLength(1);
  await run('servers.add', { ...faulty, name: 'files' });
  expect(await run('grants.list', {})).toEqual([]);
});

test('a withheld tool is closed to a running agent, and no client undoes that', async () => {
  const swarm = await swarmWithBackend({ tools: true, context: 32_768 });
  const { run, text, error, backend } = swarm;
  await run('grants.add', { kind: 'server', value: lineOf([faulty.command, ...faulty.args]) });
  await text('register_downstream_mcp_server', faulty);
  await run('grants.add', { kind: 'tool', value: 'faulty' });
  const script = calling([
    ['faulty__echo', { text: '1' }],
    ['faulty__echo', { text: '2' }],
  ]);
  backend.script = async (request) => {
    if (request.index === 1) await swarm.cli(['servers', 'withhold', 'faulty', 'faulty__echo'], { reject: true });
    return script(request);
  };
  const { transcript } = await run('tasks.wait', { id: await text('spawn_agent_task', { prompt: 'Work.' }) });
  expect(transcript).toMatchObject([{ result: '1' }, { result: expect.stringContaining('keeps echo from agents') }]);

  await text('register_downstream_mcp_server', faulty);
  expect(await error('unregister_downstream_mcp_server', { name: 'faulty' })).toContain('The user narrowed');
  expect(await run('servers.list', {})).toMatchObject([{ withheld: [{ name: 'echo' }] }]);
  const offer = (tool: string) => run('servers.offer', { name: 'faulty', tools: [tool], offered: true });
  await expect(offer('eho')).rejects.toThrow('has no tool eho');
  expect(await offer('echo')).toMatchObject({ withheld: [] });
});

test('repeated --only and --except add up', async () => {
  const { cli } = newSwarm();
  const filter = ['--only', 'echo,crash', '--only', 'freeze', '--except', 'crash', '--except', 'freeze'];
  const { stdout } = await cli(['servers', 'add', 'faulty', '--json', ...filter, '--', 'node', FAULTY_SERVER]);
  expect(JSON.parse(stdout)).toMatchObject({ tools: [{ name: 'echo' }] });
});

test('the command line adds, imports and removes servers, and no key is shown or stored in clear', async () => {
  const entry = { command: 'node', args: [FAULTY_SERVER], env: { NOTES_KEY: '${SHELL_KEY}' } };
  const swarm = newSwarm({ '.mcp.json': JSON.stringify({ mcpServers: { notes: entry } }) });
  const key = 'a-private-key';
  const servers = (...args: string[]) => swarm.cli(['servers', ...args], { env: { ...swarm.env, SHELL_KEY: key } });

  const failed = await servers('add', 'bad', '--env', `NOTES_KEY=${key}`, `node ${FAULTY_SERVER} exits`);
  expect(failed).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('the key [hidden] is wrong') });
  expect((await servers('add', 'x', 'npx', '-y', 'thing')).stderr).toContain('go after --');
  expect((await servers('import', '.mcp.json')).stdout).toContain('Imported 1 server.');
  expect((await servers('tools', 'notes')).stdout).toMatch(/notes__echo +Does the job of echo/);
  const listed = (await servers('list', '--json')).stdout;
  expect(JSON.parse(listed)).toMatchObject([{ state: 'failed' }, { state: 'connected', variableNames: ['NOTES_KEY'] }]);
  const web = await swarm.run('daemon.mcpEndpoint', {});
  const added = await servers('add', 'web', web.url, '--header', `Authorization: Bearer ${web.token}`);
  expect(added.stdout).toMatch(/^web: connected, \d+ tools/);
  expect((await servers('remove', 'bad')).stdout).toBe('Removed bad.');

  const files = readdirSync(swarm.home, { recursive: true }).map((name) => join(swarm.home, String(name)));
  const stored = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, 'latin1'));
  expect([listed, ...stored].filter((text) => text.includes(key))).toEqual([]);
});
