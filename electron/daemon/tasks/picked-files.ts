import { existsSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import type { Caller } from '../../contract/caller.ts';
import { WINDOW_CLIENT } from '../../contract/client.ts';
import { HomeswarmError } from '../../contract/errors.ts';
import type { TaskSummary } from '../../contract/task.ts';
import { expandTilde } from '../../platform/home.ts';
import { isDirectory, isInside, realPath } from '../../platform/paths.ts';

/** The real path of something that the user has pointed at in the window. */
export function pickedPath(given: string): string {
  const path = expandTilde(given);
  if (!isAbsolute(path)) throw new HomeswarmError('invalid', `"${given}" is not a full path. Choose it from a list.`);
  if (!existsSync(path))
    throw new HomeswarmError('not_found', `${given} is not there. It may have been moved or deleted.`);
  return realPath(path);
}

/** The folders that hold what was picked are this one call's own. No grant is stored, so no client gains anything. */
export function withPicked(caller: Caller, picked: string[]): { caller: Caller; files: string[] } {
  const paths = [...new Set(picked.map(pickedPath))];
  const folders = paths.filter(isDirectory);
  const outermost = folders.filter((folder) => !folders.some((other) => other !== folder && isInside(other, folder)));
  const loose = paths.filter((path) => !outermost.some((folder) => isInside(folder, path)));
  const own = [...outermost, ...commonFolders(loose)].map((path) => ({ path, chosen: true }));
  return { caller: { ...caller, client: WINDOW_CLIENT, folders: own }, files: paths };
}

/** The deepest folder that holds all of the files, or one for each drive. Their labels start there. */
function commonFolders(files: string[]): string[] {
  if (files.length === 0) return [];
  let folder = dirname(files[0]!);
  while (folder !== dirname(folder) && !files.every((file) => isInside(folder, file))) folder = dirname(folder);
  return [folder, ...commonFolders(files.filter((file) => !isInside(folder, file)))];
}

/** A task from the window may hold text of files that no client may read, and proposals for files that none may write. */
export function refuseIfUsersOwn(task: TaskSummary | undefined): void {
  if (task?.client !== WINDOW_CLIENT) return;
  throw new HomeswarmError('refused', `Task ${task.id} was started in Homeswarm's window, and is the user's own.`, {
    remedy: 'The user can copy its result from there.',
  });
}
