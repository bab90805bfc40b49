import type { Caller } from '../../../contract/caller.ts';
import { isInside } from '../../../platform/paths.ts';
import type { Program } from '../../../platform/processes/run-program.ts';
import type { TaskDeps } from '../deps.ts';

export type Check = Program & { command: string };

/** Refuses a command that the user has not allowed. It will run in the workspace folder that holds `path`. */
export function planCheck({ grants }: Pick<TaskDeps, 'grants'>, command: string, caller: Caller, path: string): Check {
  const words = grants.allowedCommand(command);
  const folder = grants.workspaceOf(caller).folders.find((each) => isInside(each, path))!;
  return { command, words, folder, searchPath: caller.searchPath };
}
