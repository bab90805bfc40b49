import { readdirSync, statSync, type Dirent } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { globby } from 'globby';
import { unlessThrown } from '../../../contract/errors.ts';
import { isDirectory, isInside, realPath, relativeTo, withSlashes } from '../../../platform/paths.ts';
import { looksSecret } from '../grants/rules.ts';
import { contains, labelOf, rootOf, type Workspace } from '../workspace.ts';
import { isBinary } from './bytes.ts';
import { formatOf, hasLogName, hasTextName, SNIFFED_BYTES } from './formats.ts';
import { gitIgnores } from './git-ignore.ts';
import { excluder, readingsOf } from './patterns.ts';
import type { FileSource } from './source.ts';
import { readStart } from './text-file.ts';

export type SkipReason = 'ignored' | 'secret-looking' | 'binary' | 'unreadable' | 'linked' | 'outside the workspace';

export interface Skipped {
  path: string;
  label: string;
  reason: SkipReason;
  /** The caller probably expects it to be read. */
  isMeant: boolean;
}

export interface Matches {
  files: FileSource[];
  skipped: Skipped[];
}

export interface GlobRequest {
  workspace: Workspace;
  /** A real path in the workspace. */
  base: string;
  pattern: string;
  /** Patterns of what to leave out, from a folder of the workspace. */
  exclusions?: string[];
  /** The files are to be changed, so none that Git ignores is taken. */
  toChange?: boolean;
}

/** Binary files in which a person would expect text to be found. */
const HOLDS_TEXT =
  /\.(zip|7z|rar|tar|t?gz|bz2|xz|zst|od[tsp]|epub|msg|evtx|parquet|sqlite3?|db|pages|numbers|one|icloud)$/i;
/** What stands in a folder without being among its contents: placeholders, and the lock files of Office and macOS. */
const FIXTURE = /^(\.|~\$|readme\b|thumbs\.db$|desktop\.ini$)/i;
const READABLE_BY_ALL = 0o444;

type Listed = [error: NodeJS.ErrnoException | null, entries: Dirent[]];
type Readdir = (folder: string, options: object, done: (...listed: Listed) => void) => void;

interface Entry {
  path: string;
  dirent: Pick<Dirent, 'isFile' | 'isDirectory'>;
}

export async function run({ workspace, base, pattern, exclusions = [], toChange }: GlobRequest): Promise<Matches> {
  const root = rootOf(workspace, base)!;
  const closed = new Map<string, SkipReason>();
  const list = perFolder(listed);
  const entries = await walk(base, pattern, list, closed);
  const isIgnored = gitIgnores(root, (folder, name) => list(folder)[1].some((entry) => entry.name === name));
  const isExcluded = excluder(exclusions);
  const candidates = entries
    .map(({ path, dirent }) => ({ named: resolve(base, path), dirent }))
    .filter(({ named }) => exclusions.length === 0 || ![relativeTo(root, named), withSlashes(named)].some(isExcluded))
    .sort((a, b) => (a.named < b.named ? -1 : 1));
  // A project's logos are not what `src/**` is after.
  const wantsImages =
    /png|jpe?g|webp|gif/i.test(pattern) ||
    candidates.every(({ named }) => formatOf(named) === 'image' || /^\.|^thumbs/i.test(basename(named)));
  const picksNames = !/(^|\/)\*+(\.\*)?$/.test(pattern);
  const isWholeProject = base === root && !picksNames;

  // Resolving links for each file would take longer than all the rest.
  const realFolderOf = perFolder(realPath);
  const isOpen = perFolder((folder) => contains(workspace, folder));
  function realPathOf(named: string, dirent: Entry['dirent']): string {
    if (!dirent.isFile()) return realPath(named);
    const folder = dirname(named);
    return realFolderOf(folder) === folder ? named : join(realFolderOf(folder), basename(named));
  }

  const inIgnoredFolder = (named: string): boolean => dirname(named) !== base && isIgnored(`${dirname(named)}/`);
  // Where Git ignores all of a folder that the caller names, what it ignores is what the caller is after.
  const isIgnoredWhole = (): boolean =>
    (unlessThrown(() => readdirSync(base, { withFileTypes: true })) ?? []).every(
      (entry) => FIXTURE.test(entry.name) || isIgnored(join(base, entry.name) + (entry.isDirectory() ? '/' : '')),
    );
  const heedsGit = toChange || base === root || !isIgnoredWhole();

  /** The file's size, or why it is skipped. */
  function examine(named: string, path: string, dirent: Entry['dirent']): number | SkipReason {
    const isContained = dirent.isFile() ? isOpen(dirname(path)) : contains(workspace, path);
    if (!isInside(root, named) || !isContained) return 'outside the workspace';
    if (looksSecret(relativeTo(root, named)) || (path !== named && looksSecret(relativeTo(root, path))))
      return 'secret-looking';
    const isWantedLog = !toChange && !isWholeProject && hasLogName(named);
    if (heedsGit && !isWantedLog && isIgnored(named)) return 'ignored';
    try {
      if (/^(~\$|\._)/.test(basename(named))) return 'binary';
      if (!dirent.isFile() && !statSync(path).isFile()) return isDirectory(path) ? 'linked' : 'unreadable';
      // Opening a file costs the most, above all on Windows, and these are read whatever their bytes are.
      const stats = hasTextName(path) && statSync(path);
      if (stats && (stats.mode & READABLE_BY_ALL) === READABLE_BY_ALL) return stats.size;
      const format = formatOf(path);
      const start = readStart(path, SNIFFED_BYTES);
      if (format === 'text' ? isBinary(path, start) : format === 'image' && !wantsImages) return 'binary';
      return start.length < SNIFFED_BYTES ? start.length : statSync(path).size;
    } catch {
      return 'unreadable';
    }
  }

  function isMeant(named: string, reason: SkipReason): boolean {
    if (reason === 'unreadable') return true;
    if (reason === 'secret-looking') return picksNames;
    if (FIXTURE.test(basename(named)) && !named.endsWith('.icloud')) return false;
    if (reason === 'ignored') return !isWholeProject && !inIgnoredFolder(named);
    return picksNames || (!isWholeProject && (reason !== 'binary' || HOLDS_TEXT.test(named)));
  }

  const matches: Matches = { files: [], skipped: [] };
  const skip = (path: string, reason: SkipReason): unknown =>
    matches.skipped.push({ path, label: labelOf(workspace, path), reason, isMeant: isMeant(path, reason) });
  for (const { named, dirent } of candidates) {
    const path = realPathOf(named, dirent);
    const outcome = examine(named, path, dirent);
    if (typeof outcome === 'number')
      matches.files.push({ path, label: labelOf(workspace, path), size: outcome, isMatched: true });
    else skip(named, outcome);
  }
  for (const [folder, reason] of closed) {
    const isWanted =
      !isExcluded(relativeTo(root, folder)) && (folder === base || !(isIgnored(folder) || isIgnored(`${folder}/`)));
    if (isWanted && !matches.skipped.some(({ path }) => path === folder)) skip(folder, reason);
  }
  return matches;
}

function perFolder<T>(compute: (folder: string) => T): (folder: string) => T {
  const known = new Map<string, T>();
  return (folder) => {
    if (!known.has(folder)) known.set(folder, compute(folder));
    return known.get(folder)!;
  };
}

function listed(folder: string): Listed {
  try {
    return [null, readdirSync(folder, { withFileTypes: true })];
  } catch (error) {
    return [error as NodeJS.ErrnoException, []];
  }
}

/** The files of the first reading of the pattern that has any. Folders that were not entered go into `closed`. */
async function walk(
  cwd: string,
  pattern: string,
  list: (folder: string) => Listed,
  closed: Map<string, SkipReason>,
): Promise<Entry[]> {
  const readdir: Readdir = (folder, _options, done) =>
    queueMicrotask(() => {
      const [error, entries] = list(resolve(folder));
      if (error && error.code !== 'ENOENT' && error.code !== 'ENOTDIR') closed.set(resolve(folder), 'unreadable');
      for (const entry of pattern.includes('**') ? entries.filter((each) => each.isSymbolicLink()) : []) {
        const path = resolve(folder, entry.name);
        if (entry.name !== 'node_modules' && isDirectory(path)) closed.set(path, 'linked');
      }
      done(error, entries);
    });
  for (const patterns of readingsOf(pattern)) {
    const entries = await globby(patterns, {
      cwd,
      dot: true,
      caseSensitiveMatch: false,
      objectMode: true,
      onlyFiles: false,
      followSymbolicLinks: false,
      expandDirectories: false,
      suppressErrors: true,
      fs: { readdir: readdir as never },
      ignore: ['**/.git/**', ...(pattern.includes('node_modules') ? [] : ['**/node_modules/**'])],
    });
    const files = entries.filter(({ dirent }) => !dirent.isDirectory());
    if (files.length > 0) return files;
  }
  return [];
}
