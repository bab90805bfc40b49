import { dirname } from 'node:path';
import type { Caller } from '../../../contract/caller.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import { isInside } from '../../../platform/paths.ts';
import type { Program } from '../../../platform/processes/run-program.ts';
import { runGranted } from '../../workspace/sandbox/run-granted.ts';
import { outputWithoutSecrets } from '../../workspace/secrets/masks.ts';
import { locate, type Workspace } from '../../workspace/workspace.ts';
import type { ActiveTask } from '../active-task.ts';
import type { TaskDeps } from '../deps.ts';
import { excerptOf, type Run } from './failures.ts';
import { Pace, type Patience } from './pace.ts';

export interface Check extends Program {
  command: string;
  /** Left out, its folder alone. */
  workspace?: Workspace;
}

export interface CheckRun extends Run {
  /** Why we ended it, if we did. */
  cutOff?: string;
}

/** Refuses a command that the user has not allowed. It will run in the workspace folder that holds `path`. */
export function planCheck({ grants }: Pick<TaskDeps, 'grants'>, command: string, caller: Caller, path: string): Check {
  const words = grants.allowedCommand(command, { client: caller.client });
  const workspace = grants.workspaceOf(caller);
  // The grant for a single file gives a program no folder to run in, so this asks for one.
  const folder = locate(workspace, workspace.folders.find((each) => isInside(each, path)) ?? dirname(path), 'write');
  return { command, words, folder, workspace, searchPath: caller.searchPath };
}

/** Runs one batch's check. The first run sets the pace that the later ones are held to. */
export class Checker {
  #patience?: Patience;

  constructor(
    private readonly deps: TaskDeps,
    private readonly task: ActiveTask,
    private readonly check: Check,
  ) {}

  async run(): Promise<CheckRun> {
    const { deps, task, check } = this;
    const seconds = deps.settings.current.checkSeconds;
    const asker = { client: task.record.client, taskId: task.id, signal: task.signal };
    deps.grants.allowedCommand(check.command, asker);
    const workspace = deps.grants.workspaceFor(
      task.id,
      check.workspace ?? { folders: [check.folder], home: deps.home },
    );
    task.report(`Running ${check.command}`);
    const pace = new Pace(this.#patience);
    try {
      const watch = { onOutput: (text: string): void => pace.heard(text), enough: pace.hangs };
      const run = { ...check, ...watch, workspace, seconds, isCheck: true };
      const { notes, ...result } = await runGranted(deps, { ...run, commands: [check.command] }, asker);
      task.note(...notes);
      if (pace.hangs.aborted) return { ...result, passed: false, cutOff: pace.describeHang() };
      if (result.timedOut && !this.#patience) throw tooSlow(seconds, await outputWithoutSecrets(result.output));
      this.#patience ??= pace.patience(seconds);
      return { ...result, cutOff: result.timedOut ? `The check ran out of time after ${seconds} s.` : undefined };
    } finally {
      pace.stop();
    }
  }
}

function tooSlow(seconds: number, output: string): HomeswarmError {
  return new HomeswarmError(
    'failed',
    `The check ran out of time (${seconds} s) before any edit, so nothing was written.`,
    {
      remedy:
        `Use one that is quicker and does not watch for changes, or raise the setting checkSeconds.\n${excerptOf(output.trim(), 300)}`.trim(),
    },
  );
}
