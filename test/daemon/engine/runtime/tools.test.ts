import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loopbackServer } from '../../../support/fake-hub.ts';
import { freePort } from '../../../support/real-servers.ts';
import { lacks } from '../../../support/rig.ts';
import { newSwarm } from '../../../support/swarm.ts';
import { tempFolder } from '../../../support/temp.ts';
import { isRunning } from '../../../support/processes.mjs';
import { machine, sparseModel, tinyBytes, wrappedServer } from './support.ts';

const NINE =
  'ping runtime_info list_models estimate_vram suggest_gpu_layers start_server stop_server server_status chat';
const hello = { messages: [{ role: 'user', content: 'Hello' }], max_tokens: 12 };

function dropIn(variables: Record<string, string> = {}, server = wrappedServer()) {
  const root = tempFolder({ 'alpha.gguf': tinyBytes(), 'sub/beta.gguf': tinyBytes() });
  const swarm = newSwarm();
  const env = { LLM_MCP_MODELS_ROOT: root, LLM_MCP_LLAMA_DIR: server.folder, ...variables };
  return { ...swarm, root, server, open: () => swarm.connect([], { command: ['as', 'local-llm-mcp'], env }) };
}

test('a bad variable of the drop-in is named', async () => {
  const { cli, env } = newSwarm();
  expect(await cli(['as', 'local-llm-mcp'], { env: { ...env, LLM_MCP_PORT: 'eighty' } })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('LLM_MCP_PORT is "eighty"'),
  });
});

describe.skipIf(lacks('llamaServer'))('with a real llama-server', () => {
  test('as local-llm-mcp: estimate, start, chat and stop, across a restart of the MCP process', async () => {
    const port = await freePort();
    const out = tempFolder();
    const files = { LLM_MCP_STATE_FILE: join(out, 'state.json'), LLM_MCP_LOG_DIR: join(out, 'logs') };
    const { open, root, server, run } = dropIn({ LLM_MCP_PORT: String(port), LLM_MCP_IDLE_TIMEOUT: '0', ...files });
    sparseModel(join(root, 'llama.gguf'), 'llama-3.1-8b');
    await run('settings.set', { changes: { modelFolders: [tempFolder({ 'outside.gguf': tinyBytes() })] } });
    const { client, json, error } = await open();

    expect((await client.listTools()).tools.map(({ name }) => name).join(' ')).toBe(NINE);
    expect(await json('ping')).toMatchObject({ ok: true, message: 'pong' });
    expect(await json('runtime_info')).toMatchObject({
      ...{ models_root: root, models_root_exists: true, llama_server_path: server.path, llama_server_exists: true },
      ...{ port, chat_timeout: 300, start_timeout: 180, idle_timeout: 0, log_dir: files.LLM_MCP_LOG_DIR },
    });
    const listed = await json('list_models');
    expect(listed.models.map(({ name }) => name)).toEqual(['alpha', 'llama', 'beta']);
    expect(listed.models[1]).toMatchObject({
      architecture: 'llama',
      quantization: 'Q4_K_M',
      layers: 32,
      multimodal: false,
    });
    expect(await json('estimate_vram', { model: 'llama', vram_budget_mb: 8192 })).toMatchObject({
      kv_cache_mb: 512,
      fits: true,
    });

    const suggested = await json('suggest_gpu_layers', { model: 'llama', vram_budget_mb: 4000 });
    const fitsWith = async (gpu_layers: number) =>
      (await json('estimate_vram', { model: 'llama', vram_budget_mb: 4000, gpu_layers })).fits;
    expect([
      suggested.full_offload,
      await fitsWith(suggested.gpu_layers),
      await fitsWith(suggested.gpu_layers + 1),
    ]).toEqual([false, true, false]);

    expect(JSON.parse(await error('chat', hello))).toMatchObject({
      ok: false,
      error: expect.stringContaining('start_server'),
    });
    const start = { model: 'sub/beta.gguf', extra_args: ['--cpu-moe', '--seed', '1'] };
    const started = await json('start_server', start);
    expect(started).toMatchObject({ model: 'beta', port, ctx_size: 4096, already_running: false });
    expect(existsSync(started.log_file) && started.log_file.startsWith(files.LLM_MCP_LOG_DIR)).toBe(true);
    expect(await json('start_server', start)).toMatchObject({ pid: started.pid, already_running: true });
    expect(JSON.parse(await error('chat', hello))).toMatchObject({
      ok: false,
      error: expect.stringContaining('was cut off'),
      content: expect.stringMatching(/\S/),
      finish_reason: 'length',
      usage: { completion_tokens: 12 },
    });

    const { pid } = await json('start_server', { model: 'alpha' });
    expect(isRunning(started.pid)).toBe(false);
    expect(JSON.parse(readFileSync(files.LLM_MCP_STATE_FILE, 'utf8'))).toEqual({
      running: true,
      model: 'alpha',
      pid,
      port,
    });
    await client.close();
    const again = await open();
    expect(await again.json('server_status')).toMatchObject({
      running: true,
      healthy: true,
      model: 'alpha',
      pid,
      idle_timeout: 0,
    });
    expect(await again.call('stop_server', { model: ' ' })).toMatchObject({ isError: true });
    expect(await again.json('stop_server')).toEqual({ ok: true, stopped: true, pid });
    expect(await again.json('stop_server')).toEqual({ ok: true, stopped: false });
    expect(await again.json('server_status')).toEqual({ ok: true, running: false, healthy: false });
  });

  test('a taken port, a forbidden flag, a slow start and a slow chat each say what is wrong', async () => {
    const taken = new URL((await loopbackServer((_, response) => response.end('{}'))).url).port;
    const busy = await dropIn({ LLM_MCP_PORT: taken }).open();
    expect(await busy.error('start_server', { model: 'alpha' })).toContain(`Another program listens on port ${taken}`);
    expect(await busy.error('start_server', { model: 'alpha', extra_args: ['--host', '0.0.0.0'] })).toContain(
      '--host is not allowed',
    );

    const limits = { LLM_MCP_PORT: String(await freePort()), LLM_MCP_CHAT_TIMEOUT: '0.3' };
    const hanging = wrappedServer({ before: 'echo still reading; sleep 600' });
    const slow = await dropIn({ ...limits, LLM_MCP_START_TIMEOUT: '2' }, hanging).open();
    expect(await slow.error('start_server', { model: 'alpha' })).toMatch(/not ready after 2.0 s.*still reading/);

    const chatty = await dropIn(limits).open();
    await chatty.json('start_server', { model: 'alpha', ctx_size: 32_768 });
    expect(await chatty.error('chat', { ...hello, max_tokens: 30_000, temperature: 1 })).toContain(
      'LLM_MCP_CHAT_TIMEOUT',
    );
  });

  test('in the runtime toolset, chat loads a named model, a cut reply is a failure, and a long list comes in pages', async () => {
    const { connect } = machine(Array.from({ length: 60 }, (_, index) => `model-${100 + index}`));
    const { json, error } = await connect(['--toolsets', 'runtime']);
    expect(JSON.parse(await error('chat', { ...hello, model: '107' }))).toMatchObject({
      ok: false,
      model: 'model-107',
      finish_reason: 'length',
    });
    const first = await json('list_models');
    const second = await json('list_models', { offset: first.next_offset });
    expect([first.count, first.models.length + second.models.length, second.next_offset]).toEqual([60, 60, undefined]);
  });

  test('doctor follows the chain to a reply, and names each remedy', async () => {
    const { cli, models } = machine([]);
    const empty = await cli(['doctor']);
    expect(empty).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/models pull.*failed +Reply.*homeswarm ask/s),
    });
    sparseModel(join(models, 'alpha.gguf'), 'tiny');
    const { exitCode, stdout } = await cli(['doctor', '--json']);
    expect(exitCode, stdout).toBe(0);
    expect(JSON.parse(stdout)).toContainEqual({
      name: 'Reply',
      status: 'ok',
      detail: expect.stringContaining('local/alpha answered'),
    });
  });
});
