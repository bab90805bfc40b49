import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import pLimit from 'p-limit';
import { HomeswarmError, messageOf } from '../../../contract/errors.ts';
import type { Task } from '../../../contract/task.ts';
import { plural } from '../../../contract/text.ts';
import { sha256 } from '../../../platform/ids.ts';
import { isInside, realPath } from '../../../platform/paths.ts';
import type { Database } from '../../store/database.ts';
import type { Vault } from '../../store/vault.ts';
import { contentsOf, hashOf, refuseReadOnly, replace } from './disk.ts';
import { SetAside } from './set-aside.ts';

export { hashOf };

/** Stands among a file's written hashes when the task deleted it. */
const REMOVED = 'removed';
/** Stands for the base hash of a proposal that creates its file. */
const NO_FILE = '';
/** Starts a proposal that is encrypted. An earlier release stored them in clear. */
const SEALED = '\x02Homeswarm sealed:';
const NAMED_PATHS = 20;

interface Entry {
  path: string;
  written_hashes: string;
  /** The outermost folder that had to be made for it. */
  created_folder: string | null;
  /** Null when the task created the file. */
  original: Uint8Array | null;
  /** The original's permissions, for when it has to be made anew. */
  mode: number | null;
}

/** New content for a file, valid only while the file is the one that it was made from. */
export interface Proposal {
  path: string;
  /** Absent when there was no file. */
  baseHash?: string;
  content: string;
}

/** Throws when a grant that the task needs for one of these paths has ended. */
export type Guard = (taskId: string, paths: string[]) => void;

export interface Undone {
  restored: string[];
  /** Files that did not hold what the task wrote, but their originals. They can still be undone once they do. */
  asBefore: string[];
}

/**
 * Every write into a workspace goes through here, so that it is atomic and can be undone. Work on many files takes one
 * at a time, and lets other calls in between.
 */
export class Journal {
  readonly aside: SetAside;
  // An undo must not meet a half-done apply.
  readonly #oneAtATime = pLimit(1);

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly guard: Guard = () => undefined,
  ) {
    this.aside = new SetAside(database, vault);
  }

  write(taskId: string, path: string, content: string, guard = this.guard): void {
    guard(taskId, [path]);
    refuseReadOnly(path);
    this.#keepOriginal(taskId, path, sha256(content));
    replace(path, content);
  }

  remove(taskId: string, path: string): void {
    this.guard(taskId, [path]);
    refuseReadOnly(path);
    this.#keepOriginal(taskId, path, REMOVED);
    rmSync(path);
  }

  /** Counts as the task's own write what a program that it ran has made of `former`. */
  adopt(taskId: string, path: string, former: Buffer, writtenHash: string): void {
    this.#record(taskId, path, writtenHash, former);
  }

  /** The original is on disk in the database first, so a crash at any point leaves something that undo can restore. */
  #keepOriginal(taskId: string, path: string, writtenHash: string): void {
    // A write on top of someone else's change holds that change, so undo must not know it as ours.
    const earlier = this.#entry(taskId, path);
    if (!earlier || stateOf(earlier) !== 'changed') this.#record(taskId, path, writtenHash, contentsOf(path));
  }

  #record(taskId: string, path: string, writtenHash: string, original: Buffer | undefined): void {
    const createdFolder = outermostMissing(dirname(path));
    this.database.durableTransaction(() => {
      this.database.run(
        `INSERT INTO writes VALUES (?1, ?2, ?3, ?4, ?5, ?6)
         ON CONFLICT DO UPDATE SET written_hashes = written_hashes || ' ' || ?3`,
        ...[
          taskId,
          path,
          writtenHash,
          createdFolder,
          original && this.vault.sealCopy(original),
          original && statSync(path).mode,
        ],
      );
      this.#mark(taskId, 'applied');
    });
  }

  /** Restores a task's files, or `only` some, but none when any was changed since. They can be applied again. */
  undo(taskId: string, guard = this.guard, only?: string[]): Promise<Undone> {
    return this.#oneAtATime(async () => {
      guard(taskId, only ?? this.#pathsIn('writes', taskId));
      const found = { written: [] as string[], original: [] as string[], changed: [] as string[] };
      let canRedo = true;
      for await (const entry of this.#entries(taskId, only)) {
        found[stateOf(entry)].push(entry.path);
        canRedo &&= !entry.written_hashes.endsWith(REMOVED) && isUtf8(contentsOf(entry.path) ?? Buffer.alloc(0));
      }
      if (found.changed.length > 0) {
        const cause = `Nothing was undone, because that would overwrite later changes to: ${some(found.changed)}.`;
        throw new HomeswarmError('refused', `${cause} Undo or set aside those changes first.`);
      }
      if (found.written.length + found.original.length === 0)
        throw new HomeswarmError('not_found', `Task ${taskId} has nothing to undo: it wrote no file, or was undone.`, {
          plain: { text: 'There is nothing to undo.' },
        });

      const undone = await this.#undoEach(taskId, canRedo, guard, only);
      if (undone.restored.length === 0) {
        const cause = `Nothing was undone, because the task's changes are not in: ${some(undone.asBefore)}.`;
        const remedy = 'If they are on another branch or in a stash, go back there and undo again.';
        throw new HomeswarmError('refused', cause, { remedy });
      }
      if (!only || this.#pathsIn('writes', taskId).length === 0) this.#mark(taskId, 'undone');
      return undone;
    });
  }

  async #undoEach(taskId: string, keepForRedo: boolean, guard: Guard, only?: string[]): Promise<Undone> {
    const undone: Undone = { restored: [], asBefore: [] };
    for await (const entry of this.#entries(taskId, only)) {
      const { path, original } = entry;
      try {
        guard(taskId, [path]);
      } catch (error) {
        throw stoppedAfter('Restored', undone.restored, messageOf(error));
      }
      const state = stateOf(entry);
      if (state === 'changed') throw stoppedAfter('Restored', undone.restored, `${path} changed just now.`);
      const written = state === 'written' && keepForRedo ? contentsOf(path) : undefined;
      restore(entry);
      undone[state === 'written' ? 'restored' : 'asBefore'].push(path);
      if (state === 'original') continue;
      this.database.vitalTransaction(() => this.#forget(taskId, path));
      try {
        if (written)
          this.#offer(taskId, { path, baseHash: original ? sha256(original) : undefined, content: written.toString() });
      } catch {
        // A full disk must not stop an undo, and a part of its files must not pass for all.
        keepForRedo = false;
        this.database.vitalTransaction(() => this.database.run('DELETE FROM proposals WHERE task_id = ?', taskId));
      }
    }
    return undone;
  }

  /** Takes back a running task's writes, or some of them. Returns the files left alone for having changed since. */
  async rollBack(taskId: string, paths?: string[]): Promise<string[]> {
    const changed: string[] = [];
    let hasRestored = false;
    for await (const entry of this.#entries(taskId, paths)) {
      if (stateOf(entry) === 'changed') changed.push(entry.path);
      else {
        restore(entry);
        this.#forget(taskId, entry.path);
        hasRestored = true;
      }
    }
    if (hasRestored && this.#pathsIn('writes', taskId).length === 0) this.#mark(taskId, undefined);
    return changed;
  }

  /** Whether any task that is still stored has written a file in one of these folders. */
  hasWrittenIn(folders: string[]): boolean {
    const written = this.database.all<Pick<Entry, 'path'>>('SELECT DISTINCT path FROM writes');
    return written.some(({ path }) => folders.some((folder) => isInside(folder, path)));
  }

  propose(taskId: string, proposals: Proposal[]): void {
    this.database.transaction(() => {
      for (const proposal of proposals) this.#offer(taskId, proposal);
      this.#mark(taskId, 'proposed');
    });
  }

  /** By path: the files that a task has written, and those that it could. */
  statesOf(taskId: string): Map<string, 'proposed' | 'applied'> {
    return new Map([
      ...this.#pathsIn('proposals', taskId).map((path) => [path, 'proposed'] as const),
      ...this.#pathsIn('writes', taskId).map((path) => [path, 'applied'] as const),
    ]);
  }

  /** What a task proposes for a file, or has written there while the file still holds that. */
  async contentOf(taskId: string, path: string): Promise<string | undefined> {
    for await (const { content } of this.#proposals(taskId, [path])) return content;
    const entry = this.#entry(taskId, path);
    return entry && stateOf(entry) === 'written' ? contentsOf(path)?.toString() : undefined;
  }

  /** Writes a task's proposals, or `only` some, but none when any file has changed since they were made. */
  applyProposals(taskId: string, guard = this.guard, only?: string[]): Promise<string[]> {
    return this.#oneAtATime(async () => {
      guard(taskId, only ?? this.#pathsIn('proposals', taskId));
      const stale: string[] = [];
      const pending: string[] = [];
      for await (const { path, baseHash, content } of this.#proposals(taskId, only)) {
        const hash = hashOf(path) ?? NO_FILE;
        // It was written by an apply, perhaps one that a crash cut short.
        if (hash === sha256(content) && this.#entry(taskId, path)) continue;
        refuseReadOnly(path, `Nothing was applied: ${path}`);
        (realPath(path) === path && [baseHash, sha256(content)].includes(hash) ? pending : stale).push(path);
      }
      if (stale.length > 0) {
        const cause = `Nothing was applied, because these have changed since: ${some(stale)}.`;
        throw new HomeswarmError('refused', `${cause} Run the edit again.`);
      }
      if (pending.length === 0) throw this.#nothingToApply(taskId);

      const written: string[] = [];
      for await (const { path, baseHash, content } of this.#proposals(taskId, pending)) {
        try {
          if (realPath(path) !== path || ![baseHash, sha256(content)].includes(hashOf(path) ?? NO_FILE))
            throw new HomeswarmError('refused', `${path} changed just now.`);
          this.write(taskId, path, content, guard);
        } catch (error) {
          throw written.length > 0 ? stoppedAfter('Wrote', written, messageOf(error)) : error;
        }
        written.push(path);
      }
      return written;
    });
  }

  #nothingToApply(taskId: string): HomeswarmError {
    const { files } = this.database.get<Pick<Task, 'files'>>('SELECT files FROM tasks WHERE id = ?', taskId) ?? {};
    const undone = 'what it wrote was not kept when it was undone. Run it again';
    const why = files === 'applied' ? 'its changes are written' : files === 'undone' ? undone : 'it proposed nothing';
    return new HomeswarmError('not_found', `Task ${taskId} has nothing to apply: ${why}.`, {
      plain: { text: `There is nothing to apply: ${why}.` },
    });
  }

  /** The last written first, so that a folder is empty when the turn comes of the file that it was made for. */
  async *#entries(taskId: string, only?: string[]): AsyncGenerator<Entry> {
    const wanted = only && new Set(only);
    for (const path of this.#pathsIn('writes', taskId).reverse()) {
      if (wanted && !wanted.has(path)) continue;
      await breathe();
      const entry = this.#entry(taskId, path);
      if (entry) yield entry;
    }
  }

  async *#proposals(taskId: string, paths = this.#pathsIn('proposals', taskId).sort()): AsyncGenerator<Proposal> {
    const sql = 'SELECT path, base_hash AS baseHash, content FROM proposals WHERE task_id = ? AND path = ?';
    for (const path of paths) {
      await breathe();
      for (const { content, ...proposal } of this.database.all<Proposal>(sql, taskId, path)) {
        const sealed = content.startsWith(SEALED) && Buffer.from(content.slice(SEALED.length), 'base64');
        yield { ...proposal, content: sealed ? this.vault.openCopy(sealed).toString() : content };
      }
    }
  }

  #pathsIn(table: 'writes' | 'proposals', taskId: string): string[] {
    const sql = `SELECT path FROM ${table} WHERE task_id = ? ORDER BY rowid`;
    return this.database.all<{ path: string }>(sql, taskId).map(({ path }) => path);
  }

  #entry(taskId: string, path: string): Entry | undefined {
    const entry = this.database.get<Entry>('SELECT * FROM writes WHERE task_id = ? AND path = ?', taskId, path);
    return entry && { ...entry, original: entry.original && this.vault.openCopy(entry.original) };
  }

  #forget(taskId: string, path: string): void {
    this.database.run('DELETE FROM writes WHERE task_id = ? AND path = ?', taskId, path);
  }

  #offer(taskId: string, { path, baseHash = NO_FILE, content }: Proposal): void {
    const sealed = SEALED + this.vault.sealCopy(Buffer.from(content)).toString('base64');
    this.database.run('INSERT OR REPLACE INTO proposals VALUES (?, ?, ?, ?)', taskId, path, baseHash, sealed);
  }

  #mark(taskId: string, files: Task['files']): void {
    this.database.run('UPDATE tasks SET files = ? WHERE id = ?', files, taskId);
  }
}

const some = (paths: string[]): string =>
  paths.slice(0, NAMED_PATHS).join(', ') +
  (paths.length > NAMED_PATHS ? ` and ${paths.length - NAMED_PATHS} more` : '');

const stoppedAfter = (verb: string, done: string[], cause: string): HomeswarmError =>
  new HomeswarmError('refused', `${verb} ${plural(done.length, 'file')} and stopped: ${cause}`, {
    remedy: 'Once that is put right, try again for the rest.',
  });

function outermostMissing(folder: string): string | undefined {
  // On Windows even the root is missing once its drive is unplugged.
  if (folder === dirname(folder) || existsSync(folder)) return undefined;
  return outermostMissing(dirname(folder)) ?? folder;
}

/** Whether the file holds something that the task wrote, what was there before, or someone else's change. */
function stateOf({ path, written_hashes: hashes, original }: Entry): 'written' | 'original' | 'changed' {
  if (realPath(path) !== path) return 'changed';
  const hash = hashOf(path) ?? REMOVED;
  if (hashes.includes(hash)) return 'written';
  return hash === (original ? sha256(original) : REMOVED) ? 'original' : 'changed';
}

function restore({ path, original, created_folder: createdFolder, written_hashes: hashes, mode }: Entry): void {
  const wasCutOff = !hashes.endsWith(hashOf(path) ?? REMOVED);
  if (!original) rmSync(path, { force: true });
  // A write that failed on a full disk left the original in place, and writing it again would fail too.
  else if (hashOf(path) !== sha256(original)) replace(path, Buffer.from(original), existsSync(path) ? null : mode);
  // A crash between writing and renaming leaves `<name>.<number>` behind, empty or holding what we wrote.
  for (const name of wasCutOff && existsSync(dirname(path)) ? readdirSync(dirname(path)) : []) {
    const leftover = join(dirname(path), name);
    const isOurs = name.startsWith(basename(path)) && /^\.\d{6,}$/.test(name.slice(basename(path).length));
    if (isOurs && `${hashes} ${sha256('')}`.includes(hashOf(leftover) ?? '-')) rmSync(leftover);
  }
  for (let folder = dirname(path); createdFolder && isInside(createdFolder, folder); folder = dirname(folder)) {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  }
}
