import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { HomeswarmError } from '../../contract/errors.ts';
import { sum } from '../../contract/sum.ts';
import { writeWhole } from '../../platform/files/write-whole.ts';
import { idFor } from '../../platform/ids.ts';
import type { Vault } from './vault.ts';

/** Text that is too long for a tool result, kept as files that the caller can search or read on in. */
export class SavedResults {
  readonly #folder: string;
  /** As last counted, with what was saved since. */
  #bytes?: number;

  constructor(
    home: string,
    private readonly vault: Vault,
  ) {
    this.#folder = join(home, 'results');
    mkdirSync(this.#folder, { recursive: true });
  }

  get bytes(): number {
    return (this.#bytes ??= sum(this.#files().map(({ size }) => size)));
  }

  /** The id starts with the task's, so that reading on is counted against that task. */
  save(text: string, taskId = '', isSealed = false): { id: string; path: string } {
    const id = taskId + idFor(text).slice(0, taskId ? 6 : 16);
    this.#write(this.#pathOf(id), isSealed ? this.vault.sealCopy(Buffer.from(text)) : text);
    return { id, path: this.#pathOf(id) };
  }

  /** Keeps a task's diff where the caller can open it. */
  saveDiff(taskId: string, diff: string): string {
    const path = join(this.#folder, `${taskId}.diff`);
    this.#write(path, diff);
    return path;
  }

  read(id: string): string {
    if (/^[0-9a-f]{16,22}$/.test(id) && existsSync(this.#pathOf(id)))
      return this.vault.openCopy(readFileSync(this.#pathOf(id))).toString();
    throw new HomeswarmError('not_found', `unknown result "${id}". It may have expired; make the first call again.`);
  }

  expire(before: number): void {
    for (const file of this.savedBefore(before)) file.remove();
  }

  savedBefore(before: number): { at: number; remove(): void }[] {
    const files = this.#files();
    this.#bytes = sum(files.map(({ size }) => size));
    const remove = (path: string, size: number): void => {
      rmSync(path, { force: true });
      this.#bytes = this.bytes - size;
    };
    return files.flatMap(({ path, size, at }) => (at < before ? { at, remove: () => remove(path, size) } : []));
  }

  #files(): { path: string; size: number; at: number }[] {
    return readdirSync(this.#folder).flatMap((name) => {
      const path = join(this.#folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() ? { path, size: stats.size, at: stats.mtimeMs } : [];
    });
  }

  #write(path: string, text: string | Buffer): void {
    const replaced = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    writeWhole(path, text, { mode: 0o600, fsync: false });
    if (this.#bytes !== undefined) this.#bytes += Buffer.byteLength(text) - replaced;
  }

  #pathOf(id: string): string {
    return join(this.#folder, `${id}.txt`);
  }
}
