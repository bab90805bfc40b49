import type { APIError, OpenAI } from 'openai';
import type { ChatCompletionCreateParamsStreaming, ChatCompletionMessageParam } from 'openai/resources';
import {
  Fault,
  Overflow,
  TemplateRefusal,
  wantsReasoning,
  type ChatListener,
  type ChatRequest,
  type Embeddings,
  type EmbedRequest,
  type Endpoint,
  type Message,
  type Reply,
  type ToolCall,
  type ToolCallPiece,
} from '../driver.ts';
import { toFault } from '../faults.ts';
import { inStrictTurns } from '../strict-turns.ts';
import { patientStreamingFetch } from '../transport.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const WITHOUT_REASONING = { chat_template_kwargs: { enable_thinking: false } };

/** Chat completions and embeddings, as llama-server and every OpenAI-style host speak them. */
export class OpenAiChat {
  #client?: Promise<OpenAI>;

  /** `withoutReasoning` holds the fields that tell this kind of server not to reason. */
  constructor(
    protected readonly endpoint: Endpoint,
    protected readonly basePath: string,
    private readonly withoutReasoning: object = {},
  ) {}

  protected bodyFor(request: ChatRequest): ChatCompletionCreateParamsStreaming {
    return { ...(!wantsReasoning(request) && this.withoutReasoning), ...bodyOf(request), ...request.passed };
  }

  chat(request: ChatRequest, listener: ChatListener): Promise<Reply> {
    const body = this.bodyFor(request);
    return this.#stream(body, listener).catch((error: unknown) => {
      // OpenAI's reasoning models take the limit under another name, and no temperature.
      if (error instanceof Fault && /Use .max_completion_tokens. instead/.test(error.message)) {
        const renamed = { max_tokens: undefined, max_completion_tokens: request.maxTokens, temperature: undefined };
        return this.#stream({ ...body, ...renamed }, listener);
      }
      if (error instanceof TemplateRefusal) {
        const messages = inStrictTurns(request.messages).map(messageParameter);
        if (JSON.stringify(messages) !== JSON.stringify(body.messages))
          return this.#stream({ ...body, messages }, listener);
      }
      if (!(error instanceof Overflow && error.withReply)) throw error;
      // Without a limit vLLM allows what the prompt leaves, which it has just shown to be less than we asked for.
      return this.#stream({ ...body, max_tokens: undefined }, listener);
    });
  }

  async #stream(body: ChatCompletionCreateParamsStreaming, listener: ChatListener): Promise<Reply> {
    const client = await (this.#client ??= openAiClient(this.endpoint, this.basePath));
    const reply: Reply = { text: '', reasoned: false, toolCalls: [] };
    const places = new Map<number, number>();
    let events = 0;
    try {
      for await (const chunk of await client.chat.completions.create(body, { signal: listener.signal })) {
        events++;
        absorb(reply, chunk, places, listener);
      }
    } catch (error) {
      listener.signal.throwIfAborted();
      throw toFault(error, this.endpoint);
    }
    // The client ends an aborted stream as though it were complete.
    listener.signal.throwIfAborted();
    if (events > 0) return reply;
    const address = `${this.endpoint.url}${this.basePath}`;
    throw new Fault('broken', `${address} answered with no stream. Check that it is an OpenAI-style server's address.`);
  }

  async embed({ model, input, dimensions }: EmbedRequest, signal: AbortSignal): Promise<Embeddings> {
    const client = await (this.#client ??= openAiClient(this.endpoint, this.basePath));
    try {
      const body = { model: model.name, input, dimensions, encoding_format: 'float' as const };
      const { data, usage } = await client.embeddings.create(body, { signal });
      const vectors = data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding);
      return { vectors, promptTokens: usage?.prompt_tokens };
    } catch (error) {
      signal.throwIfAborted();
      throw toFault(error, this.endpoint);
    }
  }
}

export async function openAiClient(
  { url, apiKey }: Endpoint,
  basePath: string,
  fetch = patientStreamingFetch,
): Promise<OpenAI> {
  const { OpenAI } = await import('openai');
  class Client extends OpenAI {
    /** Older vLLM and GPUStack's own checks send the error bare, and the client would drop its message. */
    protected override makeStatusError(
      status: number,
      body: object | undefined,
      text: string | undefined,
      headers: Headers,
    ): APIError {
      return super.makeStatusError(status, body && 'error' in Object(body) ? body : { error: body }, text, headers);
    }
  }
  // Each of these is set so that nothing is taken from the OPENAI_* variables and sent to another host.
  return new Client({
    baseURL: url + basePath,
    apiKey: apiKey ?? 'none',
    organization: null,
    project: null,
    defaultHeaders: apiKey ? {} : { Authorization: null },
    fetch,
    maxRetries: 0,
    timeout: LONGEST_TIMER_MS,
    logLevel: 'off',
  });
}

function bodyOf(request: ChatRequest): ChatCompletionCreateParamsStreaming {
  const { model, messages, maxTokens, temperature, topP, schema, tools } = request;
  return {
    model: model.name,
    messages: messages.map(messageParameter),
    max_tokens: maxTokens,
    temperature,
    top_p: topP,
    response_format: schema && { type: 'json_schema', json_schema: { name: 'reply', schema } },
    tools: tools?.map((tool) => ({ type: 'function', function: tool })),
    stream: true,
    stream_options: { include_usage: true },
  };
}

function messageParameter({ role, content, images, toolCalls, toolCallId }: Message): ChatCompletionMessageParam {
  const pictures = images?.map((url) => ({ type: 'image_url', image_url: { url } }));
  return {
    role,
    content: pictures ? [...pictures, { type: 'text', text: content }] : content,
    tool_calls: toolCalls?.map(({ id, ...call }) => ({ id, type: 'function', function: call })),
    tool_call_id: toolCallId,
  } as ChatCompletionMessageParam;
}

/** Adds a chunk to the reply and tells the listener. Servers leave out fields that the types promise. */
function absorb(
  reply: Reply,
  { choices, usage }: Partial<OpenAI.ChatCompletionChunk>,
  places: Map<number, number>,
  listener: ChatListener,
): void {
  if (usage) reply.usage = { promptTokens: usage.prompt_tokens ?? 0, completionTokens: usage.completion_tokens ?? 0 };
  const choice = choices?.[0];
  const delta: OpenAI.ChatCompletionChunk.Choice.Delta & { reasoning?: string; reasoning_content?: string } =
    choice?.delta ?? {};
  // Some servers send an empty text for null.
  reply.finish = choice?.finish_reason || reply.finish;
  const reasoning = delta.reasoning_content || delta.reasoning;
  reply.reasoned ||= Boolean(reasoning);
  if (reasoning) listener.onReasoning?.(reasoning);
  for (const piece of delta.tool_calls ?? []) {
    // Apart, since `?.` would skip it when nobody listens.
    const added = addToolCallPiece(reply.toolCalls, places, piece);
    listener.onToolCall?.(added);
  }
  const text = delta.content ?? '';
  reply.text += text;
  listener.onText(text);
}

/** `places` maps the server's index to ours: some give all calls one index or none, and only a new id parts them. */
function addToolCallPiece(
  calls: ToolCall[],
  places: Map<number, number>,
  { index: given = 0, id, function: part }: OpenAI.ChatCompletionChunk.Choice.Delta.ToolCall,
): ToolCallPiece {
  const open = calls[places.get(given) ?? -1];
  const isNew = !open || Boolean(id && part?.name && open.name && id !== open.id);
  if (isNew) places.set(given, calls.length);
  const index = places.get(given)!;
  const call = (calls[index] ??= { id: id || `call_${index}`, name: '', arguments: '' });
  // Some repeat the name in every piece.
  const name = part?.name === call.name ? '' : (part?.name ?? '');
  const sent: unknown = part?.arguments ?? '';
  const more = typeof sent === 'string' ? sent : JSON.stringify(sent);
  call.name += name;
  call.arguments += more;
  return { index, id: isNew ? call.id : undefined, name: name || undefined, arguments: more };
}
