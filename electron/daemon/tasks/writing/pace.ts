import { stripVTControlCharacters } from 'node:util';
import { outlineOf } from './failures.ts';

const KEPT_CHARACTERS = 2000;
/** A run may be this many times slower than the first, which may have found everything compiled. */
const SLOWER = 20;
/** The least silence that is borne, as shares of the time limit: 5 s and 30 s of 600. */
const SHARES = { ended: 1 / 120, printed: 1 / 20 };

/** How the first run of a check went, and how long a later one may therefore be silent. */
export interface Patience {
  lastLine: string;
  lines: number;
  tookMs: number;
  /** Once it has printed the line that the first run ended with. */
  endedMs: number;
  /** Once it has printed as many lines. */
  printedMs: number;
}

/** Follows a run's output, to notice one that has printed its result and does not exit, as when a test leaves a server on. */
export class Pace {
  readonly #controller = new AbortController();
  readonly #started = performance.now();
  #lastHeard = this.#started;
  #tail = '';
  #lines = 0;
  #timer?: NodeJS.Timeout;

  constructor(private readonly first?: Patience) {}

  get hangs(): AbortSignal {
    return this.#controller.signal;
  }

  heard(text: string): void {
    this.#lastHeard = performance.now();
    this.#tail = (this.#tail + text).slice(-KEPT_CHARACTERS);
    this.#lines += text.split('\n').length - 1;
    this.stop();
    const { first } = this;
    if (!first) return;
    const hasEnded = first.lastLine !== '' && this.#lastLine() === first.lastLine && 2 * this.#lines >= first.lines;
    if (!hasEnded && this.#lines < first.lines) return;
    const tooEarly = 2 * first.tookMs - (this.#lastHeard - this.#started);
    const silence = Math.max(hasEnded ? first.endedMs : first.printedMs, tooEarly);
    this.#timer = setTimeout(() => this.#controller.abort(), Math.min(silence, 2 ** 31 - 1));
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  /** To be asked of the first run, when it has just ended. */
  patience(limitSeconds: number): Patience {
    const now = performance.now();
    const tookMs = now - this.#started;
    return {
      lastLine: this.#lastLine(),
      lines: this.#lines,
      tookMs,
      endedMs: 1000 * limitSeconds * SHARES.ended + SLOWER * (now - this.#lastHeard),
      printedMs: 1000 * limitSeconds * SHARES.printed + SLOWER * tookMs,
    };
  }

  describeHang(): string {
    const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
    const silent = `It was stopped after ${seconds(performance.now() - this.#lastHeard)} of silence`;
    return `The check printed its result and did not exit. ${silent}; before the edits it took ${seconds(this.first!.tookMs)} in all.`;
  }

  #lastLine(): string {
    return outlineOf(stripVTControlCharacters(this.#tail).trimEnd().split('\n').at(-1)!);
  }
}
