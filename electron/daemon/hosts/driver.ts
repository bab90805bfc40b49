import { HomeswarmError, type ErrorDetails } from '../../contract/errors.ts';
import type { HostKind, ModelInfo } from '../../contract/host.ts';
import type { Usage } from '../../contract/task.ts';

export type JsonSchema = Record<string, unknown>;

export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonSchema;
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text, as the model wrote it. */
  arguments: string;
}

export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string;
  /** How many of its first characters are a text that other prompts may start with too, such as a file. */
  sharedLength?: number;
  /** This message and those before it are Homeswarm's own, and the same in every job. */
  endsLesson?: boolean;
  /** `data:` URLs, for a model that can see. */
  images?: string[];
  toolCalls?: ToolCall[];
  /** The call that a `tool` message answers. */
  toolCallId?: string;
}

export interface ChatRequest {
  model: ModelInfo;
  messages: Message[];
  maxTokens: number;
  temperature?: number;
  topP?: number;
  schema?: JsonSchema;
  tools?: ToolSpec[];
  /** Further fields of OpenAI's request, such as `stop` and `tool_choice`, from a caller that speaks that API. */
  passed?: Record<string, unknown>;
}

/** Only a caller of /v1 can ask for it. It would spend the reply's budget on work that is delegated for being simple. */
export const wantsReasoning = ({ passed }: ChatRequest): boolean => (passed?.reasoning_effort ?? 'none') !== 'none';

export interface EmbedRequest {
  model: ModelInfo;
  input: string[];
  dimensions?: number;
}

export interface Embeddings {
  /** In the order of the input. */
  vectors: number[][];
  promptTokens?: number;
}

/** A piece of the tool call at `index`. Only the first piece has the id and the name. */
export interface ToolCallPiece extends Partial<ToolCall> {
  index: number;
}

export interface ChatListener {
  signal: AbortSignal;
  /** Gets each piece of the answer, and an empty string for any other sign of life. */
  onText(text: string): void;
  onReasoning?(text: string): void;
  onToolCall?(piece: ToolCallPiece): void;
  /** What the host is doing before it can answer, such as loading the model. */
  onProgress?(message: string): void;
}

export interface Reply {
  text: string;
  /** The server set reasoning apart from the text. */
  reasoned: boolean;
  toolCalls: ToolCall[];
  /** Why the model stopped. Absent when the stream ended without saying. */
  finish?: string;
  usage?: Usage;
}

/** One way of talking to a kind of server. */
export interface Driver {
  kind: HostKind;
  /** The server refuses a prompt that does not fit. Others may cut it and say nothing. */
  refusesLongPrompts: boolean;
  /** Also the test of whether the host is up. It never loads or wakes a model. */
  listModels(signal: AbortSignal): Promise<ModelInfo[]>;
  /** Always streams, because only then does hanging up free the slot at once. Throws a `Fault`. */
  chat(request: ChatRequest, listener: ChatListener): Promise<Reply>;
  embed?(request: EmbedRequest, signal: AbortSignal): Promise<Embeddings>;
  /** The exact size of a text, where the server can tell. */
  countTokens?(model: ModelInfo, text: string, signal: AbortSignal): Promise<number | undefined>;
  /** Whether one more call may start beside those running, by model name. By default a host has `slots` in all. */
  canStart?(model: ModelInfo, running: readonly string[]): boolean;
  load?(model: ModelInfo): Promise<void>;
  /** Starts to load a model that work is on its way to, unless that could unload another. */
  warmUp?(model: ModelInfo): void;
  unload?(model: ModelInfo): Promise<void>;
}

export interface Endpoint {
  /** Without `/v1` or a trailing slash. */
  url: string;
  apiKey?: string;
  /** Of a paired Homeswarm's certificate. */
  fingerprint?: string;
  /** What the user says that the host has, where the server cannot. */
  slots?: number;
  context?: number;
}

export type FaultKind =
  | 'unreachable' // nothing listens there
  | 'interrupted' // we ended the call, because its host is no longer usable
  | 'busy' // try again later
  | 'broken' // the server or the stream failed
  | 'pool_full' // slots share one cache, and together they overflowed it
  | 'rejected'; // the request itself is at fault, so sending it again cannot help

export class Fault extends HomeswarmError {
  constructor(
    readonly kind: FaultKind,
    message: string,
    readonly retryAfterMs?: number,
    details?: ErrorDetails,
  ) {
    super(kind === 'rejected' || kind === 'broken' ? 'failed' : 'unavailable', message, details);
  }
}

/** The server could not parse a call that its model wrote. The server is sound, and the same request would fail again. */
export class UnreadableCall extends Fault {
  constructor(message: string) {
    super('rejected', message);
  }
}

/** The model's chat template does not take these messages. */
export class TemplateRefusal extends Fault {
  constructor(message: string) {
    super('rejected', message);
  }
}

/** Stands for a call of which not even the tool's name could be read. */
export const UNREADABLE_CALL = { name: 'unreadable_call', arguments: '{}' };

/** The server refused a prompt for its length. It may have said how long the prompt and its context are. */
export class Overflow extends Error {
  constructor(
    readonly sizes: { promptTokens?: number; context?: number } = {},
    /** It counted `max_tokens` in, so the prompt alone may fit. */
    readonly withReply = false,
  ) {
    super('The prompt is longer than the context.');
  }
}
