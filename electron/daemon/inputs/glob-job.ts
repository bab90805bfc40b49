import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { globby, isGitIgnored } from 'globby';
import { isInside, realPath, withSlashes } from '../permissions/paths.ts';
import { looksSecret } from '../permissions/rules.ts';
import { contains, labelOf, type Workspace } from '../permissions/workspace.ts';
import { formatOf, looksBinary, SNIFFED_BYTES } from './formats.ts';

export type SkipReason = 'ignored' | 'secret-looking' | 'binary' | 'unreadable' | 'outside the workspace';

export interface Matches {
  files: { path: string; label: string; size: number }[];
  skipped: { path: string; reason: SkipReason }[];
}

/** Expands a glob below `base`, a real path in the workspace. */
export async function run({
  workspace,
  base,
  pattern,
}: {
  workspace: Workspace;
  base: string;
  pattern: string;
}): Promise<Matches> {
  const root = workspace.folders.find((folder) => isInside(folder, base))!;
  const [entries, isIgnored] = await Promise.all([
    globby(pattern, {
      cwd: base,
      dot: true,
      onlyFiles: false,
      followSymbolicLinks: false,
      expandDirectories: false,
      suppressErrors: true,
      ignore: ['**/.git/**', ...(pattern.includes('node_modules') ? [] : ['**/node_modules/**'])],
    }),
    isGitIgnored({ cwd: root, suppressErrors: true }),
  ]);

  // A project's logos are not what `src/**` is after.
  const wantsImages = /png|jpe?g|webp|gif/i.test(pattern) || entries.every((entry) => formatOf(entry) === 'image');
  const matches: Matches = { files: [], skipped: [] };
  for (const entry of entries.sort()) {
    const named = resolve(base, entry);
    const path = realPath(named);
    const skip = (reason: SkipReason): number => matches.skipped.push({ path: named, reason });
    try {
      const stats = statSync(path);
      if (stats.isDirectory() && path === named) continue;
      if (!isInside(root, named) || !contains(workspace, path)) skip('outside the workspace');
      else if (!stats.isFile()) skip('unreadable');
      else if ([named, path].some((name) => looksSecret(withSlashes(relative(root, name))))) skip('secret-looking');
      else if (isIgnored(named)) skip('ignored');
      else if (isBinary(path, wantsImages)) skip('binary');
      else matches.files.push({ path, label: labelOf(workspace, path), size: stats.size });
    } catch {
      skip('unreadable');
    }
  }
  return matches;
}

function isBinary(path: string, wantsImages: boolean): boolean {
  const format = formatOf(path);
  return format === 'text' ? looksBinary(startOf(path)) : format === 'image' && !wantsImages;
}

const sniffed = Buffer.alloc(SNIFFED_BYTES);

function startOf(path: string): Buffer {
  const file = openSync(path, 'r');
  try {
    return sniffed.subarray(0, readSync(file, sniffed));
  } finally {
    closeSync(file);
  }
}
