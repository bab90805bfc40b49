import type { Caller } from '../../contract/caller.ts';
import { HomeswarmError } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { clip, formatBytes } from '../../contract/text.ts';
import { describeExit } from '../../platform/processes/watchdog.ts';
import { allowedRun } from '../workspace/grants/allowed-run.ts';
import { withoutKeys } from '../workspace/grants/redact.ts';
import { OUTPUT_ENDING } from '../workspace/reading/formats.ts';
import { printedListing } from '../workspace/reading/printed.ts';
import type { Listing } from '../workspace/reading/source.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { ActiveTask } from './active-task.ts';
import type { TaskDeps } from './deps.ts';

export const nameOf = (command: string): string => `run:${clip(withoutKeys(command), 120)}`;

export function folderToRunIn({ folders: [folder] }: Workspace): string {
  if (folder) return folder;
  const remedy = 'The user can add one with `homeswarm allow folder DIR`.';
  throw new HomeswarmError('refused', 'There is no workspace for a command to run in.', { remedy });
}

/** Runs the command of a `run:` reference. Any exit code is a result, and the first note gives it. */
export async function outputOf(deps: TaskDeps, command: string, caller: Caller, task: ActiveTask): Promise<Listing> {
  const workspace = deps.grants.workspaceFor(task.id, deps.grants.workspaceOf(caller));
  const seconds = deps.settings.current.checkSeconds;
  const name = nameOf(command);
  const kept = new OutputEnd();
  task.report(`Running ${name.slice('run:'.length)}`);
  const { exitCode, exit, timedOut, notes } = await allowedRun(
    deps,
    {
      ...{ command, workspace, seconds, folder: folderToRunIn(workspace), searchPath: caller.searchPath },
      byModel: true,
      onOutput: (text) => kept.add(text),
    },
    { client: caller.client, taskId: task.id, signal: task.signal, held: (reason) => task.held(reason) },
  );

  const ending = exitCode === undefined ? describeExit(exit) : `ended with exit code ${exitCode}`;
  const outcome = `${name} ${timedOut ? `was stopped after ${seconds} s (the setting checkSeconds)` : ending}.`;
  const unread = [
    ...(timedOut ? [`${name} did not finish, so its output is not complete.`] : []),
    ...(kept.isCut ? [`${name} printed over ${formatBytes(LIMITS.printedBytes)}, and only the end was kept.`] : []),
  ];
  const printed = kept.text();
  const text = printed.trim() === '' ? `${outcome} It printed nothing.` : printed;
  const listing = await printedListing([{ label: name + OUTPUT_ENDING, text, origin: command }], {
    unread,
    notes: [outcome, ...notes],
  });
  return { ...listing, sources: listing.sources.map((source) => ({ ...source, hasFailed: exitCode !== 0 })) };
}

/** As much of the end of an output as may be read. */
class OutputEnd {
  isCut = false;
  readonly #chunks: string[] = [];
  #bytes = 0;

  add(chunk: string): void {
    this.#chunks.push(chunk);
    this.#bytes += Buffer.byteLength(chunk);
    while (this.#bytes > LIMITS.printedBytes) {
      this.#bytes -= Buffer.byteLength(this.#chunks.shift()!);
      this.isCut = true;
    }
  }

  text(): string {
    const text = this.#chunks.join('');
    // Half a line could hold half a key, which nothing would recognise.
    return this.isCut ? text.slice(text.indexOf('\n') + 1) : text;
  }
}
