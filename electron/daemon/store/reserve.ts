import { randomBytes } from 'node:crypto';
import { appendFileSync, rmSync, statSync } from 'node:fs';

const BLOCK_BYTES = 2 ** 18;
const BLOCKS = 8;

/** Disk space set aside for the results of running tasks. One that was only in memory would run again after a crash. */
export class Reserve {
  #held: boolean;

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

  release(): void {
    this.#held = false;
    rmSync(this.path, { force: true });
  }
}
