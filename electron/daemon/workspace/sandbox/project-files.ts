import { existsSync, lstatSync, readFileSync, renameSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { isDirectory, realPath, relativeTo } from '../../../platform/paths.ts';
import { runUtility } from '../../../platform/processes/run-program.ts';
import { findProgram } from '../../../platform/processes/search-path.ts';
import { looksSecret, whyNeverWritten } from '../grants/rules.ts';

/** @limit Entries of a folder among which the sandbox looks for secret files to hide */
const MOST_ENTRIES = 200_000;
const GIT_SECONDS = 30;
const DEPENDENCIES = new Set(['node_modules', 'site-packages', '__pycache__', 'target']);

/** Other programs run what these say as soon as the folder is opened or committed. */
const RUN_UNASKED = [
  ...['.git', '.mcp.json', '.husky', '.githooks', '.envrc', '.vscode', '.idea', '.zed', '.cursor', '.codex'],
  ...['.gemini', '.claude', 'opencode.json', 'opencode.jsonc'],
];
const IN_HOME = ['.bashrc', '.bash_profile', '.profile', '.zshrc', '.zshenv', '.zprofile', '.gitconfig'];
/** What of Git's own data can make it run a program. */
const IN_GIT = ['hooks', 'config', 'config.worktree', 'commondir', 'modules'];

export interface ProjectFiles {
  /** Those that look secret, but for what is committed, as the keys of tests are. */
  secrets: string[];
  /** Clients' configs and Git's data, at any depth. */
  neverWritten: string[];
}

/** Looks through a folder, the top levels first. */
export async function surveyProject(root: string, signal: AbortSignal): Promise<ProjectFiles> {
  const found: ProjectFiles = { secrets: [], neverWritten: [] };
  const folders = [root];
  let seen = 0;
  for (const folder of folders) {
    signal.throwIfAborted();
    if (seen > MOST_ENTRIES) break;
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      seen++;
      const path = join(folder, entry.name);
      if (whyNeverWritten(relativeTo(root, path))) found.neverWritten.push(path);
      if (looksSecret(entry.isDirectory() ? `${path}/` : path)) found.secrets.push(path);
      else if (entry.isDirectory() && entry.name !== '.git' && !DEPENDENCIES.has(entry.name)) folders.push(path);
    }
  }
  const tracked = found.secrets.length > 0 ? await trackedIn(root, signal) : new Set();
  return { ...found, secrets: found.secrets.filter((path) => !tracked.has(relativeTo(root, path))) };
}

async function trackedIn(root: string, signal: AbortSignal): Promise<Set<string>> {
  const git = repositoryOf(root) && (await findProgram('git', ['/usr/bin', '/usr/local/bin', '/opt/homebrew/bin']));
  if (!git) return new Set();
  const args = ['-c', 'core.fsmonitor=false', 'ls-files', '-z'];
  const { passed, stdout } = await runUtility(git, args, { cwd: root, seconds: GIT_SECONDS, signal });
  return new Set(passed ? stdout.split('\0') : []);
}

/** The top of the repository that holds the folder. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** Where a repository's data is, which for a worktree is in two places elsewhere. */
export function gitFoldersOf(repository: string): string[] {
  const namedIn = (file: string): string[] => {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > 4096) return [];
    return [resolve(dirname(file), readFileSync(file, 'utf8').replace('gitdir:', '').trim())];
  };
  const [own = join(repository, '.git')] = namedIn(join(repository, '.git'));
  const folders = [own, ...namedIn(join(own, 'commondir'))].map(realPath);
  return folders.filter((folder) => isDirectory(folder) && existsSync(join(folder, 'HEAD')));
}

export const runUnaskedIn = (folder: string, isHome: boolean): string[] =>
  [...RUN_UNASKED, ...(isHome ? IN_HOME : [])].map((name) => join(folder, name));

export const runUnaskedInGit = (gitFolder: string): string[] => IN_GIT.map((name) => join(gitFolder, name));

export const isThere = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** Linux cannot forbid a name that is not there yet. So what was made under one is renamed, and nothing is lost. */
export function setAside(paths: string[]): string[] {
  return paths.filter(isThere).map((path) => {
    const aside = `${path}.set-aside-${Date.now()}`;
    renameSync(path, aside);
    return `${path} was made while the program ran. Other programs would obey it, so it is now ${basename(aside)}.`;
  });
}
