import { closeSync, fstatSync, mkdirSync, openSync, renameSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';

/** @limit {bytes} A log. One earlier file is kept beside it */
const LOG_BYTES = 10 * 2 ** 20;

/** A log file that moves to `<name>.1` when it is full. */
export class RotatingFile {
  #descriptor?: number;
  #size = 0;

  constructor(
    readonly path: string,
    private readonly maxBytes = LOG_BYTES,
  ) {}

  write(text: string): void {
    try {
      if (this.#descriptor === undefined) {
        mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
        this.#descriptor = openSync(this.path, 'a', 0o600);
        this.#size = fstatSync(this.#descriptor).size;
      }
      this.#size += writeSync(this.#descriptor, text);
      if (this.#size < this.maxBytes) return;
      this.close();
      renameSync(this.path, `${this.path}.1`);
    } catch {
      // A full disk costs a log line, not the work that it describes.
    }
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }
}
