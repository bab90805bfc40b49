import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { validate } from '../../../contract/validate.ts';
import type { JsonSchema, Message, ToolSpec } from '../../hosts/driver.ts';
import { passedFields } from '../../inference/passed-fields.ts';
import type { RelayedChat, RelayedEmbedding } from '../../inference/relay.ts';

/** The model name that leaves the choice to the scheduler. */
export const ANY_MODEL = 'auto';

/** @limit Texts in one request for embeddings */
const MOST_INPUTS = 2048;

const jsonSchema = z.record(z.string(), z.unknown());
const modelName = z.string().max(1100).nullish();

const part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({
    type: z.literal('image_url'),
    // A host would fetch any other address itself, from inside its own network.
    image_url: z.object({
      url: z.string().startsWith('data:image/', 'must be a data:image/ URL, since no address is fetched'),
    }),
  }),
]);

const message = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content: z.preprocess(
    (given) => (typeof given === 'string' ? [{ type: 'text', text: given }] : (given ?? [])),
    z.array(part),
  ),
  tool_calls: z
    .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
    .nullish(),
  tool_call_id: z.string().nullish(),
});

const tool = z.object({
  type: z.literal('function'),
  function: z.object({ name: z.string(), description: z.string().nullish(), parameters: jsonSchema.nullish() }),
});

// They concern OpenAI's own accounts and storage, and change no reply.
const IGNORED_FIELDS = ['user', 'store', 'metadata', 'service_tier', 'safety_identifier', 'prompt_cache_key'];

export const chatSchema = z.strictObject({
  model: modelName,
  messages: z.array(message).min(1).max(10_000),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  max_tokens: z.int().positive().nullish(),
  max_completion_tokens: z.int().positive().nullish(),
  temperature: z.number().min(0).max(2).nullish(),
  top_p: z.number().min(0).max(1).nullish(),
  response_format: z
    .discriminatedUnion('type', [
      z.object({ type: z.enum(['text', 'json_object']) }),
      z.object({ type: z.literal('json_schema'), json_schema: z.object({ schema: jsonSchema }) }),
    ])
    .nullish(),
  tools: z.array(tool).max(512).nullish(),
  tool_choice: z
    .union([z.enum(['none', 'auto', 'required']), z.object({ function: z.object({ name: z.string() }) })])
    .nullish(),
  n: z.literal(1, 'must be 1. Send a request for each reply').nullish(),
  logprobs: z.literal(false, 'is not supported').nullish(),
  ...passedFields,
  ...Object.fromEntries(IGNORED_FIELDS.map((name) => [name, z.unknown().optional()])),
});

const embeddingSchema = z.strictObject({
  model: z.string().min(1).max(1100),
  input: z.preprocess(
    (given) => (typeof given === 'string' ? [given] : given),
    z.array(z.string('must be text, not tokens').min(1)).min(1).max(MOST_INPUTS),
  ),
  dimensions: z.int().positive().nullish(),
  encoding_format: z.enum(['float', 'base64']).nullish(),
  user: z.unknown().optional(),
});

type ChatBody = z.output<typeof chatSchema>;

export function readChat(json: unknown): { chat: RelayedChat; stream: boolean; wantsUsage: boolean } {
  const body = validate(chatSchema, json, '/v1/chat/completions');
  const { tools, toolChoice } = toolsOf(body);
  const passed = Object.keys(passedFields).map((name) => [name, body[name as keyof ChatBody] ?? undefined] as const);
  const chat = {
    backend: body.model && body.model !== ANY_MODEL ? body.model : undefined,
    messages: body.messages.map(messageOf),
    maxTokens: body.max_completion_tokens ?? body.max_tokens ?? undefined,
    temperature: body.temperature ?? undefined,
    topP: body.top_p ?? undefined,
    schema: schemaOf(body),
    tools,
    passed: { ...Object.fromEntries(passed), tool_choice: toolChoice },
  };
  return { chat, stream: body.stream ?? false, wantsUsage: body.stream_options?.include_usage ?? false };
}

export function readEmbedding(json: unknown): { embedding: RelayedEmbedding; asBase64: boolean } {
  const { model, input, dimensions, encoding_format } = validate(embeddingSchema, json, '/v1/embeddings');
  return {
    embedding: { backend: model, input, dimensions: dimensions ?? undefined },
    asBase64: encoding_format === 'base64',
  };
}

function messageOf({ role, content, tool_calls, tool_call_id }: z.output<typeof message>): Message {
  const images = content.flatMap((piece) => (piece.type === 'image_url' ? piece.image_url.url : []));
  return {
    role: role === 'developer' ? 'system' : role,
    content: content.flatMap((piece) => (piece.type === 'text' ? piece.text : [])).join('\n'),
    images: images.length > 0 ? images : undefined,
    toolCalls: tool_calls?.length ? tool_calls.map(({ id, function: call }) => ({ id, ...call })) : undefined,
    toolCallId: tool_call_id ?? undefined,
  };
}

function schemaOf({ response_format: format }: ChatBody): JsonSchema | undefined {
  if (format?.type === 'json_schema') return format.json_schema.schema;
  return format?.type === 'json_object' ? { type: 'object' } : undefined;
}

/** llama-server cannot be told which tool to call, so a named tool becomes the only one, and required. */
function toolsOf({ tools: given, tool_choice: choice }: ChatBody): { tools?: ToolSpec[]; toolChoice?: string } {
  const tools = (given ?? []).map(({ function: { name, description, parameters } }) => ({
    name,
    description: description ?? '',
    parameters: parameters ?? { type: 'object', properties: {} },
  }));
  if (!choice || typeof choice === 'string') return tools.length > 0 ? { tools, toolChoice: choice ?? undefined } : {};
  const named = tools.filter(({ name }) => name === choice.function.name);
  if (named.length > 0) return { tools: named, toolChoice: 'required' };
  throw new HomeswarmError(
    'invalid',
    `tool_choice names "${choice.function.name}", which is not in tools. Add it there.`,
  );
}
