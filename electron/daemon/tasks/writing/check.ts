import { dirname } from 'node:path';
import type { Caller } from '../../../contract/caller.ts';
import { isInside } from '../../../platform/paths.ts';
import type { Program } from '../../../platform/processes/run-program.ts';
import { locate } from '../../workspace/workspace.ts';
import type { TaskDeps } from '../deps.ts';

export type Check = Program & { command: string };

/** Refuses a command that the user has not allowed. It will run in the workspace folder that holds `path`. */
export function planCheck({ grants }: Pick<TaskDeps, 'grants'>, command: string, caller: Caller, path: string): Check {
  const words = grants.allowedCommand(command, { client: caller.client });
  const workspace = grants.workspaceOf(caller);
  // The grant for a single file gives a program no folder to run in, so this asks for one.
  const folder = locate(workspace, workspace.folders.find((each) => isInside(each, path)) ?? dirname(path), 'write');
  return { command, words, folder, searchPath: caller.searchPath };
}
