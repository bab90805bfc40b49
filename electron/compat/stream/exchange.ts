import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { InputOf, Run } from '../../api/commands.ts';
import { HomeswarmError, messageOf } from '../../contract/errors.ts';
import { samplingParameters } from '../../contract/parameters.ts';
import { isRecord } from '../../contract/record.ts';
import { CANCELLED, PROCESSING, type SentEvent, type StreamEvent } from '../../contract/stream.ts';
import { formatCount } from '../../contract/text.ts';
import { validate } from '../../contract/validate.ts';
import { printable } from '../../platform/terminal/output.ts';
import type { StreamSettings } from './settings.ts';
import { conversationId } from './setup.ts';

/**
 * Room for the longest prompt with every character escaped.
 * @limit {bytes} A frame or a request body. Past it: close code 1009, or status 413
 */
export const MAX_MESSAGE_BYTES = 8 * 2 ** 20;

/** @limit {characters} A prompt */
const MAX_PROMPT_CHARACTERS = 1_000_000;
const ABANDONED = new HomeswarmError('cancelled', 'The answer was cancelled.');
const TIMED_OUT = new HomeswarmError('unavailable', 'The answer took too long.');

const messageId = z.union([z.string().max(200), z.number()]);
const requestSchema = z.object({
  /** The text, and the only field that is required. */
  prompt: z.string().max(MAX_PROMPT_CHARACTERS, `may be ${formatCount(MAX_PROMPT_CHARACTERS)} characters at most`),
  /** `agent`, the default, offers tools. `simple` is the model alone. */
  mode: z.unknown().optional(),
  /** Comes back on each event of the answer. Without it, one is made. */
  message_id: messageId.optional(),
  /** Continues that conversation in place of this connection's own. */
  conversation_id: conversationId.optional(),
  /** Another model of the same server, or without `OLLAMA_BASE_URL` another backend. Never a cloud model. */
  model: z.string().max(300).optional(),
  ...samplingParameters,
});

type Request = z.output<typeof requestSchema>;

/** One prompt of a client. However it ends, the last thing that it sends is its one `done`. */
export class Exchange {
  readonly id: string | number;
  readonly #request?: Request;
  readonly #controller = new AbortController();
  /** Why it will not be answered. */
  refusal?: string;

  /** `given` is undefined when the client's text was not JSON. */
  constructor(given: unknown, refusal?: string) {
    const fields = Object.fromEntries(
      Object.entries(isRecord(given) ? given : {}).filter(([, value]) => value !== null),
    );
    this.id = messageId.safeParse(fields.message_id).data ?? randomUUID();
    this.refusal = refusal ?? whatIsMissing(given, fields.prompt);
    try {
      if (!this.refusal) this.#request = validate(requestSchema, fields, 'the prompt');
    } catch (error) {
      this.refusal = messageOf(error);
    }
  }

  cancel(): void {
    this.#controller.abort(ABANDONED);
  }

  /** Never rejects. `conversation` is used unless the prompt names its own. */
  async answer(
    run: Run,
    settings: StreamSettings,
    conversation: string,
    send: (event: SentEvent) => void,
  ): Promise<void> {
    const request = this.#request;
    const ids = { message_id: this.id, conversation_id: request?.conversation_id ?? conversation };
    const { signal } = this.#controller;
    const emit = (event: StreamEvent): void => send({ ...event, ...ids });
    const fail = (message: string, ending = 'Response completed with errors'): void => {
      emit({ type: 'error', data: message });
      emit({ type: 'done', data: ending });
    };
    if (!request) return fail(this.refusal!);

    const timer = setTimeout(() => this.#controller.abort(TIMED_OUT), settings.maxSeconds * 1000);
    try {
      signal.throwIfAborted();
      const onUpdate = (event: StreamEvent): unknown => signal.aborted || emit(event);
      const input = inputOf(request, settings, ids.conversation_id);
      if (input.useTools) emit({ type: 'system', data: PROCESSING });
      const { failure } = await run('stream.answer', input, { onUpdate, signal });
      signal.throwIfAborted();
      if (failure) fail(failure);
      else emit({ type: 'done', data: 'Response completed' });
    } catch (error) {
      if (error === ABANDONED) return emit({ type: 'done', data: CANCELLED });
      if (error === TIMED_OUT) return fail(`The answer was stopped after ${settings.maxSeconds} s. Ask for less.`);
      // The cause can name internal addresses, so only the operator reads it.
      console.error(printable(`Message ${this.id} failed. ${messageOf(error)}`));
      fail("Server error: the model could not answer. The server's output says why.", 'Error occurred');
    } finally {
      clearTimeout(timer);
    }
  }
}

function whatIsMissing(given: unknown, prompt: unknown): string | undefined {
  if (given === undefined) return 'Invalid JSON format';
  return prompt === undefined || (typeof prompt === 'string' && !prompt.trim()) ? 'No prompt provided' : undefined;
}

function inputOf(
  request: Request,
  { setup, maxTokens }: StreamSettings,
  conversation: string,
): InputOf<'stream.answer'> {
  const { prompt, mode, model, temperature, top_p: topP, max_tokens: asked = maxTokens } = request;
  const sampling = { temperature, topP: topP || undefined, maxTokens: Math.min(asked, maxTokens) };
  return { setup, conversation, prompt, model, useTools: mode !== 'simple', ...sampling };
}
