import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { describeError, HomeswarmError, messageOf } from '../../../contract/errors.ts';
import type { Estimate, LibraryModel, RunningServer } from '../../../contract/model.ts';
import { count, samplingParameters } from '../../../contract/parameters.ts';
import { isFinished } from '../../../contract/task.ts';
import type { ToolResult } from '../../../contract/tool-listing.ts';
import { VERSION } from '../../../contract/version.ts';
import { programFor, START_SECONDS } from '../../engine/llama-server/loader.ts';
import { MIB } from '../../engine/planning/memory.ts';
import type { Message } from '../../hosts/driver.ts';
import { LOCAL_HOST } from '../../hosts/hosts.ts';
import { requestJson } from '../../hosts/transport.ts';
import {
  operationsUsing,
  type Strict,
  type Tool,
  type ToolCall,
  type ToolDefinition,
} from '../../operations/operation.ts';
import { RESULT_ROOM } from '../../operations/paging.ts';
import { follow, forAssistant, thrownForAssistant } from '../../operations/task-results.ts';
import type { ModelsDeps } from './deps.ts';
import {
  contextSize,
  estimateModel,
  extraArguments,
  listModels,
  modelName,
  serversOf,
  startModel,
  stopModels,
} from './models.ts';

const HEALTH_TIMEOUT_MS = 2000;
// A model may finish loading without the caller, but a start that is refused at once should be heard.
const LEAST_START_WAIT_SECONDS = 2;

const { tool } = operationsUsing<ModelsDeps>();

/** Its answer, or its failure, comes in the envelope of local-llm-mcp. */
const runtimeTool = <Shape extends z.ZodRawShape>(
  definition: ToolDefinition<ModelsDeps, Shape, object>,
): Tool<ModelsDeps, Strict<Shape>, object> =>
  tool({
    ...definition,
    answer: (output) => enveloped({ ok: true, ...output }),
    failure: (error) =>
      enveloped({ ok: false, ...{ error: thrownForAssistant(error), code: describeError(error).code } }),
  });

const enveloped = (answer: { ok: boolean }): ToolResult => ({ texts: [JSON.stringify(answer)], isError: !answer.ok });

const model = modelName.describe('A name from list_models, or a unique part of one');
const ctx_size = contextSize.default(4096);
// llama.cpp's users write -1 for all.
const gpu_layers = z.int().min(-1).optional();
const vram_budget_mb = z.number().nonnegative().optional().describe('Default: free VRAM');

const textParts = z.array(z.object({ type: z.literal('text'), text: z.string() }));
const message = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant']),
  content: z.union([z.string(), textParts]),
});

const sizes = { model, ctx_size, gpu_layers, vram_budget_mb };
const starting = {
  model,
  ctx_size,
  gpu_layers,
  extra_args: extraArguments.optional().describe('Tuning flags, such as --cpu-moe'),
};
const chatting = {
  messages: z.array(message).min(1),
  max_tokens: count.default(1024),
  temperature: samplingParameters.temperature,
  // Empty means the loaded one.
  model: z.string().trim().describe(model.description!).optional(),
};

export const runtimeTools = {
  ping: runtimeTool({
    description: 'Check that Homeswarm answers.',
    readOnly: true,
    input: {},
    run: () => ({ message: 'pong', version: VERSION }),
  }),
  runtime_info: runtimeTool({
    description: 'Where the models folder and llama-server are, and the time limits.',
    readOnly: true,
    input: {},
    run: runtimeInfo,
  }),
  list_models: runtimeTool({
    description: 'The GGUF models on this machine.',
    readOnly: true,
    input: { offset: z.int().min(0).default(0) },
    run: pageOfModels,
  }),
  estimate_vram: runtimeTool({
    description: 'VRAM that a model needs (weights, KV cache, overhead), whether it fits, and what to change.',
    readOnly: true,
    input: sizes,
    run: async (input, call) => {
      const figures = await estimate(input, call);
      return { ...figures, fit: undefined, contexts: undefined, advice: adviceIn(figures) };
    },
  }),
  suggest_gpu_layers: runtimeTool({
    description: 'The most layers that fit in a VRAM budget.',
    readOnly: true,
    input: { model, ctx_size, vram_budget_mb },
    run: async (input, call) => {
      const whole = await estimate(input, call);
      const { model, total_layers, vram_budget_mb, suggested_gpu_layers: gpu_layers } = whole;
      const { total_mb, kept_in_ram_mb } = await estimate({ ...input, gpu_layers }, call);
      const estimated_mb = Math.round(total_mb - kept_in_ram_mb);
      return {
        model,
        gpu_layers,
        total_layers,
        full_offload: whole.fits,
        estimated_mb,
        vram_budget_mb,
        advice: adviceIn(whole),
      };
    },
  }),
  start_server: runtimeTool({
    description: 'Load a model in llama-server and wait until it is ready. By default, with the layers that fit.',
    input: starting,
    run: startServer,
  }),
  stop_server: runtimeTool({
    description: 'Unload models and free their memory, once their requests have ended.',
    input: { model: model.optional() },
    run: async ({ model }, call) => {
      const [server] = await stopModels({ model }, call);
      return { stopped: server !== undefined, pid: server?.pid };
    },
  }),
  server_status: runtimeTool({
    description: 'The loaded model, its health and its idle timer.',
    readOnly: true,
    input: {},
    run: async (_, call) => {
      const { servers, loading, failures } = serversOf(call);
      const [server, ...others] = servers;
      const rest = { loading: loading.at(0), last_error: failures.at(-1) };
      if (!server) return { running: false, healthy: false, ...rest };
      const { model, pid, port, uptimeSeconds, idleSeconds, idleTimeoutSeconds, notes } = server;
      return {
        ...{ running: true, healthy: await isHealthy(server), model, pid, port },
        ...{ uptime_seconds: uptimeSeconds, idle_seconds: idleSeconds, idle_timeout: idleTimeoutSeconds },
        ...{ notes: unlessEmpty(notes), also_loaded: unlessEmpty(others.map((other) => other.model)), ...rest },
      };
    },
  }),
  chat: runtimeTool({
    description: 'Send messages to the loaded model, or to model, which is loaded on demand. Thinking is removed.',
    input: chatting,
    run: chat,
  }),
};

const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
const secondsSince = (start: number): number => Math.round((performance.now() - start) / 10) / 100;
const adviceIn = ({ fit }: Estimate): string => [fit.summary, ...fit.advice].join(' ');
const layersFrom = (given?: number): number | undefined => (given === -1 ? Number.MAX_SAFE_INTEGER : given);

const isHealthy = ({ url }: RunningServer): Promise<boolean> =>
  requestJson({ url }, '/health', AbortSignal.timeout(HEALTH_TIMEOUT_MS)).then(Boolean, () => false);

const estimate = (input: z.output<Strict<typeof sizes>>, call: ModelsDeps & ToolCall): Promise<Estimate> =>
  estimateModel(
    {
      model: input.model,
      context: input.ctx_size,
      gpuLayers: layersFrom(input.gpu_layers),
      vramMib: input.vram_budget_mb,
    },
    call,
  );

async function runtimeInfo(
  _: object,
  { home, policy, provisioning, library, supervisor }: ModelsDeps & ToolCall,
): Promise<object> {
  const { modelsFolder = library.ownFolder, start = {} } = policy;
  let problem: string | undefined;
  const program = await programFor(provisioning, start).catch((error: unknown) => void (problem = messageOf(error)));
  return {
    models_root: modelsFolder,
    models_root_exists: existsSync(modelsFolder),
    llama_dir: program ? dirname(program.path) : (start.programPath ?? null),
    llama_server_path: program?.path ?? null,
    llama_server_exists: program !== undefined,
    problem,
    port: start.port ?? start.preferredPort ?? null,
    chat_timeout: policy.chatSeconds ?? null,
    start_timeout: start.startSeconds ?? START_SECONDS,
    idle_timeout: start.idleSeconds ?? supervisor.defaultIdleSeconds,
    state_file: start.stateFile ?? join(home, 'llama-servers.json'),
    log_dir: start.logFolder ?? join(home, 'logs'),
  };
}

async function pageOfModels({ offset }: { offset: number }, call: ModelsDeps & ToolCall): Promise<object> {
  const { modelsFolder: modelsRoot, wholeResults } = call.policy;
  if (modelsRoot && !existsSync(modelsRoot)) {
    throw new HomeswarmError(
      'not_found',
      `There is no folder ${modelsRoot}. Correct LLM_MCP_MODELS_ROOT, or leave it out.`,
    );
  }
  const { models, skipped } = await listModels({ refresh: true }, call);
  // A page holds as much as a result may, so that it stays whole JSON.
  let room = wholeResults ? Infinity : RESULT_ROOM - 200;
  const page = [...models.map(modelFields), ...skipped]
    .slice(offset)
    .filter((entry) => (room -= JSON.stringify(entry).length + 1) > 0);
  const next = offset + page.length;
  return {
    count: models.length,
    models: page.filter((entry) => !('error' in entry)),
    skipped: page.filter((entry) => 'error' in entry),
    next_offset: next < models.length + skipped.length ? next : undefined,
  };
}

function modelFields({ name, path, architecture, quantization, layers, multimodal, ...model }: LibraryModel): object {
  const sizes = { context_length: model.trainedContext, size_mb: Math.round((10 * model.sizeBytes) / MIB) / 10 };
  return { name, path, architecture, quantization, layers, ...sizes, multimodal, fit: model.fit.verdict };
}

async function startServer(input: z.output<Strict<typeof starting>>, call: ModelsDeps & ToolCall): Promise<object> {
  const start = performance.now();
  const { model, ctx_size: context, extra_args: extraArgs = [] } = input;
  const patience = call.patienceLeft();
  const outOfPatience =
    patience === undefined ? [] : [AbortSignal.timeout(Math.ceil(1000 * Math.max(patience, LEAST_START_WAIT_SECONDS)))];
  try {
    const server = await startModel(
      { model, context, slots: 1, gpuLayers: layersFrom(input.gpu_layers), extraArgs },
      { ...call, signal: AbortSignal.any([call.signal, ...outOfPatience]) },
    );
    const { pid, port, url, plan, logFile, alreadyRunning, notes } = server;
    return {
      ...{ model: server.model, pid, port, base_url: `${url}/v1`, ctx_size: plan.context, gpu_layers: plan.gpuLayers },
      ...{ cpu_moe_layers: plan.expertLayersInRam || undefined, log_file: logFile, already_running: alreadyRunning },
      ...{ elapsed_seconds: secondsSince(start), notes: unlessEmpty(notes) },
    };
  } catch (error) {
    if (error !== outOfPatience[0]?.reason) throw error;
    return {
      model,
      ready: false,
      note: 'It is still loading. server_status says when it runs, and chat waits for it.',
    };
  }
}

async function chat(input: z.output<Strict<typeof chatting>>, call: ModelsDeps & ToolCall): Promise<object> {
  const start = performance.now();
  const { caller, tasks, backends, policy } = call;
  const { servers, loading } = serversOf(call);
  const model = input.model
    ? (await estimateModel({ model: input.model }, call)).model
    : (loading[0] ?? servers[0]?.model);
  if (!model) throw new HomeswarmError('unavailable', 'No model is loaded. Call start_server first, or give model.');

  const messages = input.messages.map(({ role, content }): Message => ({
    role: role === 'developer' ? 'system' : role,
    content: typeof content === 'string' ? content : content.map(({ text }) => text).join('\n'),
  }));
  const { id } = await tasks.start(caller, async () => {
    const { name: backend } = await backends.choose({ name: `${LOCAL_HOST}/${model}` });
    const request = { messages, backend, maxTokens: input.max_tokens, temperature: input.temperature };
    return { kind: 'prompt', title: messages.at(-1)!.content, backend, input: { request, notes: [] } };
  });
  const timeout = policy.chatSeconds;
  const task = await follow(call, id, timeout ?? call.patienceLeft(), true);
  if (!isFinished(task)) {
    if (timeout === undefined)
      return { task_id: id, status: task.status, note: 'Not finished. Call wait_task with this task_id.' };
    await tasks.cancel(id);
    throw new HomeswarmError(
      'unavailable',
      `${model} did not finish within ${timeout} s. Ask for less, or raise LLM_MCP_CHAT_TIMEOUT.`,
    );
  }

  const { result, partial, error, promptTokens, completionTokens } = task;
  const usage = {
    prompt_tokens: promptTokens,
    completion_tokens: completionTokens,
    total_tokens: promptTokens + completionTokens,
  };
  const answer = (whole: string, finish_reason: string): object => {
    const { text: content, note } = call.shorten(
      whole,
      Math.floor((RESULT_ROOM - 800) * (whole.length / JSON.stringify(whole).length)),
    );
    return { content, model, finish_reason, usage, elapsed_seconds: secondsSince(start), note };
  };
  if (result !== undefined) return answer(result, 'stop');
  const message = (error && forAssistant(error)) ?? 'The call was cancelled.';
  if (!partial || error?.reason !== 'cut_off') throw new HomeswarmError(error?.code ?? 'cancelled', message);
  return { ...answer(partial, 'length'), ok: false, error: message, code: error.code };
}
