import type { Speed } from '../../contract/backend.ts';
import { getOrCreate } from '../../contract/maps.ts';
import { tokensPerSecond } from '../../contract/speed.ts';
import type { CallTiming, Usage } from '../../contract/task.ts';
import type { Backend } from '../hosts/host.ts';

// What any call costs before its first token, in tokens of prompt.
const OVERHEAD_TOKENS = 100;
const NEWEST_WEIGHT = 0.3;
// For a fleet in which nothing has been measured.
const MODEST_MS_PER_TOKEN = { prompt: 2, reply: 30 };
const LOAD_MS_PER_BILLION_PARAMETERS = 1500;
// A probe shows that a model has loaded only some seconds later.
const STAYS_LOADED_MS = 60_000;
const SETBACK_MS = 60_000;
// CPUs read more slowly than this, and GPUs faster.
const SLOW_MS_PER_PROMPT_TOKEN = 5;

export interface Timing extends CallTiming {
  /** How much the host's other calls slowed it: see `HostSlots.crowding`. */
  crowding: number;
  /** The model had to be loaded first. */
  cold: boolean;
}

/** A moving average of tokens and of the time that they took. */
class Rate {
  tokens = 0;
  ms = 0;
  #crowding = 0;

  add(tokens: number, ms: number, crowding: number): void {
    const weight = this.tokens === 0 ? 1 : NEWEST_WEIGHT;
    this.tokens += weight * (tokens - this.tokens);
    this.ms += weight * (ms - this.ms);
    this.#crowding += weight * (crowding - this.#crowding);
  }

  /** For a call that has the host to itself. */
  get msPerToken(): number | undefined {
    return this.tokens === 0 ? undefined : this.ms / this.tokens / this.#crowding;
  }
}

/** How fast each backend has been, and from that how long a call will take. */
export class Speeds {
  readonly #ofCalls = new Map<string, { prompt: Rate; reply: Rate; at: number }>();
  readonly #setbacks = new Map<string, { ms: number; until: number }>();
  #usualReplyTokens?: number;

  knowsReading({ name }: Backend): boolean {
    return this.#ofCalls.get(name)?.prompt.msPerToken !== undefined;
  }

  isSlow({ name }: Backend): boolean {
    return (this.#ofCalls.get(name)?.prompt.msPerToken ?? 0) > SLOW_MS_PER_PROMPT_TOKEN;
  }

  learn({ name }: Backend, { promptTokens, completionTokens, firstTokenMs, replyMs, crowding, cold }: Timing): void {
    const rates = getOrCreate(this.#ofCalls, name, () => ({ prompt: new Rate(), reply: new Rate(), at: 0 }));
    rates.at = performance.now();
    this.#setbacks.delete(name);
    if (!cold) rates.prompt.add(promptTokens + OVERHEAD_TOKENS, firstTokenMs, crowding);
    if (completionTokens === 0) return;
    rates.reply.add(completionTokens, replyMs, crowding);
    this.#usualReplyTokens = 0.9 * (this.#usualReplyTokens ?? completionTokens) + 0.1 * completionTokens;
  }

  /** A call that was given up shows a least time. Against a backend that was faster before, it counts only briefly. */
  learnFromLoss(backend: Backend, timing: Timing): void {
    if (this.#ofCalls.has(backend.name)) {
      const ms = timing.firstTokenMs + timing.replyMs;
      this.#setbacks.set(backend.name, { ms, until: performance.now() + SETBACK_MS });
    } else if (timing.completionTokens > 0 || !timing.cold) this.learn(backend, timing);
  }

  speedOf({ name }: Backend): Speed | undefined {
    const rates = this.#ofCalls.get(name);
    return (
      rates && {
        promptTokensPerSecond: tokensPerSecond(rates.prompt.tokens - OVERHEAD_TOKENS, rates.prompt.ms),
        replyTokensPerSecond: tokensPerSecond(rates.reply.tokens, rates.reply.ms),
      }
    );
  }

  likelyReplyTokens(maxTokens: number): number {
    return Math.min(maxTokens, this.#usualReplyTokens ?? 200);
  }

  isCold({ name, model }: Backend): boolean {
    return model.loaded === false && performance.now() - (this.#ofCalls.get(name)?.at ?? -Infinity) > STAYS_LOADED_MS;
  }

  /**
   * How long a call of this size takes on each of `backends` when it has the host to itself, any load included. One
   * that has not been measured is taken to be a little faster than the best that has, so that it gets its chance.
   */
  forecast(backends: Backend[], { promptTokens, completionTokens }: Usage, { isLoaded = false } = {}): number[] {
    const paces = (part: 'prompt' | 'reply'): number[] => {
      const measured = backends.map(({ name }) => this.#ofCalls.get(name)?.[part].msPerToken);
      const best = measured.reduce<number>((least, pace) => Math.min(least, pace ?? Infinity), Infinity);
      return measured.map((pace) => pace ?? (best === Infinity ? MODEST_MS_PER_TOKEN[part] : 0.9 * best));
    };
    const [prompt, reply] = [paces('prompt'), paces('reply')];
    return backends.map((backend, at) => {
      const loadMs =
        !isLoaded && this.isCold(backend)
          ? ((backend.model.parameters ?? 7e9) / 1e9 + 1) * LOAD_MS_PER_BILLION_PARAMETERS
          : 0;
      const ms = loadMs + prompt[at]! * (promptTokens + OVERHEAD_TOKENS) + reply[at]! * completionTokens;
      const setback = this.#setbacks.get(backend.name);
      return setback && setback.until > performance.now() ? Math.max(ms, setback.ms) : ms;
    });
  }
}
