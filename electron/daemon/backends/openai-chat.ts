import type { IncomingMessage } from 'node:http';
import { json as readJson, text as readText } from 'node:stream/consumers';
import { createParser } from 'eventsource-parser';
import type { OpenAI } from 'openai';
import type { ChatCompletionCreateParamsStreaming, ChatCompletionMessageParam } from 'openai/resources';
import { parseJson } from '../../contract/json.ts';
import {
  Fault,
  Overflow,
  wantsReasoning,
  type ChatListener,
  type ChatRequest,
  type Embeddings,
  type EmbedRequest,
  type Endpoint,
  type Message,
  type Reply,
} from './driver.ts';
import { toFault } from './faults.ts';
import { sendTo } from './transport.ts';

export const WITHOUT_REASONING = { chat_template_kwargs: { enable_thinking: false } };

/** Chat completions and embeddings, as llama-server and every OpenAI-style host speak them. */
export class OpenAiChat {
  /** `withoutReasoning` holds the fields that tell this kind of server not to reason. */
  constructor(
    private readonly endpoint: Endpoint,
    private readonly basePath: string,
    private readonly withoutReasoning: object = {},
  ) {}

  chat(request: ChatRequest, listener: ChatListener): Promise<Reply> {
    const body = { ...(!wantsReasoning(request) && this.withoutReasoning), ...bodyOf(request), ...request.passed };
    return this.#stream(body, listener).catch((error: unknown) => {
      // OpenAI's reasoning models take the limit under another name, and no temperature.
      if (error instanceof Fault && /Use .max_completion_tokens. instead/.test(error.message)) {
        const renamed = { max_tokens: undefined, max_completion_tokens: request.maxTokens, temperature: undefined };
        return this.#stream({ ...body, ...renamed }, listener);
      }
      if (!(error instanceof Overflow && error.withReply)) throw error;
      // Without a limit vLLM allows what the prompt leaves, which it has just shown to be less than we asked for.
      return this.#stream({ ...body, max_tokens: undefined }, listener);
    });
  }

  async embed({ model, input, dimensions }: EmbedRequest, signal: AbortSignal): Promise<Embeddings> {
    const body = { model: model.name, input, dimensions, encoding_format: 'float' };
    return this.#post('/embeddings', body, signal, async (response) => {
      const { data, usage } = (await readJson(response)) as OpenAI.CreateEmbeddingResponse;
      const vectors = data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding);
      return { vectors, promptTokens: usage?.prompt_tokens };
    });
  }

  #stream(body: object, listener: ChatListener): Promise<Reply> {
    return this.#post('/chat/completions', body, listener.signal, async (response) => {
      const reply: Reply = { text: '', reasoned: false, toolCalls: [] };
      let events = 0;
      const parser = createParser({
        onEvent({ data }) {
          if (data.startsWith('[DONE]')) return;
          const chunk = JSON.parse(data) as Partial<OpenAI.ChatCompletionChunk> & { error?: unknown };
          if (chunk.error) throw serverError(data);
          events++;
          absorb(reply, chunk, listener);
        },
      });
      for await (const text of response.setEncoding('utf8')) parser.feed(text as string);
      // Some servers leave the last event open.
      parser.feed('\n\n');
      if (events > 0) return { ...reply, toolCalls: reply.toolCalls.filter(Boolean) };
      const address = `${this.endpoint.url}${this.basePath}`;
      throw new Fault(
        'broken',
        `${address} answered with no stream. Check that it is an OpenAI-style server's address.`,
      );
    });
  }

  async #post<Result>(
    path: string,
    body: object,
    signal: AbortSignal,
    read: (response: IncomingMessage) => Promise<Result>,
  ): Promise<Result> {
    try {
      const response = await sendTo(this.endpoint, this.basePath + path, signal, body);
      if (response.statusCode !== 200) throw serverError(await readText(response), response);
      return await read(response);
    } catch (error) {
      signal.throwIfAborted();
      throw toFault(error, this.endpoint);
    }
  }
}

/** An error's fields are under `error`, except from older vLLM and GPUStack's own checks. A proxy sends plain text. */
function serverError(text: string, response?: IncomingMessage): Error {
  const body = parseJson(text) as { error?: { message?: unknown }; message?: unknown } | undefined;
  const error = body?.error ?? body;
  const status = response?.statusCode;
  const message = [status, typeof error?.message === 'string' ? error.message : text].filter(Boolean).join(' ');
  return Object.assign(new Error(message), { status, error, retryAfter: response?.headers['retry-after'] });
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
function absorb(reply: Reply, { choices, usage }: Partial<OpenAI.ChatCompletionChunk>, listener: ChatListener): void {
  if (usage) reply.usage = { promptTokens: usage.prompt_tokens ?? 0, completionTokens: usage.completion_tokens ?? 0 };
  const choice = choices?.[0];
  const delta: OpenAI.ChatCompletionChunk.Choice.Delta & { reasoning?: string; reasoning_content?: string } =
    choice?.delta ?? {};
  reply.finish = choice?.finish_reason ?? reply.finish;
  const reasoning = delta.reasoning_content || delta.reasoning;
  reply.reasoned ||= Boolean(reasoning);
  if (reasoning) listener.onReasoning?.(reasoning);
  for (const { index = 0, id, function: part } of delta.tool_calls ?? []) {
    const isNew = !reply.toolCalls[index];
    const call = (reply.toolCalls[index] ??= { id: id ?? `call_${index}`, name: '', arguments: '' });
    call.name += part?.name ?? '';
    const more = typeof part?.arguments === 'object' ? JSON.stringify(part.arguments) : (part?.arguments ?? '');
    call.arguments += more;
    listener.onToolCall?.({ index, id: isNew ? call.id : undefined, name: part?.name || undefined, arguments: more });
  }
  const text = delta.content ?? '';
  reply.text += text;
  listener.onText(text);
}
