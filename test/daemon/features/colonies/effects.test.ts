import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { failedEffect } from '../../../../electron/daemon/agent/failures.ts';
import { NUDGE } from '../../../../electron/daemon/agent/steps.ts';
import { MASK } from '../../../../electron/daemon/workspace/secrets/masks.ts';
import { gate } from '../../../support/scripted-backend.ts';
import { storedIn, TOKENS } from '../../../support/secrets.ts';
import { tempFolder } from '../../../support/temp.ts';
import { newFarm, NUMBER, obedient, order, saying, TEXT } from './support.ts';

/** A web server of the test's own. Any path that has no meaning below echoes the request. */
async function newSite() {
  const site = { host: '', url: '', seen: [] as string[], waiting: 0, release: gate() };
  const server = createServer(async (request, response) => {
    const [body, path] = [await text(request), request.url!];
    site.seen.push(`${request.method} ${path} ${body}`.trim());
    if (path === '/wait') await (site.waiting++, site.release.opened);
    if (path === '/endless') response.write('x'.repeat(100_000));
    else if (path === '/moved') response.writeHead(302, { location: '/there' }).end();
    else if (path === '/gone' || body.includes('Break')) response.writeHead(503).end('Gone');
    else if (body.includes('Void')) response.end('{}');
    else if (path === '/ask')
      response.end(JSON.stringify({ answer: 'Wool', sources: body.includes('sheep') ? ['a.md'] : [] }));
    else response.end(`${request.method} ${String(request.headers['x-key'])} ${body}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return Object.assign(site, { host, url: `http://${host}` });
}

test('file operations keep their order, stay in the workspace, and can be undone', async () => {
  const { json, bothWays, read, run, project } = await newFarm({ 'keep.txt': 'kept', 'big.txt': 'x'.repeat(200_000) });
  const operations = [
    { action: 'write', path: 'a/b.txt', content: 'é' },
    ...[1, 2, 3, 4, 5, 6].map((digit) => ({ action: 'append', path: 'a/b.txt', content: `${digit}` })),
    ...['read', 'exists', 'delete', 'exists'].map((action) => ({ action, path: 'a/b.txt' })),
  ];
  const outcomes = [
    { bytes: 2 },
    ...Array(6).fill({ bytes: 1 }),
    { content: 'é123456' },
    { exists: true },
    {},
    { exists: false },
  ];
  const results = outcomes.map((fields, index) => ({ ...fields, index, path: 'a/b.txt', status: 'success' }));
  await bothWays('file_swarm', { operations }, { operations: 11, results, elapsed_seconds: NUMBER });
  await bothWays('file_swarm', { operations: [] }, { operations: 0, results: [] });
  expect(await json('file_swarm', { operations: 'words' })).toEqual({ error: saying('not valid JSON') });

  const outside = tempFolder({ 'a.txt': 'private' });
  symlinkSync(outside, join(project, 'link'), 'junction');
  const refused = [
    { action: 'read', path: 'link/a.txt' },
    { action: 'delete', path: 'link/a.txt' },
    { action: 'write', path: 'a/../../out.txt', content: '' },
    { action: 'write', path: 'keep.txt' },
    { action: 'move', path: 'keep.txt' },
  ];
  const mixed = await json('file_swarm', {
    operations: [...refused, { action: 'read', path: 'big.txt' }, { action: 'delete', path: 'keep.txt' }],
  });
  expect(mixed).toMatchObject({
    incomplete: '5 of 7 operations did not succeed.',
    results: [
      ...refused.map(({ action, path }) => ({ action, path, error: TEXT, status: 'failed' })),
      { truncated: true },
      { status: 'success' },
    ],
  });
  await run('undo_task', { task_id: mixed.task_id });
  expect([read('keep.txt'), existsSync(join(outside, 'a.txt'))]).toEqual(['kept', true]);

  writeFileSync(join(project, 'latin.txt'), 'café', 'latin1');
  writeFileSync(join(project, 'euros.txt'), '€'.repeat(40_000));
  const reads = ['latin.txt', 'euros.txt'].map((path) => ({ action: 'read', path }));
  expect((await json('file_swarm', { operations: reads })).results).toMatchObject([
    { status: 'failed', error: saying('another encoding') },
    { content: '€'.repeat(33_333), truncated: true },
  ]);

  const written = await json('heavy_write', { path: 'keep.txt', content: '```é```' });
  expect(written).toMatchObject({
    status: 'completed',
    path: join(project, 'keep.txt'),
    bytes_written: 8,
    direct_execute: true,
  });
  expect(read('keep.txt')).toBe('```é```');
  await run('undo_task', { task_id: written.task_id });
  expect(read('keep.txt')).toBe('kept');
  expect(await json('heavy_write', { path: 'link/a.txt', content: '' })).toEqual({
    status: 'failed',
    error: saying('outside the workspace'),
    path: 'link/a.txt',
  });
});

test('commands and requests need grants, and their number and output are bounded', async () => {
  const script = 'console.log("x".repeat(process.argv[2])); console.error("e"); process.exitCode = +process.argv[3];';
  const { json, bothWays, run, killDaemon } = await newFarm({ 'say.cjs': script });
  expect(await json('exec_swarm', { commands: 'node say.cjs 1 0' })).toMatchObject({
    commands: 1,
    results: [{ command: 'node say.cjs 1 0', status: 'blocked', error: saying('homeswarm allow run') }],
  });
  await run('grants.add', { kind: 'run', value: 'node say.cjs' });
  await run('grants.add', { kind: 'run', value: 'no-such-program' });
  const commands = ['node say.cjs 1 0', 'node say.cjs 5000 3', 'node say.cjs 1 0; node -v', 'no-such-program'];
  const ran = [
    { index: 0, stdout: 'x\n', stderr: 'e\n', returncode: 0, status: 'success' },
    { index: 1, stdout: 'x'.repeat(2000), truncated: true, returncode: 3, status: 'failed' },
    { index: 2, status: 'blocked', error: saying('needs a shell') },
    { index: 3, status: 'error', error: saying('not found') },
  ];
  await bothWays('exec_swarm', { commands }, { commands: 4, results: ran, elapsed_seconds: NUMBER });
  await bothWays('exec_swarm', { commands: [] }, { commands: 0, results: [] });

  const site = await newSite();
  const at = (path: string, more = {}) => ({ url: `${site.url}/${path}`, ...more });
  expect(await json('api_swarm', { requests: [at('a')] })).toMatchObject({
    results: [{ status: 'failed', error: saying('homeswarm allow fetch') }],
  });
  expect(site.seen).toEqual([]);
  await run('grants.add', { kind: 'fetch', value: site.host });
  const requests = [
    at('a', { method: 'post', headers: { 'x-key': 'k' }, body: 'hi' }),
    at('gone'),
    at('moved'),
    at('endless'),
    at('a', { method: 'BREW' }),
  ];
  const replies = [
    { ...at('a'), index: 0, method: 'POST', status_code: 200, body: 'POST k hi', status: 'success' },
    { method: 'GET', status_code: 503, status: 'failed' },
    { status_code: 302, location: '/there' },
    { body: 'x'.repeat(2000), truncated: true },
    { error: saying('no method') },
  ];
  await bothWays('api_swarm', { requests }, { requests: 5, results: replies, elapsed_seconds: NUMBER });
  await bothWays('api_swarm', { requests: [] }, { requests: 0, results: [] });
  expect(await json('api_swarm', { requests: 'words' })).toEqual({ error: saying('not valid JSON') });

  // Ten are under way at the crash. They are not sent again, and the other two are sent once.
  const many = json('api_swarm', { requests: Array(12).fill(at('wait', { method: 'POST' })) });
  await expect.poll(() => site.waiting).toBe(10);
  await killDaemon();
  site.release.open();
  expect(await many).toMatchObject({
    results: [
      ...Array(10).fill({ status: 'failed', error: saying('not run again') }),
      { status: 'success' },
      { status: 'success' },
    ],
  });
  expect(site.waiting).toBe(12);
});

test('the headers of a request are neither stored in clear nor quoted in an error', async () => {
  const { json, run, home } = await newFarm({});
  const site = await newSite();
  await run('grants.add', { kind: 'fetch', value: site.host });
  const requests = ['sesame', 'sesame\nmore'].map((key) => ({ url: `${site.url}/gone`, headers: { 'x-key': key } }));
  expect(await json('api_swarm', { requests })).toMatchObject({
    results: [{ status_code: 503 }, { error: saying('line break') }],
  });
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join();
  expect([stored.includes('/gone'), stored.includes('sesame')]).toEqual([true, false]);
});

test('keys in the address, the body and the answer of a request are not stored in clear, and outlast a restart', async () => {
  const { json, run, cli, home } = await newFarm({});
  const site = await newSite();
  await run('grants.add', { kind: 'fetch', value: site.host });
  const requests = [
    { url: `${site.url}/a?api_key=sesame1&sig=sesame2` },
    { url: `${site.url}/hooks/T0sesame3` },
    { url: `${site.url}/a`, method: 'POST', body: { password: 'sesame4' } },
  ];
  const { task_id: id, results } = await json('api_swarm', { requests });
  expect(results[0].url).toBe(`${site.url}/a?api_key=[hidden]&sig=sesame2`);
  expect(results[2].body).toContain('sesame4');
  await cli(['stop']);
  expect(storedIn(home)).not.toContain('sesame');

  const again = await run('tasks.retry', { id });
  for (const each of [id, again.id]) {
    const { result, partial } = await run('tasks.wait', { id: each });
    expect(JSON.parse((result ?? partial)!).results).toEqual(results);
  }
});

test('the rest of a long answer to requests is saved encrypted, and can be read on in', async () => {
  const { connect, run, home } = await newFarm({});
  const [site, { call, text }] = await Promise.all([newSite(), connect()]);
  await run('grants.add', { kind: 'fetch', value: site.host });
  const request = { url: `${site.url}/a`, method: 'POST', body: 'sesame'.repeat(300) };
  const { notes } = await call('api_swarm', { requests: Array<object>(6).fill(request) });
  expect(await text('read_result', JSON.parse(/read_result (\{.*\})/.exec(notes)![1]!))).toContain('sesame');
  expect(storedIn(home)).not.toContain('sesame');
});

test('a key in a command is in clear neither in its grant, nor in the audit list, nor in its task', async () => {
  const { call, run, cli, home } = await newFarm({ 'a.js': '' });
  const commands = [`node a.js ${TOKENS.GitHub}`, 'node a.js -u me:sesame1', 'node a.js -pSesame2'];
  for (const value of [...commands, ...commands]) await run('grants.add', { kind: 'run', value });
  await run('grants.add', { kind: 'server', value: 'a-server --api-key sesame3' });
  await call('exec_swarm', { commands: commands.slice(2) });
  await cli(['stop']);
  expect(storedIn(home)).not.toMatch(/sesame|ghp_/i);

  expect(JSON.stringify(await run('grants.audit', { limit: 50 }))).not.toMatch(/sesame|ghp_/);
  await run('grants.revoke', { kind: 'server', value: 'a-server --api-key sesame3' });
  expect((await run('grants.list', {})).map(({ value }) => value)).toEqual(commands);
});

test("a command's output is masked, and its keys are not stored", async () => {
  const { call, run, home } = await newFarm({ 'print.js': `console.log('${TOKENS.GitHub}')` });
  await run('grants.add', { kind: 'run', value: 'node print.js' });
  const { text, notes } = await call('exec_swarm', { commands: ['node print.js --token sesame'] });
  expect(JSON.parse(text).results).toMatchObject([{ stdout: `${MASK}\n` }]);
  expect(text + notes).toContain('file_swarm reads a file as it is');
  expect(storedIn(home)).not.toContain('sesame');
});

test("an agent has only its role's tools, and its steps decide its status", async () => {
  const { backend, json, bothWays, read, run, project } = await newFarm(
    { 'a.txt': 'port 8080' },
    { script: obedient, tools: true },
  );
  const write = (path: string): [string, object] => ['write_file', { path, content: 'new' }];
  const look: [string, object] = ['read_file', { path: 'a.txt' }];

  const roles = ['scout', 'memory', 'guardian', 'learner'];
  const calls = [write('no.txt'), ['run_program', { command: 'node -v' }] as [string, object]];
  const tasks = calls.flatMap((call) => roles.map((role) => ({ role, prompt: order('Try', call) })));
  const barred = await json('tool_swarm', { tasks });
  expect(barred.results).toMatchObject(
    tasks.map(({ role }) => ({ role, status: 'failed', error: saying('There is no tool') })),
  );
  expect(existsSync(join(project, 'no.txt'))).toBe(false);
  expect(await json('colony_status', { colony_id: barred.colony_id })).toMatchObject({ armor: { attacks_blocked: 8 } });

  // A hybrid colony has one worker, and both tasks that write go to it.
  const agent = {
    bug_id: TEXT,
    model: 'box/model',
    task: TEXT,
    answer: 'Done.',
    status: 'completed',
    mode: 'structured',
  };
  await bothWays(
    'tool_swarm',
    {
      tasks: [
        order('Write b.txt', look, write('b.txt')),
        { path: 'short.txt', content: 'hi' },
        order('Fix it', write('c.txt')),
        order('Monitor', look),
      ],
    },
    {
      colony_id: TEXT,
      colony_type: 'hybrid',
      tasks: 4,
      deep_mode: false,
      synthesis: null,
      results: [
        { ...agent, index: 0, role: 'worker', tool_calls: 2, iterations: 3 },
        {
          index: 1,
          bug_id: 'direct-execute',
          model: 'none',
          task: 'write_file(short.txt)',
          status: 'completed',
          direct_execute: true,
        },
        { ...agent, role: 'worker' },
        { ...agent, role: 'guardian' },
      ],
      elapsed_seconds: NUMBER,
    },
  );
  expect(['b.txt', 'c.txt', 'short.txt'].map(read)).toEqual(['new\n', 'new\n', 'hi']);
  await bothWays('tool_swarm', { tasks: [] }, { tasks: 0, results: [] });
  expect(await json('tool_swarm', { tasks: 'Write d.txt', colony_type: 'heavy' })).toMatchObject({
    results: [{ status: 'failed', error: saying('needs a worker') }],
  });

  const six = order(
    'Look',
    ...[1, 2, 3, 4, 5, 6].map((line): [string, object] => ['read_file', { path: 'a.txt', from_line: line }]),
  );
  expect((await json('tool_swarm', { tasks: six })).results).toMatchObject([{ status: 'partial', mode: 'timeout' }]);
  expect(await json('tool_swarm', { tasks: six, deep: true, synthesize: true })).toMatchObject({
    synthesis: TEXT,
    results: [{ status: 'completed', mode: 'structured+deep', tool_calls: 6 }],
  });

  const site = await newSite();
  const task = order('Send it', look, ['http_post', { url: `${site.url}/in`, body: '8080' }]);
  expect(await json('worker_task', { task })).toMatchObject({ status: 'partial', incomplete: saying('allow fetch') });
  await run('grants.add', { kind: 'fetch', value: site.host });
  expect(await json('worker_task', { task, context: 'Be quick' })).toMatchObject({
    task: task.slice(0, 100),
    answer: 'Done.',
    tool_calls: [{ tool: 'read_file', args: { path: 'a.txt' }, result: '1: port 8080' }, { tool: 'http_post' }],
    iterations: 3,
    status: 'completed',
    elapsed_seconds: NUMBER,
  });
  expect(site.seen).toEqual(['POST /in 8080']);
  backend.verdict = () => '{"order":"modify code or files","reply":"a report of work done"}';
  expect(await json('worker_task', { task: order('Write it to e.txt', look) })).toMatchObject({
    status: 'partial',
    incomplete: saying('made none'),
  });
});

test('a failed write counts until the same file is written', () => {
  const step = (tool: string, path: string, isError = false) => ({
    tool,
    arguments: { path },
    result: 'No.',
    isError,
    at: 0,
  });
  const [look, written, refused] = [step('read_file', 'a'), step('write_file', 'a'), step('write_file', 'a', true)];
  expect(failedEffect([look, refused, step('write_file', 'b')])).toBe('write_file failed: No.');
  expect(failedEffect([refused, step('edit_file', 'a')])).toBeUndefined();
  expect(failedEffect([written, { ...refused, result: NUDGE }])).toBeUndefined();
  expect(failedEffect([written, refused])).toBe('write_file failed: No.');
});

test('a command that failed counts until that command passes, and a post until one to its address does', () => {
  const ran = (command: string, code: number) => ({
    tool: 'run_program',
    arguments: { command },
    result: `Exit code ${code}.`,
    at: 0,
  });
  const [passed, failed] = [ran('npm test', 0), ran('npm test', 1)];
  for (const steps of [[failed], [passed, failed], [failed, ran('ls', 0)]])
    expect(failedEffect(steps)).toBe('run_program failed: Exit code 1.');
  expect(failedEffect([{ ...failed, arguments: {}, isError: true }, failed, passed])).toBeUndefined();
  const posted = (url: string, isError: boolean) => ({
    tool: 'http_post',
    arguments: { url },
    result: '',
    isError,
    at: 0,
  });
  expect(failedEffect([posted('a', true), posted('b', false)])).toContain('http_post failed');
});

test("kmkb_swarm cites the workspace's documents or asks the server, and guesses nothing", async () => {
  const files = {
    'docs/farm.md': '# Farm\nSheep give wool.\n',
    'docs/other.md': `Goats have features.\n${'Nothing else.\n'.repeat(300)}`,
  };
  const { json, bothWays, run, backend } = await newFarm(files, {
    script: ({ prompt }) =>
      prompt.includes('<findings>')
        ? 'Wool.'
        : JSON.stringify({
            verdict: 'stated',
            answer: 'Wool.',
            stated: prompt.includes('Sheep give wool.'),
            quote: '',
            where: '',
          }),
  });
  const queries = ['What do sheep give?', 'What do goats eat?', 'Who sells tractors?'];
  const results = [
    { index: 0, query: queries[0], result: 'Wool.', sources: ['docs/farm.md:2: Sheep give wool.'], status: 'success' },
    { result: saying('Nothing found: no line'), status: 'not_found' },
    { result: saying('Nothing found: no document'), status: 'not_found' },
  ];
  await bothWays('kmkb_swarm', { queries }, { queries: 3, results, synthesis: 'Wool.', elapsed_seconds: NUMBER });
  await bothWays('kmkb_swarm', { queries: [] }, { queries: 0, results: [], synthesis: null });
  backend.requests.length = 0;
  expect(await json('kmkb_swarm', { queries: 'tractors' })).toMatchObject({
    results: Array(5).fill({ query: saying('tractors'), status: 'not_found' }),
    synthesis: null,
  });

  const site = await newSite();
  await run('settings.set', { changes: { kmkbUrl: site.url } });
  await run('grants.add', { kind: 'fetch', value: site.host });
  expect(await json('kmkb_swarm', { queries: ['sheep', 'goats', 'Void', 'Break'], synthesize: false })).toMatchObject({
    results: [
      { result: { answer: 'Wool', sources: ['a.md'] }, status: 'success' },
      { status: 'not_found' },
      { status: 'not_found' },
      { error: saying('status 503'), status: 'failed' },
    ],
  });
  expect(site.seen).toContain('POST /ask {"question":"sheep","top_k":3}');
  expect(backend.requests).toEqual([]);
});

test('kmkb_swarm says when it left documents out, even all of them', async () => {
  const { json, project } = await newFarm({ '.gitignore': 'draft.md\n', 'draft.md': 'Sheep give wool.\n' });
  writeFileSync(join(project, 'notes.txt'), Buffer.from('Sheep give wool.\r\n', 'utf16le'));
  expect(await json('kmkb_swarm', { queries: ['What do sheep give?'] })).toMatchObject({
    searched: '1 document of the workspace',
    unread: [saying('^draft.md is ignored'), saying('^notes.txt has binary data')],
    results: [{ status: 'not_found' }],
  });
});
