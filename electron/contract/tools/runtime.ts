import * as z from 'zod';
import { fromJsonParameter, stringsParameter } from '../sprawl.ts';
import { count, samplingParameters, tool } from './tool.ts';

/** The settings that `homeswarm as local-llm-mcp` sends with each call. Paths are absolute. */
export type RuntimeDropIn = Partial<
  Record<
    | 'modelsRoot'
    | 'llamaFolder'
    | 'port'
    | 'preferredPort'
    | 'chatSeconds'
    | 'startSeconds'
    | 'idleSeconds'
    | 'stateFile'
    | 'logFolder',
    string
  >
>;

const model = z.string().describe('A name from list_models, or a unique part of one');
const ctx_size = z.int().min(256).default(4096);
// llama.cpp's users write -1 for all.
const gpu_layers = z.int().min(-1).optional();
const vram_budget_mb = z.number().nonnegative().optional().describe('Default: free VRAM');

const textParts = z.array(z.object({ type: z.literal('text'), text: z.string() }));
const message = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant']),
  content: z.union([z.string(), textParts]),
});

export const runtimeTools = {
  ping: tool('Check that Homeswarm answers.', {}, { readOnly: true }),
  runtime_info: tool('Where the models folder and llama-server are, and the time limits.', {}, { readOnly: true }),
  list_models: tool('The GGUF models on this machine.', { offset: z.int().min(0).default(0) }, { readOnly: true }),
  estimate_vram: tool(
    'VRAM that a model needs (weights, KV cache, overhead), whether it fits, and what to change.',
    { model, ctx_size, gpu_layers, vram_budget_mb },
    { readOnly: true },
  ),
  suggest_gpu_layers: tool(
    'The most layers that fit in a VRAM budget.',
    { model, ctx_size, vram_budget_mb },
    { readOnly: true },
  ),
  start_server: tool('Load a model in llama-server and wait until it is ready. By default, with the layers that fit.', {
    model,
    ctx_size,
    gpu_layers,
    extra_args: stringsParameter.describe('Tuning flags, such as --cpu-moe'),
  }),
  stop_server: tool('Unload models and free their memory, once their requests have ended.', {
    model: model.optional(),
  }),
  server_status: tool('The loaded model, its health and its idle timer.', {}, { readOnly: true }),
  chat: tool('Send messages to the loaded model, or to model, which is loaded on demand. Thinking is removed.', {
    messages: z.preprocess(fromJsonParameter, z.array(message).min(1)),
    max_tokens: count.default(1024),
    temperature: samplingParameters.temperature,
    model: model.optional(),
  }),
};
