import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, parse, resolve } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { unlessThrown } from '../../../contract/errors.ts';
import { getOrCreate } from '../../../contract/maps.ts';
import { isInside, relativeTo } from '../../../platform/paths.ts';
import { withoutBom } from './formats.ts';
import { readStart } from './text-file.ts';

const GIT_MS = 5000;
const POINTER_BYTES = 8192;

/**
 * Whether Git ignores a full path under `root`, by all of its sources. A folder's path ends in a slash. `holds` says
 * whether a folder has an entry of some name.
 */
export function gitIgnores(root: string, holds: (folder: string, name: string) => boolean): (path: string) => boolean {
  const outer = repositoryAbove(root);
  const isIgnored = rulesFrom(outer ?? root, holds);
  // A project may lie in a folder that a repository around it ignores, such as one for the dotfiles of a home folder.
  return outer && isIgnored(`${root}/`) ? rulesFrom(root, holds) : isIgnored;
}

function repositoryAbove(root: string): string | undefined {
  for (let folder = root; folder !== parse(folder).root; folder = dirname(folder))
    if (existsSync(join(folder, '.git'))) return folder === root ? undefined : folder;
  return undefined;
}

function rulesFrom(top: string, holds: (folder: string, name: string) => boolean): (path: string) => boolean {
  const known = new Map<string, Ignore>();
  const rulesIn = (folder: string): Ignore =>
    getOrCreate(known, folder, () => {
      const inherited = folder === top ? ignore() : rulesIn(dirname(folder));
      // The last has the last word.
      const files = [
        ...(holds(folder, '.git') ? [usersFile(folder), excludeFile(folder)] : []),
        ...(holds(folder, '.gitignore') ? [join(folder, '.gitignore')] : []),
      ];
      const patterns = files.flatMap((file) => patternsOf(file, folder === top ? '' : relativeTo(top, folder)));
      return patterns.length > 0 ? ignore().add(inherited).add(patterns) : inherited;
    });
  return (given) => {
    const path = resolve(given);
    if (path === top || !isInside(top, path)) return false;
    return rulesIn(dirname(path)).ignores(relativeTo(top, path) + (given.endsWith('/') ? '/' : ''));
  };
}

/** As they would be written in the top folder. */
function patternsOf(file: string, folder: string): string[] {
  const text = unlessThrown(() => (statSync(file).isFile() ? readFileSync(file, 'utf8') : '')) ?? '';
  const lines = withoutBom(text)
    .split(/\r?\n/)
    .filter((line) => /^[^#]/.test(line) && /[^\s!/]/.test(line));
  if (folder === '') return lines;
  const prefix = folder.replace(/[\\*?[\]]/g, '\\$&');
  return lines.map((line) => {
    const [, not = '', pattern = ''] = /^(!?)(.*)$/s.exec(line)!;
    return `${not}/${prefix}/${/\/\s*\S/.test(pattern) ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
  });
}

/** Only Git knows which of its many config files hold for a repository. Reading one runs nothing that it names. */
function usersFile(repository: string): string {
  const args = ['-C', repository, 'config', '--path', '--get', 'core.excludesFile'];
  const named = unlessThrown(() =>
    execFileSync('git', args, { cwd: homedir(), encoding: 'utf8', stdio: 'pipe', timeout: GIT_MS, windowsHide: true }),
  );
  if (named !== undefined) return resolve(repository, named.trim());
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
}

/** In a submodule or a worktree, `.git` is a file that leads to Git's folder, and a worktree's leads on to the main one. */
function excludeFile(repository: string): string {
  const follow = (folder: string, name: string): string | undefined => {
    const path = join(folder, name);
    const text = unlessThrown(() => (statSync(path).isFile() ? readStart(path, POINTER_BYTES).toString() : undefined));
    const target = text?.replace(/^gitdir:/, '').trim();
    // Merely resolving a Windows share sends the user's credentials to its server.
    return target && !/^[\\/]{2}/.test(target) ? resolve(folder, target) : undefined;
  };
  const own = follow(repository, '.git') ?? join(repository, '.git');
  return join(follow(own, 'commondir') ?? own, 'info', 'exclude');
}
