import { catalogue } from '../../../electron/daemon/main/listings.ts';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer';
import { describe, expect, test } from 'vitest';
import { toolsets } from '../../../electron/daemon/main/registry.ts';
import { gate, never, scriptedBackend } from '../../support/scripted-backend.ts';
import { newSwarm, swarmWithBackend } from '../../support/swarm.ts';

const ID = /^[0-9a-f]{16}$/;
const TIME = expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/);

describe('listing', () => {
  test('the default tools cost at most 1,600 tokens, and are listed without a daemon', async () => {
    const swarm = newSwarm();
    const { tools } = await (await swarm.connect([])).client.listTools();
    expect(tools.map(({ name }) => name).sort()).toEqual([...toolsets.core].sort());
    expect(encode(JSON.stringify({ tools })).length).toBeLessThanOrEqual(1600);
    expect(tools.find(({ name }) => name === 'delegate_task')).toMatchObject({
      description: expect.stringMatching(/Saves your tokens[^]*Not for/),
      inputSchema: { required: ['prompt'], properties: { files: { type: 'array', items: { type: 'string' } } } },
      _meta: { 'anthropic/alwaysLoad': true },
    });
    expect(JSON.parse((await swarm.cli(['status', '--json'])).stdout)).toEqual({ running: false });
  });

  test('the built bridge lists what the source defines, also when its compiled code is damaged', async () => {
    const swarm = newSwarm();
    const listed = async (args: string[]) => (await (await swarm.connect(args)).client.listTools()).tools;
    const cache = join(swarm.home, `bridge-${process.versions.node.split('.')[0]}.cache`);
    mkdirSync(swarm.home);
    writeFileSync(cache, '');
    expect(await listed(['--toolsets', 'all'])).toEqual(Object.values(catalogue.listings));
    await expect.poll(() => readFileSync(cache).length).toBeGreaterThan(100_000);

    const damaged = readFileSync(cache).fill(0xff, 1000, 100_000);
    writeFileSync(cache, damaged);
    expect(await listed([])).toEqual(toolsets.core.map((name) => catalogue.listings[name]));
    await expect.poll(() => readFileSync(cache).equals(damaged)).toBe(false);
  });

  test('more_tools lists, describes and runs the others', async () => {
    const { text, json, error } = await newSwarm().connect([]);
    const listed = await text('more_tools');
    expect(listed).toMatch(/^Hold a conversation with a model: create_session, /m);
    const names = listed.split('\n').flatMap((line) => line.split(': ')[1]!.split(', '));
    expect([...names, ...toolsets.core].sort()).toEqual(toolsets.all.toSorted());
    expect(await json('more_tools', { tool: 'scratch_set' })).toMatchObject({
      inputSchema: { required: ['key', 'value'] },
    });
    await text('more_tools', { tool: 'scratch_set', arguments: { key: 'k', value: 'v' } });
    expect(await text('more_tools', { tool: 'scratch_get', arguments: '{"key":"k"}' })).toBe('v');
    expect(await error('more_tools', { tool: 'constructor' })).toContain('There is no tool "constructor"');
  });

  test('an unknown toolset is refused with the choices', async () => {
    expect(await newSwarm().cli(['mcp', '--toolsets', 'core,colours'])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/Unknown toolset "colours".*local-swarm/),
    });
  });
});

describe('tasks', () => {
  test('delegate_task sends what it was given, a temperature of 0 included', async () => {
    const { text, backend } = await swarmWithBackend({ script: () => 'héllo 🌍' });
    expect(await text('delegate_task', { prompt: 'hi', backend: null })).toBe('héllo 🌍');
    await text('delegate_task', {
      prompt: 'hi',
      system_prompt: 'be brief',
      temperature: 0,
      top_p: 0.5,
      max_tokens: 7.9,
    });
    expect(backend.requests.map(({ body }) => body)).toMatchObject([
      { stream: true, max_tokens: 1024, temperature: 0.2, messages: [{ role: 'user', content: 'hi' }] },
      {
        max_tokens: 7,
        temperature: 0,
        top_p: 0.5,
        messages: [{ role: 'system', content: 'be brief' }, { role: 'user' }],
      },
    ]);
    expect(backend.requests[0]!.body).not.toHaveProperty('top_p');
  });

  test('bad arguments are all named, and an unknown one is refused', async () => {
    const { error } = await newSwarm().connect();
    expect(await error('delegate_task', { prompt: ' ', file: 'a.ts', max_tokens: -1 })).toMatch(
      /prompt: must not be empty; max_tokens: .*; unknown parameter file \(it takes: prompt, files/,
    );
    expect(await error('task_status', { task_id: 'nope' })).toMatch(/^unknown task "nope"/);
  });

  test('a spawned task is followed, listed and seen by every client', async () => {
    const reply = gate();
    const { text, json, error, connect } = await swarmWithBackend({
      script: () => ({ text: 'done', hold: reply.opened, promptTokens: 9 }),
    });
    const task_id = await text('spawn_task', { prompt: 'work' });
    expect(task_id).toMatch(ID);
    const timedOut = await error('wait_task', { task_id, timeout_seconds: 0.2 });
    expect(timedOut).toMatch(/^timed out after/);
    expect(JSON.parse(timedOut.split(' snapshot=')[1]!)).toMatchObject({ id: task_id, status: 'running' });

    reply.open();
    const finished = {
      id: task_id,
      backend: 'box/model',
      status: 'completed',
      result: 'done',
      started_at: TIME,
      finished_at: TIME,
    };
    expect(await json('wait_task', { task_id })).toEqual({
      ...finished,
      usage: { prompt_tokens: 9, completion_tokens: 1 },
    });
    expect(await (await connect()).json('list_tasks')).toEqual([finished]);
    expect(await error('cancel_task', { task_id })).toMatch(`task "${task_id}" already finished`);
  });

  test('a failed task is an ordinary result of wait_task', async () => {
    const { text, json } = await swarmWithBackend({
      script: () => ({ status: 400, error: { message: 'no such model' } }),
    });
    const task = await json('wait_task', { task_id: await text('spawn_task', { prompt: 'work' }) });
    expect(task).toMatchObject({ status: 'failed', error: expect.stringContaining('no such model') });
    expect(task).not.toHaveProperty('result');
  });

  test('a slow call sends progress, turns into a task id, and keeps its result', async () => {
    const reply = gate();
    const { call, json, backend } = await swarmWithBackend({
      script: () => ({ text: 'slow', hold: reply.opened }),
      args: ['--patience', '2.5'],
    });
    const progress: unknown[] = [];
    const first = await call('delegate_task', { prompt: 'work' }, { onprogress: (update) => progress.push(update) });
    expect(progress).toContainEqual({ progress: 1, message: expect.any(String) });
    expect(first.isError).toBe(false);
    const { id, notes } = JSON.parse(first.text);
    expect(notes).toEqual([expect.stringContaining(`wait_task with task_id "${id}"`)]);
    expect(await json('wait_task', { task_id: id })).toMatchObject({ status: 'running', progress: expect.any(String) });
    reply.open();
    expect(await json('wait_task', { task_id: id })).toMatchObject({ status: 'completed', result: 'slow' });
    expect(backend.requests).toHaveLength(1);
  });

  test('a long result is cut, saved whole and can be read on', async () => {
    const long = Array.from({ length: 2000 }, (_, line) => `"line" ${line}`).join('\n');
    const { call, text, json } = await swarmWithBackend({ script: () => long });
    const { text: start, notes } = await call('delegate_task', { prompt: 'write' });
    expect(start.length + notes.length).toBeLessThanOrEqual(8000);
    const [, path, next] = /All of it is in (.+), or read on with more_tools read_result (\{.+\})/.exec(notes)!;
    expect(readFileSync(path!, 'utf8')).toBe(long);
    const second = await text('read_result', JSON.parse(next!));
    expect(start + second).toBe(long.slice(0, start.length + second.length));

    const [{ id }] = await json('list_tasks');
    const status = await text('task_status', { task_id: id });
    expect(status.length).toBeLessThanOrEqual(8000);
    expect(JSON.parse(status).notes).toEqual([expect.stringContaining('Only the first')]);
  });

  test('long lists are paged', async () => {
    const { call, text } = await swarmWithBackend({ script: () => never });
    const ids = [];
    for (let count = 0; count < 90; count++) ids.push(await text('spawn_task', { prompt: 'work' }));
    const listed = [];
    for (let offset: string | undefined = '0'; offset;) {
      const page = await call('list_tasks', { offset: Number(offset) });
      listed.push(...JSON.parse(page.text).map(({ id }: { id: string }) => id));
      offset = /with offset (\d+)/.exec(page.notes)?.[1];
    }
    expect(listed).toEqual(ids.reverse());
  });
});

describe('sessions', () => {
  test('messages run one at a time, history grows only on success, and a busy session stalls nothing', async () => {
    const first = gate();
    const { text, json, error, backend } = await swarmWithBackend({
      script: ({ prompt }) => (prompt === 'bad' ? { status: 400 } : { text: `re: ${prompt}`, hold: first.opened }),
    });
    const session_id = await text('create_session', { system_prompt: 'be brief' });
    expect(session_id).toMatch(ID);
    const one = text('send_message', { session_id, message: 'one' });
    await expect.poll(() => backend.running).toBe(1);
    const two = text('send_message', { session_id, message: 'two' });
    expect(await json('list_sessions')).toEqual([{ id: session_id, backend: 'box/model', message_count: 0 }]);
    first.open();
    expect(await Promise.all([one, two])).toEqual(['re: one', 're: two']);
    expect(backend.requests[1]!.body.messages.map(({ content }) => content)).toEqual([
      'be brief',
      'one',
      're: one',
      'two',
    ]);

    await error('send_message', { session_id, message: 'bad' });
    expect(await json('session_history', { session_id })).toEqual(
      ['one', 're: one', 'two', 're: two'].map((content, index) => ({
        role: index % 2 ? 'assistant' : 'user',
        content,
      })),
    );
    expect(await text('close_session', { session_id })).toBe('closed');
    expect(await error('send_message', { session_id, message: 'three' })).toMatch(`unknown session "${session_id}"`);
    expect(await json('list_sessions')).toEqual([]);
  });
});

describe('small tools', () => {
  test('scratch keeps any text, an empty one too', async () => {
    const { text, json, error } = await newSwarm().connect();
    expect(await json('scratch_list')).toEqual([]);
    expect(await text('scratch_set', { key: 'é', value: "a\0b'); DROP TABLE scratch; é" })).toBe(
      'stored "é" (29 bytes)',
    );
    await text('scratch_set', { key: 'Z', value: '' });
    expect(await text('scratch_get', { key: 'é' })).toBe("a\0b'); DROP TABLE scratch; é");
    expect(await text('scratch_get', { key: 'Z' })).toBe('');
    expect(await json('scratch_list')).toEqual(['Z', 'é']);
    for (let times = 0; times < 2; times++) expect(await text('scratch_delete', { key: 'Z' })).toBe('deleted "Z"');
    expect(await error('scratch_get', { key: 'Z' })).toMatch(/^no value stored under key "Z"/);
  });

  test('estimate_tokens and classify_task_risk', async () => {
    const { call, text } = await newSwarm().connect();
    expect(await text('estimate_tokens', { text: '' })).toBe('~0 tokens (heuristic estimate over 0 chars)');
    expect(await text('estimate_tokens', { text: 'a' })).toBe('~1 tokens (heuristic estimate over 1 chars)');
    expect(await call('estimate_tokens', { text: '日本語' })).toMatchObject({
      text: '~2 tokens (heuristic estimate over 9 chars)',
      notes: expect.stringContaining('bytes'),
    });
    expect(await text('classify_task_risk', { description: 'Sort the imports' })).toMatch(/^risk=low: /);
    expect(await text('classify_task_risk', { description: 'RM  -RF in Production' })).toMatch(/^risk=high: .+; .+/);
    const risky = [
      'force push',
      'force-push',
      'drop table',
      'delete branch',
      'reset --hard',
      'credential',
      'password',
      'api key',
      'secret',
      'architecture',
      'security',
      'git push origin -f',
      'cambiar la contraseña',
      '修改密码',
    ];
    for (const description of risky) expect(await text('classify_task_risk', { description })).toMatch(/^risk=high: /);
  });
});

describe('hosts', () => {
  test('with no host, a call says at once to do the work yourself', async () => {
    const { error, call, json } = await newSwarm().connect();
    for (const tool of ['delegate_task', 'spawn_task']) {
      expect(await error(tool, { prompt: 'hi' })).toMatch(/^no backends configured.*Do this work yourself/);
    }
    expect(await call('health_check')).toMatchObject({
      text: '[]',
      notes: expect.stringContaining('Do this work yourself'),
    });
    expect(await json('list_tasks')).toEqual([]);
  });

  test('health_check names each backend and the workspace; a host that is down is no tool error', async () => {
    const { call, json, error, project, backend } = await swarmWithBackend({ models: ['chat', 'nomic-embed-text'] });
    const health = await call('health_check');
    expect(JSON.parse(health.text)).toEqual([
      { name: 'box/chat', healthy: true, context: 8192, slots: 4, default: true },
      { name: 'box/nomic-embed-text', healthy: false, detail: expect.stringContaining('not a chat model') },
    ]);
    expect(health.notes).toBe(`Workspace: ${project}`);
    expect(await error('health_check', { backend: 'other' })).toMatch(/^unknown backend "other".*box\/chat/);
    await backend.stop();
    expect(await json('health_check', { backend: 'box/chat' })).toEqual([
      { name: 'box/chat', healthy: false, detail: expect.stringContaining('ECONNREFUSED') },
    ]);
  });

  test('a registered host gets no prompt until the user accepts it, and none once it is removed', async () => {
    const swarm = newSwarm();
    const [backend, { text, error, json }] = await Promise.all([scriptedBackend(), swarm.connect()]);
    expect(await text('register_backend_host', { name: 'lab', base_url: backend.url })).toMatch(
      /^registered host lab.*hosts accept lab/,
    );
    expect(await error('delegate_task', { prompt: 'hi', backend: 'lab/model' })).toContain(
      'homeswarm hosts accept lab',
    );
    expect(backend.requests).toEqual([]);

    expect(await swarm.cli(['hosts', 'accept', 'lab'])).toMatchObject({ exitCode: 0 });
    expect(await text('delegate_task', { prompt: 'hi' })).toBe('ok');
    expect(await json('list_backends')).toMatchObject([
      { name: 'lab/model', base_url: `${backend.url}/v1`, model: 'model' },
    ]);
    for (let times = 0; times < 2; times++)
      expect(await text('unregister_backend_host', { name: 'lab' })).toBe('unregistered host lab');
    expect(await error('delegate_task', { prompt: 'hi', backend: 'lab/model' })).toMatch(
      /^unknown backend "lab\/model"/,
    );
  });

  test("a client can neither change nor remove the user's host", async () => {
    const { text, error, backend, run } = await swarmWithBackend({ apiKey: 'sesame' });
    const other = await scriptedBackend({ apiKey: 'sesame' });
    for (const change of [{ base_url: other.url }, { base_url: backend.url, api_key: 'another' }])
      expect(await error('register_backend_host', { name: 'box', ...change })).toContain('homeswarm hosts add box');
    await text('register_backend_host', { name: 'box', base_url: backend.url });
    expect(await error('unregister_backend_host', { name: 'box' })).toContain('homeswarm hosts remove box');
    expect(await run('hosts.list', {})).toContainEqual(expect.objectContaining({ url: backend.url, source: 'added' }));
    expect(await text('delegate_task', { prompt: 'hi' })).toBe('ok');
  });

  test('a client cannot point its own accepted host, or its key, at another address', async () => {
    const swarm = newSwarm();
    const keyed = () => scriptedBackend({ apiKey: 'sesame' });
    const [first, other, { text, error }] = await Promise.all([keyed(), keyed(), swarm.connect()]);
    await text('register_backend_host', { name: 'lab', base_url: first.url, api_key: 'sesame' });
    await swarm.run('hosts.accept', { name: 'lab' });
    expect(await text('register_backend_host', { name: 'lab', base_url: other.url })).toContain('wants an API key');
    expect(await error('delegate_task', { prompt: 'hi' })).toContain('hosts accept lab');
  });

  test('a host that is down is still registered, and a failed probe changes neither its models nor last_seen', async () => {
    const { text, json, backend } = await swarmWithBackend();
    await backend.stop();
    const listed = async () => {
      await text('health_check');
      return (await json('list_backend_hosts')).find(({ name }: { name: string }) => name === 'box');
    };
    const down = await listed();
    expect(down).toMatchObject({
      up: false,
      last_seen: TIME,
      last_error: expect.any(String),
      models: [{ name: 'model' }],
    });
    expect(await listed()).toEqual(down);
    expect(await text('register_backend_host', { name: 'off', base_url: backend.url })).toMatch(/^registered host off/);
    expect(await json('list_backend_hosts')).toContainEqual(
      expect.objectContaining({ name: 'off', up: false, models: null }),
    );
  });
});
