import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import type { Caller } from '../../../contract/caller.ts';
import type { Grant, GrantKind } from '../../../contract/grant.ts';
import { isDirectory, isInside, realPath } from '../../../platform/paths.ts';
import type { Workspace } from '../workspace.ts';
import { canBeProject } from './rules.ts';
import type { Use } from './uses.ts';

interface Standing {
  home: string;
  client?: string;
  /** The folders that need no grant. */
  own: string[];
  /** Of a task: the folders that it started with. */
  started?: string[];
}

export function projectFoldersOf(caller: Caller): string[] {
  const userHome = realPath(homedir());
  return caller.folders
    .filter(({ path }) => isAbsolute(path) && isDirectory(path))
    .map(({ path, chosen }) => ({ path: realPath(path), chosen }))
    .filter(({ path, chosen }) => chosen || canBeProject(path, userHome, process.platform))
    .map(({ path }) => path);
}

/** A workspace that reads the grants anew whenever it is used. Stored, or sent to a worker, it is a plain record. */
export function liveWorkspace(
  { home, client, own, started }: Standing,
  grants: () => Grant[],
  onUse: (use: Use) => void,
): Workspace {
  const granted = (kind: GrantKind): string[] =>
    grants().flatMap((grant) => (grant.kind === kind && (grant.client ?? client) === client ? grant.value : []));
  const workspace: Workspace = {
    home,
    client,
    own,
    get folders() {
      const open = [...new Set([...own, ...granted('folder')])];
      if (!started) return open;
      const left = started.filter((folder) => open.some((each) => isInside(each, folder)));
      // Otherwise its relative paths would come to mean another folder.
      return left[0] === started[0] ? left : [];
    },
    get readable() {
      return granted('read');
    },
    get writable() {
      return granted('write');
    },
  };
  const noted: Use[] = [];
  const noteUse: Workspace['noteUse'] = (path, access) => {
    if (own.some((folder) => isInside(folder, path))) return;
    if (noted.some((use) => use.access === access && isInside(use.path, path))) return;
    onUse({ path, access, client });
    if (isDirectory(path)) noted.push({ path, access });
  };
  // Not enumerable, since a function cannot be sent to a worker.
  return Object.defineProperty(workspace, 'noteUse', { value: noteUse });
}
