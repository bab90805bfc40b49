import { HomeswarmError } from '../../contract/errors.ts';
import { formatCount } from '../../contract/text.ts';
import type { Message } from '../hosts/driver.ts';
import type { Backend } from '../hosts/host.ts';
import { estimateTokens } from '../workspace/reading/tokens.ts';
import { CutCheck } from './cut-check.ts';

const TEMPLATE_TOKENS_PER_MESSAGE = 8;
const TOKENS_PER_IMAGE = 600;
const LEAST_REPLY_TOKENS = 64;
const COUNT_TIMEOUT_MS = 2000;
// The estimate has not been seen to overshoot by this much, so beyond it there is no need to ask the server.
const ESTIMATE_SLACK = 1.6;

export class TooLong extends HomeswarmError {
  constructor(
    readonly backend: Backend,
    readonly promptTokens?: number,
    exact = false,
  ) {
    const { name, model, host } = backend;
    const where = host.record.fingerprint ? ' on the machine that shares it' : '';
    const size = promptTokens ? `${exact ? '' : 'about '}${formatCount(promptTokens)} tokens` : 'too long';
    const context = model.contextAssumed
      ? `is assumed to hold ${formatCount(model.context)} (the user can say otherwise with \`homeswarm hosts add --context\`${where})`
      : `holds ${formatCount(model.context)}`;
    super(
      'too_large',
      `The input is ${size}, and ${name} ${context} with the reply. Nothing was cut. ask_files and compact_context ` +
        'take input of any size. Or pass less (path:10-80), or name a backend with more context.',
      {
        plain: {
          text: `This is too long for ${name}, which holds ${formatCount(model.context)} tokens. Give it less, or use a model with more context.`,
          mend: model.contextAssumed && !where ? 'edit_host' : 'open_models',
          subject: host.name,
        },
      },
    );
  }
}

export const estimatePrompt = (messages: Message[]): number =>
  messages.reduce(
    (total, { content, images = [], toolCalls = [] }) =>
      total +
      TEMPLATE_TOKENS_PER_MESSAGE +
      estimateTokens(content + toolCalls.map((call) => call.arguments).join('')) +
      images.length * TOKENS_PER_IMAGE,
    0,
  );

/** Knows how large text is for each backend, by comparing our estimates with what its server counts. */
export class Sizing {
  readonly cuts = new CutCheck();
  readonly #scales = new Map<string, number>();

  /** The likely token count of something that `estimateTokens` puts at `estimate`. */
  scaled({ name }: Backend, estimate: number): number {
    return Math.ceil(estimate * (this.#scales.get(name) ?? 1));
  }

  /** How many estimated tokens of prompt fit safely beside a reply. */
  promptRoom(backend: Backend, replyTokens: number): number {
    return Math.floor((0.92 * (backend.model.context - replyTokens)) / (this.#scales.get(backend.name) ?? 1));
  }

  learn({ name }: Backend, estimate: number, counted: number): void {
    // In a short prompt the template outweighs the text.
    if (estimate < 200) return;
    const seen = Math.min(Math.max(counted / estimate, 0.7), 8);
    // Too small a figure costs a refused call, and too large a one only some room.
    this.#scales.set(name, Math.max(seen, 0.7 * (this.#scales.get(name) ?? 1) + 0.3 * seen));
  }

  /** The size of a prompt in the backend's tokens. Throws when it is known not to fit. */
  async measure(backend: Backend, messages: Message[], estimate = estimatePrompt(messages)): Promise<number> {
    const { model, host } = backend;
    const room = model.context - LEAST_REPLY_TOKENS;
    const likely = this.scaled(backend, estimate);
    if (!host.driver.refusesLongPrompts) {
      if (likely > room) throw new TooLong(backend, likely);
      return likely;
    }
    // An assumed context is no reason to refuse what the server itself will judge.
    if (model.contextAssumed) return likely;

    const text = messages.map(({ content }) => content).join('\n');
    // No token is shorter than a byte, so most prompts need no counting, unless they have a cache to share.
    const surelyFits = Buffer.byteLength(text) + messages.length * TEMPLATE_TOKENS_PER_MESSAGE <= room;
    if (surelyFits && !host.sharesCache) return likely;
    const worthCounting = estimate < 8 * room;
    const counting = worthCounting && host.driver.countTokens?.(model, text, AbortSignal.timeout(COUNT_TIMEOUT_MS));
    const counted = counting ? await counting.catch(() => undefined) : undefined;
    if (counted === undefined) {
      if (estimate > ESTIMATE_SLACK * room) throw new TooLong(backend, Math.max(likely, estimate));
      return Math.min(likely, room);
    }
    const tokens = counted + messages.length * TEMPLATE_TOKENS_PER_MESSAGE;
    this.learn(backend, estimate, tokens);
    if (tokens > room) throw new TooLong(backend, tokens, true);
    return tokens;
  }
}
