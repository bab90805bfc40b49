import { setImmediate as breathe } from 'node:timers/promises';
import pLimit from 'p-limit';
import pMap from 'p-map';
import { HomeswarmError, messageOf } from '../../../contract/errors.ts';
import type { FileChange } from '../../../contract/task.ts';
import { clip } from '../../../contract/text.ts';
import { sha256 } from '../../../platform/ids.ts';
import { runProgram, type ProgramResult } from '../../../platform/processes/run-program.ts';
import { isOwnFault } from '../../inference/parts/map.ts';
import { hashOf, type Journal, type Proposal } from '../../workspace/writing/journal.ts';
import type { ActiveTask } from '../active-task.ts';
import type { TaskDeps } from '../deps.ts';
import type { Check } from './check.ts';
import { mentions, newFailure } from './failures.ts';

const REPAIR_ROUNDS = 2;
const MOST_REPAIRED_FILES = 10;

// One batch's edits would be blamed for another's failure if their checks overlapped.
const oneCheckedBatch = pLimit(1);

export interface StagedEdit extends Proposal {
  label: string;
  change: FileChange;
}

interface Writing<Edit> {
  /** False only proposes. */
  apply: boolean;
  check?: Check;
  /** Makes the edit anew from the original, knowing how it failed the check. Undefined when it has no other. */
  repair: (edit: Edit, failure: string) => Promise<Edit | undefined>;
}

export interface Written<Edit> {
  /** Written, or proposed. */
  kept: Edit[];
  /** Why each of the others was not kept, by label. */
  failures: Map<string, string>;
  /** Those of the failures that were written, broke the check and were taken back. */
  rolledBack: Edit[];
  /** What the check showed. Absent when nothing was to be written. */
  verdict?: string;
}

/** After a crash a task starts from the originals again. Returns the paths that have changed since it wrote them. */
export function takeBackEarlierRun({ journal }: Pick<TaskDeps, 'journal'>, task: ActiveTask): Promise<string[]> {
  return Promise.resolve(journal.rollBack(task.id));
}

/** Writes or proposes edits, and repairs or takes back those that break the check. */
export async function writeEdits<Edit extends StagedEdit>(
  deps: TaskDeps,
  task: ActiveTask,
  edits: Edit[],
  { apply, check, repair }: Writing<Edit>,
): Promise<Written<Edit>> {
  task.signal.throwIfAborted();
  const batch = new Batch(deps.journal, task, edits, repair);
  let verdict: string | undefined;
  if (edits.length > 0 && apply) verdict = await writeOrTakeBack(deps, batch, check, task);
  else if (edits.length > 0) deps.journal.propose(task.id, edits);
  return { kept: [...batch.edits.values()], failures: batch.failures, rolledBack: batch.rolledBack, verdict };
}

/** A cancel, a stop or an error in mid-batch leaves the files as they were. */
async function writeOrTakeBack<Edit extends StagedEdit>(
  { journal, grants, settings }: TaskDeps,
  batch: Batch<Edit>,
  check: Check | undefined,
  task: ActiveTask,
): Promise<string> {
  const takeBack = (): void => {
    try {
      journal.rollBack(task.id);
    } catch (error) {
      task.note(`Not all edits could be taken back: ${messageOf(error)} undo_task tries again.`);
    }
  };
  task.signal.addEventListener('abort', takeBack);
  try {
    if (!check) return await batch.write().then(() => 'No check was run.');
    const runCheck = (): Promise<ProgramResult> => {
      grants.allowedCommand(check.command, { client: task.record.client, taskId: task.id });
      task.report(`Running ${check.command}`);
      return runProgram(check, settings.current.checkSeconds, task.signal);
    };
    return await oneCheckedBatch(() => batch.writeChecked(runCheck));
  } catch (error) {
    if (!task.signal.aborted) takeBack();
    throw error;
  } finally {
    task.signal.removeEventListener('abort', takeBack);
  }
}

class Batch<Edit extends StagedEdit> {
  readonly edits: Map<string, Edit>;
  readonly failures = new Map<string, string>();
  readonly rolledBack: Edit[] = [];
  /** What we last wrote to each path. */
  readonly #written = new Map<string, string>();
  /** How many files changed after we wrote them, and so could not be rolled back. */
  #stuck = 0;

  constructor(
    private readonly journal: Journal,
    private readonly task: ActiveTask,
    edits: Edit[],
    private readonly repair: Writing<Edit>['repair'],
  ) {
    this.edits = new Map(edits.map((edit) => [edit.label, edit]));
  }

  async write(edits = [...this.edits.values()]): Promise<void> {
    for (const { path, baseHash, content, label } of edits) {
      await breathe();
      await this.#isolating(label, () => {
        this.task.signal.throwIfAborted();
        if (hashOf(path) !== (this.#written.get(path) ?? baseHash)) {
          throw new HomeswarmError('refused', 'it changed meanwhile and was left alone');
        }
        this.journal.write(this.task.id, path, content);
        this.#written.set(path, sha256(content));
      });
    }
  }

  /** Writes the edits between two runs of the check, repairs or takes back what breaks it, and says how it ended. */
  async writeChecked(check: () => Promise<ProgramResult>): Promise<string> {
    const before = await check();
    if (before.timedOut)
      throw new HomeswarmError(
        'failed',
        'The check ran out of time before any edit, so nothing was written. Use a quicker one.',
      );
    await this.write();
    let after = await check();
    for (let round = 1; round <= REPAIR_ROUNDS; round++) {
      const failure = newFailure(before, after);
      if (!failure || !(await this.#repair(this.#suspects(before, after), failure))) break;
      after = await check();
    }

    const failure = newFailure(before, after);
    if (failure) {
      this.#rollBack(this.#suspects(before, after));
      if (this.edits.size > 0) after = await check();
      if (newFailure(before, after)) this.#rollBack([...this.edits.values()]);
    }
    const broke = failure ? `The edits broke the check:\n${clip(failure, 500)}\n` : '';
    if (this.#stuck > 0) return `${broke}Not all could be rolled back, so the check may still fail.`;
    if (this.edits.size === 0) return `${broke}No edit was kept.`;
    if (after.passed) return `${broke}The check passes${failure ? ' with the edits that were kept' : ''}.`;
    return `${broke}The check failed before the edits and still fails, with no new failure in its output, so it does not vouch for them.`;
  }

  /** The files that the new output names, or else all. */
  #suspects(before: ProgramResult, after: ProgramResult): Edit[] {
    const evidence = before.passed
      ? after.output
          .split('\n')
          .filter((line) => !/^\s*(✓|✔|ok\b|PASS)/.test(line))
          .join('\n')
      : newFailure(before, after)!;
    const named = [...this.edits.values()].filter(({ label }) => mentions(evidence, label));
    return named.length > 0 ? named : [...this.edits.values()];
  }

  /** Returns whether anything changed. */
  async #repair(suspects: Edit[], failure: string): Promise<boolean> {
    if (suspects.length > MOST_REPAIRED_FILES) return false;
    this.task.report('Repairing what broke the check');
    const redo = async (edit: Edit): Promise<Edit[]> => {
      const next = await this.repair(edit, failure).catch((error: unknown) => {
        if (!isOwnFault(error)) throw error;
      });
      return next && next.content !== edit.content ? [next] : [];
    };
    const repaired = (await pMap(suspects, redo)).flat();
    for (const edit of repaired) this.edits.set(edit.label, edit);
    await this.write(repaired);
    return repaired.length > 0;
  }

  #rollBack(edits: Edit[]): void {
    const kept = this.journal.rollBack(
      this.task.id,
      edits.map(({ path }) => path),
    );
    this.#stuck += kept.length;
    this.rolledBack.push(...edits.filter(({ path }) => !kept.includes(path)));
    for (const { path, label } of edits) {
      this.#fail(
        label,
        kept.includes(path)
          ? 'the check failed, but it changed meanwhile and was NOT rolled back'
          : 'rolled back, as the check failed',
      );
    }
  }

  /** One file's failure is recorded, and the others go on. */
  async #isolating(label: string, work: () => void | Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!isOwnFault(error)) throw error;
      this.#fail(label, messageOf(error));
    }
  }

  #fail(label: string, reason: string): void {
    this.edits.delete(label);
    this.failures.set(label, reason);
  }
}
