import pLimit from 'p-limit';
import type { Caller } from '../../contract/caller.ts';
import { wordsOf } from '../../contract/command-line.ts';
import { HomeswarmError, unlessThrown } from '../../contract/errors.ts';
import type { TaskSummary } from '../../contract/task.ts';
import { withoutKeys } from '../workspace/grants/redact.ts';
import { clientOutputAt } from '../workspace/reading/client-outputs.ts';
import { STANDARD_INPUT } from '../workspace/reading/formats.ts';
import { printedListing } from '../workspace/reading/printed.ts';
import type { Direct } from '../workspace/reading/references.ts';
import type { Listing } from '../workspace/reading/source.ts';
import type { ActiveTask } from './active-task.ts';
import { folderToRunIn, nameOf, outputOf } from './command-output.ts';
import type { TaskDeps } from './deps.ts';
import type { Outcome, Prepared, Runner } from './tasks.ts';

const inTurn = pLimit(4);

/** It may be called twice for one task, so it changes nothing. `given` must be JSON. */
type Prepare<Deps, Given, Input> = (deps: Deps, given: Given, caller: Caller) => Promise<Prepared<Input>>;

/** What a stored input gains when its `files` name commands. */
interface Commands {
  /** Until they have run: the call, sealed, since a command may hold keys. */
  toRun?: { call: string; hasStarted?: boolean };
  hasRun?: { at: number; notes: string[] };
}

interface SealedCall<Given> {
  given: Given;
  caller: Caller;
  commands: string[];
}

/**
 * Starts the task of a tool that reads `files`. A command may outlast the caller's patience, so it is the task that runs
 * it. Until then the call is prepared with no output, which refuses all that can be refused before anything has run.
 */
export function startReading<Deps extends TaskDeps, Given, Input>(
  deps: Deps & { caller: Caller },
  prepare: Prepare<Deps, Given, Input>,
  given: Given,
): Promise<TaskSummary> {
  const { caller, grants, vault } = deps;
  return deps.tasks.start<Input & Commands>(caller, async () => {
    const commands = new Set<string>();
    const notYetRun = (command: string): Listing => {
      wordsOf(command);
      folderToRunIn(grants.workspaceOf(caller));
      // With a window open, the task asks there.
      if (!grants.requests.attended) grants.allowedCommand(command, caller);
      commands.add(command);
      return { sources: [{ label: nameOf(command), text: 'Not run yet.', size: 0 }], unread: [], notes: [] };
    };
    const prepared = await prepare(readingFor(deps, caller, notYetRun), given, caller);
    if (commands.size === 0) return prepared as Prepared<Input & Commands>;
    const call = vault.seal(JSON.stringify({ given, caller, commands: [...commands] } satisfies SealedCall<Given>));
    return { ...prepared, title: withoutKeys(prepared.title), input: { ...prepared.input, toRun: { call } } };
  });
}

/** The runner of such a task. Its commands run at most once: a restart or a retry reads the output that was stored. */
export function readingRunner<Deps extends TaskDeps, Given, Input extends object>(
  deps: Deps,
  prepare: Prepare<NoInfer<Deps>, Given, Input>,
  run: (deps: NoInfer<Deps>, input: Input, task: ActiveTask) => Promise<Outcome>,
): Runner<Input & Commands> {
  return async (input, task) => {
    const { toRun, hasRun } = input;
    if (toRun) return run(deps, await afterCommands(deps, prepare, input, task), task);
    if (hasRun)
      task.note(...hasRun.notes, `No command was run again: the output is from ${new Date(hasRun.at).toISOString()}.`);
    return run(deps, input, task);
  };
}

async function afterCommands<Deps extends TaskDeps, Given, Input extends object>(
  deps: Deps,
  prepare: Prepare<Deps, Given, Input>,
  stored: Input & Commands,
  task: ActiveTask,
): Promise<Input> {
  const { tasks, grants } = deps;
  const { given, caller, commands } = openedCall<Given>(deps, stored);
  const outputs = new Map<string, Listing>();
  await inTurn(async () => {
    task.signal.throwIfAborted();
    tasks.replaceInput(task.id, { ...stored, toRun: { ...stored.toRun, hasStarted: true } });
    task.started({ name: task.record.backend });
    for (const command of commands) {
      const output = await outputOf(deps, command, caller, task);
      task.note(...output.notes, ...savedCopyOf(deps, output, task));
      outputs.set(command, output);
    }
  });
  task.workingSince = undefined;

  const { input } = await prepare(
    readingFor(deps, caller, (command) => outputs.get(command)!),
    given,
    caller,
  );
  task.signal.throwIfAborted();
  grants.uses.keep(task.id, grants.uses.ofCall(caller));
  // An output file is held to what it was at the call, so that a change made while the command ran is not lost.
  const { output, apply } = stored as { output?: unknown; apply?: boolean };
  const ready = { ...input, output, apply, hasRun: { at: Date.now(), notes: [...task.record.notes] } };
  tasks.replaceInput(task.id, ready);
  return ready;
}

function openedCall<Given>({ vault }: TaskDeps, { toRun }: Commands): SealedCall<Given> {
  const remedy = 'Make the call again to have it run.';
  const json = vault.open(toRun!.call);
  if (!json) throw new HomeswarmError('failed', 'The command was lost when secret.key changed.', { remedy });
  const call = JSON.parse(json) as SealedCall<Given>;
  if (!toRun!.hasStarted) return call;
  const names = call.commands.map(nameOf).join(', ');
  throw new HomeswarmError('failed', `This task may have started ${names} already, so it does not run it again.`, {
    remedy,
  });
}

/** So that the caller can open the lines around an excerpt without running it again. */
function savedCopyOf({ savedResults }: TaskDeps, { sources: [source] }: Listing, task: ActiveTask): string[] {
  const saved = source && 'text' in source && unlessThrown(() => savedResults.save(source.text, task.id));
  return saved ? [`Its output is in ${saved.path}.`] : [];
}

function readingFor<Deps extends TaskDeps>(deps: Deps, caller: Caller, outputOf: Direct['outputOf']): Deps {
  const { standardInput: text } = caller;
  const direct: Direct = {
    outputOf,
    standardInput: text === undefined ? undefined : () => printedListing([{ label: STANDARD_INPUT, text }]),
    clientOutputAt: (path, projects) => clientOutputAt(path, caller, projects),
  };
  return { ...deps, stored: { ...deps.stored, direct } };
}
