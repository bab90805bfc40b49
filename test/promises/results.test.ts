import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { machine } from '../daemon/engine/runtime/support.ts';
import { fenced, partAskedFor, planOf } from '../daemon/features/colonies/support.ts';
import { FAULTY_SERVER, listen } from '../daemon/tool-servers/support.ts';
import { lacks } from '../support/rig.ts';
import type { Script } from '../support/scripted-backend.ts';
import { swarmWithBackend, type toolsOf } from '../support/swarm.ts';
import { isRecording, writeRecord } from './definitions.ts';
import { breaches, fieldsOfValue, type Fields } from './fields.ts';

const RECORD = 'test/fixtures/promises/results.json';

function expectKept(kind: string, current: Record<string, Fields>) {
  const record: Record<string, Fields> = JSON.parse(readFileSync(RECORD, 'utf8'));
  const now = Object.fromEntries(Object.entries(current).map(([name, fields]) => [`${kind} ${name}`, fields]));
  const promised = Object.keys(record).filter((name) => name.startsWith(`${kind} `));
  expect(promised).not.toEqual([]);
  expect(promised.flatMap((name) => breaches(record[name]!, now[name]).map((each) => `${name}: ${each}`))).toEqual([]);
  if (isRecording) writeRecord(RECORD, { ...record, ...now });
}

/** A tool's result has no type, so each is called, in this order, and gives what it has. */
async function fieldsOfTools({ call }: ReturnType<typeof toolsOf>, calls: Record<string, Record<string, unknown>>) {
  const results: Record<string, Fields> = {};
  for (const [name, input] of Object.entries(calls))
    results[name] = fieldsOfValue(JSON.parse((await call(name, input)).text));
  return results;
}

const CODE = 'function one() {\n  return 1;\n}';

const script: Script = ({ prompt, body }) => {
  const asked = JSON.stringify(body.response_format ?? '');
  if (asked.includes('"sections"')) return planOf('One', 'Two');
  if (asked.includes('"functions"')) {
    const functions = ['one', 'two'].map((name) => ({ name, signature: `function ${name}()`, description: 'Counts.' }));
    return JSON.stringify({ imports: [], functions });
  }
  if (asked.includes('"findings"')) return '{"findings":[]}';
  if (asked.includes('"verdict"')) return '{"verdict":"stated"}';
  if (asked.includes('"stated"'))
    return JSON.stringify({ answer: 'The fox is red.', stated: true, quote: '', where: '' });
  if (body.tools && body.messages.at(-1)!.role === 'user')
    return { toolCalls: [{ name: 'read_file', arguments: '{"path":"README.md"}' }] };
  return /javascript/i.test(JSON.stringify(body.messages))
    ? fenced(CODE.replace('one', partAskedFor(prompt) ?? 'one'))
    : `The ${partAskedFor(prompt) ?? 'red'} fox.`;
};

test('no field of a tool that answers in JSON has been removed or has another type', async () => {
  const files = { 'README.md': 'The fox is red.\n', 'one.js': CODE };
  const swarm = await swarmWithBackend({ files, script, tools: true });
  const { run, text, json } = swarm;
  const { url } = await listen((_, response) => response.end('Hello.'));
  await run('grants.add', { kind: 'fetch', value: url });
  await swarm.allowProgram('node --version');
  const task_id = await text('spawn_agent_task', { prompt: 'Read.' });
  await run('servers.add', { name: 'notes', command: process.execPath, args: [FAULTY_SERVER] });
  const session_id = await text('create_session');
  await text('send_message', { session_id, message: 'Hello.' });
  await text('scratch_set', { key: 'a', value: 'b' });
  const { colony_id } = await json('spawn_colony');
  const tasks = [{ prompt: 'Describe the fox.' }];
  const code = { spec: 'Count.', language: 'javascript' };
  const calls = {
    ...{ wait_task: { task_id }, task_status: { task_id }, list_tasks: {}, scratch_list: {} },
    ...{ session_history: { session_id }, list_sessions: {}, health_check: {}, list_backends: {} },
    ...{ list_backend_hosts: {}, list_downstream_mcp_servers: {}, list_available_agent_tools: {} },
    ...{ spawn_colony: {}, deploy_swarm: { colony_id, tasks }, quick_swarm: { tasks }, tool_swarm: { tasks } },
    code_review_swarm: { filepath: 'one.js' },
    code_gen_swarm: code,
    file_swarm: {
      operations: ['read', 'exists', 'write'].map((action) => ({ action, path: 'one.js', content: CODE })),
    },
    exec_swarm: { commands: ['node --version'] },
    api_swarm: { requests: [{ url }] },
    kmkb_swarm: { queries: 'fox' },
    system_health_swarm: {},
    recon_swarm: { target_path: '.' },
    deep_analysis_swarm: { target_path: '.' },
    worker_task: { task: 'Read.' },
    heavy_write: { path: 'a.txt', content: 'a' },
    synthesize: { results: [{ answer: 'Red.' }, { answer: 'Quick.' }] },
    chunked_write: { output_path: 'a.md', spec: 'Foxes.', num_sections: 2 },
    chunked_code_gen: { output_path: 'a.js', ...code, num_functions: 2 },
    chunked_analysis: { target: 'README.md', question: 'What colour is the fox?' },
    ...{ list_colonies: {}, colony_status: { colony_id }, quick_colony: {}, farm_stats: {} },
    ...{ dissolve_colony: { colony_id }, cleanup_idle: {} },
  };
  expectKept('tool', await fieldsOfTools(swarm, calls));
});

test.skipIf(lacks('llamaServer'))('nor has a field of a tool of the runtime', async () => {
  const model = { model: 'alpha' };
  const calls = {
    ...{ ping: {}, runtime_info: {}, list_models: {}, estimate_vram: model, suggest_gpu_layers: model },
    start_server: { ...model, ctx_size: 512 },
    // The tiny model never stops, so this also has the fields of a failure.
    chat: { messages: [{ role: 'user', content: 'Hello.' }], max_tokens: 4, temperature: 0 },
    ...{ server_status: {}, stop_server: {} },
  };
  expectKept(
    'runtime tool',
    await fieldsOfTools(await machine().connect([], { command: ['as', 'local-llm-mcp'] }), calls),
  );
});

test.for([
  [{ a: 1 }, ['.list was removed', '.list[] was removed', '.list[].b was removed']],
  [{ a: '1', list: [{ b: true }] }, ['.a went from number to string']],
  [{ a: 1, list: [{ b: true }, { b: null }] }, ['.list[].b went from boolean to boolean|null']],
  [{ a: 2, list: [{ b: false, c: 3 }] }, []],
])('the change to %j breaks: %j', ([result, broken]) => {
  expect(breaches(fieldsOfValue({ a: 1, list: [{ b: true }] }), fieldsOfValue(result))).toEqual(broken);
});
