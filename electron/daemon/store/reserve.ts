import { randomBytes } from 'node:crypto';
import { appendFileSync, rmSync, statSync } from 'node:fs';

const BLOCK_BYTES = 2 ** 18;
const BLOCKS = 8;
const RETRY_MS = 2000;

/** Disk space set aside for the results of running tasks. One that was only in memory would run again after a crash. */
export class Reserve {
  #held: boolean;
  #releasedAt = -Infinity;

  constructor(private readonly path: string) {
    this.#held = statSync(path, { throwIfNoEntry: false })?.size === BLOCKS * BLOCK_BYTES;
  }

  /** Throws while there is no room for it, so that new work cannot take the space that it gave up. */
  hold(): void {
    if (this.#held) return;
    try {
      this.release();
      // Random, because some file systems store zeros in no space at all.
      for (let block = 0; block < BLOCKS; block++) appendFileSync(this.path, randomBytes(BLOCK_BYTES));
      this.#held = true;
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** Whether it was given up and there is still no room for it. Cheap enough to ask often. */
  isSpent(): boolean {
    try {
      if (performance.now() - this.#releasedAt > RETRY_MS) this.hold();
    } catch {
      // That is the answer.
    }
    return !this.#held;
  }

  release(): void {
    this.#held = false;
    this.#releasedAt = performance.now();
    rmSync(this.path, { force: true });
  }
}
