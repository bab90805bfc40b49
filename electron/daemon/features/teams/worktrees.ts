import { existsSync, mkdirSync, rmdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { HomeswarmError, messageOf } from '../../../contract/errors.ts';
import { sha256 } from '../../../platform/ids.ts';
import { realPath } from '../../../platform/paths.ts';
import { runUtility } from '../../../platform/processes/run-program.ts';
import type { Member } from './format/member.ts';
import { rulesForCopy } from './format/tool-lists.ts';
import type { Environment } from './format/values.ts';

const GIT_SECONDS = 10 * 60;
/** Ignored files may be someone's work too, unless a tool makes them again. */
const REBUILT = /[ /](node_modules|\.?venv|vendor|\.bundle|__pycache__|\.\w*cache)\/"?$|\.DS_Store$/;

async function git(folder: string, args: string[], env?: Environment): Promise<string> {
  const options = { env: { ...process.env, ...env }, seconds: GIT_SECONDS };
  const { passed, stdout, stderr, exit } = await runUtility('git', ['-C', folder, ...args], options);
  if (passed) return stdout.replace(/\r?\n$/, '');
  if (exit.errorCode === 'ENOENT')
    throw new HomeswarmError('unavailable', 'Worktrees need Git, which was not found. Install it.');
  throw new HomeswarmError('failed', stderr.trim().split('\n').at(-1) || `git ${args[0]} failed.`);
}

/** The Git worktrees of one session: one for each repository and name. */
export class Worktrees {
  /** By `<repository>:<name>`. */
  readonly paths = new Map<string, string>();

  constructor(
    private readonly folder: string,
    readonly sharedName: string,
    private readonly everyone: boolean,
    private readonly environment: Environment,
    private readonly note: (message: string) => void,
  ) {}

  nameFor({ worktree = this.everyone }: Member): string | undefined {
    return worktree === true ? this.sharedName : worktree || undefined;
  }

  /** The member with each of its directories at its place in a worktree. What it may not touch, it may not there. */
  async moved(member: Member): Promise<Member> {
    const name = this.nameFor(member);
    if (!name) return member;
    const disallowed = new Set(member.disallowed);
    const moved: string[] = [];
    for (const directory of member.directories.map(realPath)) {
      const repository = repositoryOf(directory);
      if (!repository) this.note(`${directory} is not in a Git repository, so ${member.name} works on it directly.`);
      const copy = repository && (await this.#open(repository, name));
      moved.push(copy ? join(copy, relative(repository, directory)) : directory);
      if (copy) for (const rule of rulesForCopy(member.disallowed, repository, copy)) disallowed.add(rule);
      // Git does not know a folder that holds no tracked file.
      if (existsSync(directory)) mkdirSync(moved.at(-1)!, { recursive: true });
    }
    return { ...member, directories: moved, disallowed: [...disallowed] };
  }

  async close(): Promise<void> {
    for (const path of this.paths.values()) {
      const reason = await removeIfUnused(path, this.folder, this.environment);
      if (reason) this.note(`Kept the worktree ${path}: ${reason}.`);
    }
  }

  async #open(repository: string, name: string): Promise<string> {
    const path = join(this.folder, `${basename(repository)}-${sha256(repository).slice(0, 8)}`, name);
    if (!existsSync(join(path, '.git'))) {
      const run = (...args: string[]): Promise<string> => git(repository, args, this.environment);
      const isNew = (await run('branch', '--list', name)) === '';
      // One whose folder was deleted by hand still holds the branch. `prune` would also drop those on absent drives.
      const holder = isNew ? '' : await run('branch', '--list', name, '--format=%(worktreepath)');
      if (holder && !existsSync(holder)) await run('worktree', 'remove', holder);
      await run('worktree', 'add', ...(isNew ? ['-b', name, path, 'HEAD'] : [path, name])).catch((error: unknown) => {
        const remedy = isNew ? 'The repository needs a first commit.' : 'Choose another name, or remove that worktree.';
        throw new HomeswarmError('failed', `No worktree "${name}" of ${repository}: ${messageOf(error)}. ${remedy}`);
      });
    }
    this.paths.set(`${repository}:${name}`, path);
    return path;
  }
}

function repositoryOf(directory: string): string | undefined {
  if (existsSync(join(directory, '.git'))) return directory;
  return dirname(directory) === directory ? undefined : repositoryOf(dirname(directory));
}

/** Removes a worktree, and the folders that this empties up to `top`. Says why not when it holds work, or may. */
export async function removeIfUnused(path: string, top: string, env?: Environment): Promise<string | undefined> {
  const run = (...args: string[]): Promise<string> => git(path, args, env);
  try {
    const status = (await run('status', '--porcelain', '--untracked-files=normal', '--ignored')).split('\n');
    const held = status.filter((line) => line && !(line.startsWith('!!') && REBUILT.test(line)));
    if (held.some((line) => !line.startsWith('!!'))) return 'it has uncommitted changes';
    if (held.length > 0) return `it has files that Git ignores, such as ${held[0]!.slice(3)}`;
    const branch = await run('branch', '--show-current');
    const own = await run('rev-list', '-1', 'HEAD', '--not', `--exclude=${branch}`, '--branches', '--remotes');
    if (own) return 'it has unpushed commits';
    // From outside, because Windows cannot remove the folder that a process is in.
    await git(resolve(path, await run('rev-parse', '--git-common-dir')), ['worktree', 'remove', path], env);
  } catch (error) {
    return messageOf(error).replace(/\.$/, '');
  }
  try {
    for (let folder = dirname(path); folder.length >= top.length; folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // It holds another worktree.
  }
  return undefined;
}
