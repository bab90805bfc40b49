import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import { HomeswarmError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { expandTilde } from '../../platform/home.ts';
import { isDirectory, isInside, realPath, relativeTo, withSlashes } from '../../platform/paths.ts';
import { NeedsGrant, type Need } from './grants/needs-grant.ts';
import { whyNeverWritten } from './grants/rules.ts';

export type Access = 'read' | 'write';

/** What a caller may reach. All paths are real. */
export interface Workspace {
  /** Those that may be read and written in: the caller's own, then the granted ones. */
  folders: string[];
  /** Granted files and folders that may only be read. */
  readable?: string[];
  /** Granted files that may be read and written. */
  writable?: string[];
  /** Those of `folders` that need no grant. Left out, all of them. */
  own?: string[];
  /** Whose grants count. */
  client?: string;
  /** Homeswarm's own folder, which holds its tokens and is in no workspace. */
  home: string;
  /** Hears of each path that is found to be in it. */
  noteUse?(real: string, access: Access): void;
}

/** The folder, or the single granted file, through which a path is reached. */
export function rootOf(workspace: Workspace, real: string, access: Access = 'read'): string | undefined {
  const holds = (root: string): boolean => isInside(root, real);
  return (
    workspace.folders.find(holds) ??
    (access === 'read' ? workspace.readable?.find(holds) : undefined) ??
    workspace.writable?.find((file) => file === real)
  );
}

export const contains = (workspace: Workspace, real: string, access: Access = 'read'): boolean =>
  !isInside(workspace.home, real) && rootOf(workspace, real, access) !== undefined;

/** The folders in which a relative path is looked for, in order. */
export const searchedFolders = ({ folders, readable = [] }: Workspace): string[] => [
  ...folders,
  ...readable.filter(isDirectory),
];

/** The least grant that gives this access. */
export const needFor = (real: string, access: Access, client?: string): Need => ({
  kind: access === 'write' && isDirectory(real) ? 'folder' : access,
  value: real,
  client,
});

/** The real path of a file or folder that may be used so. It need not exist. */
export function locate(workspace: Workspace, path: string, access: Access = 'read'): string {
  const { home, client } = workspace;
  const folders = searchedFolders(workspace);
  const given = expandTilde(path);
  if (given.length > LIMITS.pathLength) {
    throw new HomeswarmError(
      'too_large',
      `A path is over ${LIMITS.pathLength} characters. Pass paths, not the text of files.`,
    );
  }
  if (given.includes('\0')) throw new HomeswarmError('invalid', 'A path holds a NUL character. Remove it.');
  if (!isAbsolute(given) && folders.length === 0) {
    const remedy = 'Give a full path, which the user can then allow.';
    throw new HomeswarmError('refused', `There is no workspace for "${path}" to be in. ${remedy}`);
  }
  const candidates = isAbsolute(given) ? [resolve(given)] : folders.map((folder) => resolve(folder, given));
  // Merely resolving a Windows share sends the user's credentials to its server.
  const foreignShare = candidates[0]!.startsWith('\\\\') && !contains(workspace, candidates[0]!);
  const named = foreignShare ? candidates[0]! : (candidates.find(existsSync) ?? candidates[0]!);
  const real = foreignShare ? named : realPath(named);
  if (contains(workspace, real, access)) {
    workspace.noteUse?.(real, access);
    return real;
  }
  if (isInside(home, real)) {
    throw new HomeswarmError('refused', `"${path}" is in Homeswarm's own folder. For a task's result, pass task:ID.`);
  }
  const how = real === named ? 'is' : `is a link to ${real}, which is`;
  const where = contains(workspace, real)
    ? 'allowed only for reading'
    : `outside the workspace (${folders.join(', ') || 'there is none'})`;
  const need = foreignShare ? { kind: access, value: real, client } : needFor(real, access, client);
  throw new NeedsGrant(`"${path}" ${how} ${where}.`, need);
}

/** The real path of a file that may be created or replaced. */
export function locateForWriting(workspace: Workspace, path: string): string {
  const real = locate(workspace, path, 'write');
  const reason = whyNeverWritten(withSlashes(real)) ?? whyNeverWritten(withSlashes(path));
  if (reason) throw new HomeswarmError('refused', `"${path}" is never written: ${reason}. Choose another path.`);
  const existing = nearestExisting(real);
  // On Windows even the root is missing once a drive is unplugged or a share is out of reach.
  if (!existsSync(existing))
    throw new HomeswarmError('not_found', `"${path}" cannot be made: ${existing} cannot be reached. Connect it again.`);
  if (/[/\\]$/.test(path) || (existing === real && !statSync(real).isFile())) {
    throw new HomeswarmError('invalid', `"${path}" is a folder or a device. Name a file.`);
  }
  if (existing !== real && !isDirectory(existing)) {
    throw new HomeswarmError(
      'invalid',
      `"${path}" cannot be made, because ${existing} is a file. Choose another path.`,
    );
  }
  return real;
}

/** The path itself, or the deepest of its folders that exists, or else its root. */
export const nearestExisting = (path: string): string =>
  existsSync(path) || path === dirname(path) ? path : nearestExisting(dirname(path));

/** How a path is shown to models: relative to the first folder where it can be. */
export function labelOf(workspace: Workspace, real: string): string {
  const first = workspace.folders[0] ?? searchedFolders(workspace)[0];
  return first && isInside(first, real) ? relativeTo(first, real) : withSlashes(real);
}
