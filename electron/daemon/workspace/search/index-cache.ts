import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, statSync, utimesSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { unlessThrown } from '../../../contract/errors.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { removeLeastUsed } from '../../../platform/files/least-used.ts';
import { isInside } from '../../../platform/paths.ts';
import type { FileSource, Source } from '../reading/source.ts';
import { readIndex, writeIndex, type Entry, type Stamped } from './index-file.ts';

/** The coarsest clock of a file system is FAT's. A file that changed this lately could change again and look the same. */
const TICK_MS = 2000;
const ENTRY_BYTES = 300;
/** @limit Folders in the search index */
const MOST_FOLDERS = 200;

const isWholeFile = (source: Source): source is FileSource => 'path' in source && !source.lines && !source.asWritten;

/** Undefined while the file cannot be told from its next version. Unlike mtime, ctime cannot be set back. */
function stampOf(path: string): string | undefined {
  const stats = unlessThrown(() => statSync(path));
  if (!stats || [stats.mtimeMs, stats.ctimeMs].some((time) => Math.abs(Date.now() - time) < TICK_MS)) return undefined;
  return `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}`;
}

/**
 * The entries of the files under one folder, kept in one file that is only ever replaced whole. Of two searches at once
 * the later wins, and a file that is damaged or cannot be written only costs time.
 */
export class IndexCache {
  readonly #path: string;
  readonly #old: Map<string, Stamped>;
  readonly #kept = new Map<string, Stamped>();
  readonly #mostBytes: number;
  #bytes = 0;
  #hasChanged = false;

  constructor(home: string, sources: Source[], mostBytes: number = LIMITS.searchIndexBytes) {
    const paths = sources.filter(isWholeFile).map(({ path }) => path);
    let root = paths[0] ?? '';
    for (const path of paths) while (!isInside(root, path) && dirname(root) !== root) root = dirname(root);
    // Another build may read or split text differently.
    const build = statSync(createRequire(import.meta.url).resolve('#worker')).mtimeMs;
    this.#path = join(home, 'search-index', createHash('sha256').update(`${build} ${root}`).digest('hex'));
    this.#old = unlessThrown(() => readIndex(this.#path)) ?? new Map<string, Stamped>();
    this.#mostBytes = mostBytes;
  }

  /** `make` reads the file. What it gives with an error is not kept. */
  async entryOf(source: Source, make: () => Promise<Entry & { error?: string }>): Promise<Entry & { error?: string }> {
    if (!isWholeFile(source)) return make();
    const stamp = stampOf(source.path)?.concat(source.showsSecrets ? '' : ' masked');
    const old = this.#old.get(source.path);
    this.#old.delete(source.path);
    const entry = old && old.stamp === stamp ? old : { ...(await make()), stamp };
    if (entry.stamp && !('error' in entry && entry.error) && this.#keep(source.path, entry as Stamped))
      this.#hasChanged ||= entry !== old;
    return entry;
  }

  save(): void {
    unlessThrown(() => {
      if (!this.#hasChanged) return utimesSync(this.#path, new Date(), new Date());
      // Another search of this folder may want the files that this one left out.
      for (const [path, entry] of this.#old) if (existsSync(path)) this.#keep(path, entry);
      mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
      writeIndex(this.#path, this.#kept);
      removeLeastUsed(dirname(this.#path), this.#mostBytes, MOST_FOLDERS);
    });
  }

  /** One folder may take a quarter of the room. Files past that are read anew for each search. */
  #keep(path: string, entry: Stamped): boolean {
    const bytes = ENTRY_BYTES + path.length + (entry.profile?.byteLength ?? 0);
    if (this.#bytes + bytes > this.#mostBytes / 4) return false;
    this.#bytes += bytes;
    this.#kept.set(path, entry);
    return true;
  }
}
