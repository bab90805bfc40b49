import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { describeError, HomeswarmError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { formatBytes } from '../../contract/text.ts';
import { realPath } from '../permissions/paths.ts';
import type { Database } from '../store/database.ts';
import { sha256 } from '../store/ids.ts';

interface Entry {
  path: string;
  written_hashes: string;
  /** Null when the task created the file. */
  original: Uint8Array | null;
}

/** Every write into a workspace goes through here, so that it is atomic and can be undone. */
export class Journal {
  constructor(private readonly database: Database) {}

  /** The original is stored first, so a crash at any point leaves something that undo can restore. */
  write(taskId: string, path: string, content: string | Buffer): void {
    const original = contentsOf(path);
    this.database.run(
      `INSERT INTO writes (task_id, path, written_hashes, original) VALUES (?1, ?2, ?3, unhex(?4))
       ON CONFLICT DO UPDATE SET written_hashes = written_hashes || ' ' || ?3`,
      // Bound as hex, because an empty Buffer would be bound as NULL, which means that there was no file.
      ...[taskId, path, sha256(content), original?.toString('hex')],
    );
    replace(path, content);
  }

  /** Restores all of a task's files, or none when any was changed since. Returns their paths. */
  undo(taskId: string): string[] {
    const entries = this.database.all<Entry>('SELECT * FROM writes WHERE task_id = ? ORDER BY path', taskId);
    if (entries.length === 0) {
      throw new HomeswarmError('not_found', `Task ${taskId} has nothing to undo: it wrote no file, or was undone.`);
    }
    const changed = entries.filter(changedSince).map(({ path }) => path);
    if (changed.length > 0) {
      const cause = `Nothing was undone, because that would overwrite later changes to: ${changed.join(', ')}.`;
      throw new HomeswarmError('refused', `${cause} Undo or set aside those changes first.`);
    }
    for (const { path, original } of entries) {
      if (original) replace(path, Buffer.from(original));
      else rmSync(path, { force: true });
    }
    this.database.run('DELETE FROM writes WHERE task_id = ?', taskId);
    return entries.map(({ path }) => path);
  }
}

function changedSince({ path, written_hashes, original }: Entry): boolean {
  if (realPath(path) !== path) return true;
  const current = contentsOf(path);
  if (!current) return original !== null;
  const hash = sha256(current);
  return !written_hashes.includes(hash) && !(original && sha256(original) === hash);
}

function contentsOf(path: string): Buffer | undefined {
  if (!existsSync(path)) return undefined;
  const stats = statSync(path);
  if (stats.isFile() && stats.size <= LIMITS.inputBytes) return readFileSync(path);
  const cause = `${path} is not a regular file of at most ${formatBytes(LIMITS.inputBytes)}, so no copy can be kept.`;
  throw new HomeswarmError('too_large', `${cause} Choose another path.`);
}

function replace(path: string, content: string | Buffer): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, content);
  } catch (error) {
    const { code, message } = describeError(Object.assign(error as Error, { path }));
    throw new HomeswarmError(code, code === 'disk_full' ? message : `${path} cannot be written: ${message}`);
  }
}
