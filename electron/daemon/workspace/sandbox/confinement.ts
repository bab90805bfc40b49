import { existsSync } from 'node:fs';
import { homedir, tmpdir, userInfo } from 'node:os';
import { basename } from 'node:path';
import { unlessThrown } from '../../../contract/errors.ts';
import { isDirectory, isInside, realPath } from '../../../platform/paths.ts';
import type { Command } from '../../../platform/processes/watchdog.ts';
import type { Confinement } from '../../../platform/sandbox/plan.ts';
import { isSecretName, withoutKeys } from '../grants/redact.ts';
import { findSecrets } from '../secrets/find.ts';
import { cacheFolderOf, cacheVariables, useCacheFolder } from './caches.ts';
import { gitFoldersOf, isThere, repositoryOf, runUnaskedIn, runUnaskedInGit, surveyProject } from './project-files.ts';
import { toolchainsOf } from './toolchains.ts';

/** Hiding /tmp also gives a program an empty one of its own. */
const HIDDEN_ON_LINUX = ['/tmp', '/var/tmp', '/run/user', '/run/secrets', '/mnt/c/Users'];

/** What the user has opened to one run. All paths are real. */
export interface Reach {
  /** Where it runs. */
  folder: string;
  writes: string[];
  reads: string[];
  /** Protected files, and folders of them. */
  opened: string[];
  hosts: string[];
  /** Homeswarm's own folder. */
  home: string;
  /** It may commit, though not change what Git runs. */
  usesGit: boolean;
}

export interface Confined extends Confinement {
  env: NodeJS.ProcessEnv;
  /** Not there yet, and not to be made. */
  forbidden: string[];
  /** The files of the workspace that are hidden. */
  secrets: string[];
}

const within = (folders: string[], path: string): boolean => folders.some((folder) => isInside(folder, path));
const outermost = (paths: string[]): string[] =>
  [...new Set(paths)].filter((path) => !paths.some((other) => other !== path && isInside(other, path)));

/** The home folder is hidden whole and its toolchains are shown again, since no list of places for keys is complete. */
export async function confinementOf(
  reach: Reach,
  { command, env }: Command,
  temporaryFolder: string,
  signal: AbortSignal,
): Promise<Confined> {
  const { writes, opened, home } = reach;
  const onLinux = process.platform === 'linux';
  const homes = [homedir(), unlessThrown(() => userInfo().homedir) ?? '/'].filter((path) => path !== '/');
  const closed = [...homes, ...(onLinux ? [tmpdir(), ...HIDDEN_ON_LINUX] : [])].map(realPath);

  // A package of a monorepo needs what lies above it.
  const repository = [repositoryOf(reach.folder) ?? []]
    .flat()
    .filter((top) => !closed.some((one) => isInside(top, one)));
  const gitFolders = repository.flatMap(gitFoldersOf);
  const roots = outermost([...writes, ...reach.reads, ...repository]);
  const surveys = await Promise.all(roots.filter(isDirectory).map((root) => surveyProject(root, signal)));

  // A program can turn a path of the workspace into a link to anywhere.
  const programs = within(writes, command) ? [] : [command, realPath(command)];
  const toolchains = toolchainsOf(homes, env, programs).filter(
    (path) => !within([...writes, home], path) && !closed.some((one) => isInside(path, one)),
  );

  const writableGit = reach.usesGit && repository.some((top) => within(writes, top)) ? gitFolders : [];
  const guarded = [
    ...writes.filter(isDirectory).flatMap((folder) => runUnaskedIn(folder, homes.map(realPath).includes(folder))),
    ...writableGit.flatMap(runUnaskedInGit),
  ].filter((path) => basename(path) === '.git' || within(gitFolders, path) || !within(opened, path));
  const readOnly = [...guarded, ...surveys.flatMap(({ neverWritten }) => neverWritten)].filter(
    (path) => !writableGit.includes(path),
  );

  const homeIsExposed = within(writes, home);
  const cache = homeIsExposed ? temporaryFolder : cacheFolderOf(home, reach.folder);
  if (!homeIsExposed) await useCacheFolder(cache);
  const secrets = surveys.flatMap((survey) => survey.secrets).filter((path) => !within(opened, path));
  return {
    hidden: [...closed.filter((path) => !within(roots, path)), home, ...secrets],
    readable: [...new Set([...roots, ...gitFolders, ...toolchains, cache])].filter((path) => existsSync(path)),
    writable: [...writes, ...writableGit, cache],
    readOnly: [...new Set(onLinux ? readOnly.filter(isThere) : readOnly), ...(homeIsExposed ? [home] : [])],
    forbidden: onLinux ? [...new Set(guarded)].filter((path) => !isThere(path)) : [],
    secrets,
    hosts: reach.hosts,
    // Git would not look above a folder that is mounted by itself.
    env: { ...(await withoutSecrets(env)), ...cacheVariables(cache), GIT_DISCOVERY_ACROSS_FILESYSTEM: '1' },
  };
}

async function withoutSecrets(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const passes = async (name: string, value: string): Promise<boolean> => {
    // A team's command line travels in it.
    if (name === 'HOMESWARM_COMMAND') return true;
    // Git fails when it counts settings whose GIT_CONFIG_KEY_n are gone.
    if (name === 'GIT_CONFIG_COUNT' || isSecretName(name) || withoutKeys(value) !== value) return false;
    return (await findSecrets(value)).length === 0;
  };
  const kept: NodeJS.ProcessEnv = {};
  for (const [name, value = ''] of Object.entries(env)) if (await passes(name, value)) kept[name] = value;
  return kept;
}
