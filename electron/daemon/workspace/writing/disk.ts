import { accessSync, constants, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { describeError, HomeswarmError, unlessThrown } from '../../../contract/errors.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { formatBytes } from '../../../contract/text.ts';
import { writeWhole } from '../../../platform/files/write-whole.ts';
import { sha256 } from '../../../platform/ids.ts';
import { realPath } from '../../../platform/paths.ts';

/** Undefined when the file is gone, or a link now stands in its path. */
export function hashOf(path: string): string | undefined {
  const content = contentsOf(path);
  return content && sha256(content);
}

/** Undefined when the file is gone, or a link now stands in its path. */
export function contentsOf(path: string): Buffer | undefined {
  if (!existsSync(path) || realPath(path) !== path) return undefined;
  const stats = statSync(path);
  if (stats.isFile() && stats.size <= LIMITS.fileBytes) return readFileSync(path);
  const cause = `${path} is not a regular file of at most ${formatBytes(LIMITS.fileBytes)}, so no copy can be kept.`;
  throw new HomeswarmError('too_large', `${cause} Choose another path.`);
}

/** A file is replaced by a rename, which the system would allow whatever the file's own permissions say. */
export function refuseReadOnly(path: string, name = path): void {
  const stats = unlessThrown(() => statSync(path));
  // The administrator has access to everything, so the mode is looked at too.
  if (!stats || (stats.mode & 0o222 && unlessThrown(() => accessSync(path, constants.W_OK) ?? true))) return;
  throw new HomeswarmError('refused', `${name} is read-only and was left alone.`, {
    remedy: 'Make it writable if it is to change.',
  });
}

export function replace(path: string, content: string | Buffer, mode?: number | null): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeWhole(path, content, { mode: mode ?? undefined });
  } catch (error) {
    const { code, message } = describeError(Object.assign(error as Error, { path }));
    throw new HomeswarmError(code, code === 'disk_full' ? message : `${path} cannot be written: ${message}`);
  }
}
