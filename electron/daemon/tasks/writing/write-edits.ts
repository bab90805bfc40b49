import { setImmediate as breathe } from 'node:timers/promises';
import pLimit from 'p-limit';
import pMap from 'p-map';
import { HomeswarmError, messageOf } from '../../../contract/errors.ts';
import type { FileChange } from '../../../contract/task.ts';
import { sha256 } from '../../../platform/ids.ts';
import { realPath } from '../../../platform/paths.ts';
import { isOwnFault } from '../../inference/parts/map.ts';
import { someNames } from '../../workspace/reading/omissions.ts';
import { outputWithoutSecrets } from '../../workspace/secrets/masks.ts';
import { refuseReadOnly } from '../../workspace/writing/disk.ts';
import { hashOf, type Proposal } from '../../workspace/writing/journal.ts';
import type { ActiveTask } from '../active-task.ts';
import type { TaskDeps } from '../deps.ts';
import { Checker, type Check, type CheckRun } from './check.ts';
import { excerptOf, mentions, newFailure, newOutput } from './failures.ts';
import { bringBack, Rewrites } from './rewritten.ts';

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
export async function takeBackEarlierRun(
  deps: Pick<TaskDeps, 'journal' | 'savedResults'>,
  task: ActiveTask,
): Promise<string[]> {
  await bringBack(deps, task);
  return deps.journal.rollBack(task.id);
}

/** Writes or proposes edits, and repairs or takes back those that break the check. */
export async function writeEdits<Edit extends StagedEdit>(
  deps: TaskDeps,
  task: ActiveTask,
  edits: Edit[],
  { apply, check, repair }: Writing<Edit>,
): Promise<Written<Edit>> {
  task.signal.throwIfAborted();
  const batch = new Batch(deps, task, edits, repair);
  await batch.leaveOutReadOnly();
  const outcome = (verdict?: string): Written<Edit> => {
    const { failures, rolledBack } = batch;
    return { kept: [...batch.edits.values()], failures, rolledBack, verdict };
  };
  if (batch.edits.size === 0) return outcome();
  if (!apply) {
    deps.journal.propose(task.id, [...batch.edits.values()]);
    return outcome(check && 'The check was not run, since nothing is written.');
  }

  /** A cancel, a stop or an error in mid-batch leaves the files as they were. */
  const orTakeBack = (write: () => Promise<string>): Promise<string> =>
    task.windingUp(async () => {
      try {
        const verdict = await write();
        task.signal.throwIfAborted();
        return verdict;
      } catch (error) {
        await batch.takeBack();
        throw error;
      }
    });
  if (!check) return outcome(await orTakeBack(() => batch.write().then(() => 'No check was run.')));
  return outcome(await oneCheckedBatch(() => orTakeBack(() => batch.writeChecked(new Checker(deps, task, check)))));
}

interface Finding {
  run: CheckRun;
  /** What is wrong that was not before the edits. */
  failure?: string;
}

class Batch<Edit extends StagedEdit> {
  readonly edits: Map<string, Edit>;
  readonly failures = new Map<string, string>();
  readonly rolledBack: Edit[] = [];
  readonly #labels: Map<string, string>;
  /** What we last wrote to each path. */
  readonly #written = new Map<string, string>();
  #rewrites?: Rewrites;
  /** How many files changed after we wrote them, and so could not be rolled back. */
  #stuck = 0;

  constructor(
    private readonly deps: TaskDeps,
    private readonly task: ActiveTask,
    edits: Edit[],
    private readonly repair: Writing<Edit>['repair'],
  ) {
    this.edits = new Map(edits.map((edit) => [edit.label, edit]));
    this.#labels = new Map(edits.map(({ path, label }) => [path, label]));
  }

  async leaveOutReadOnly(): Promise<void> {
    await this.#forEach([...this.edits.values()], ({ path }) => refuseReadOnly(path, 'it'));
  }

  async write(edits = [...this.edits.values()]): Promise<void> {
    await this.#forEach(edits, ({ path, baseHash, content }) => {
      const expected = this.#rewrites?.hashOf(path) ?? this.#written.get(path) ?? baseHash;
      if (realPath(path) !== path || hashOf(path) !== expected)
        throw new HomeswarmError('refused', 'it changed meanwhile and was left alone');
      this.deps.journal.write(this.task.id, path, content);
      this.#written.set(path, sha256(content));
      this.#rewrites?.wrote(path, content);
    });
  }

  /** Writes the edits between two runs of the check, repairs or takes back what breaks it, and says how it ended. */
  async writeChecked(checker: Checker): Promise<string> {
    const rewrites = (this.#rewrites = new Rewrites(this.deps, this.task));
    await this.#forEach([...this.edits.values()], ({ path, baseHash }) => rewrites.follow(path, baseHash));
    const run = async (): Promise<CheckRun> => {
      const result = await checker.run();
      await rewrites.adopt(() => checker.run());
      return result;
    };
    const before = await run();
    await this.write();
    let found = await this.#find(before, run);
    for (let round = 1; round <= REPAIR_ROUNDS && found.failure && (await this.#repair(found.failure)); round++)
      found = await this.#find(before, run);

    const { failure } = found;
    if (failure) {
      await this.#rollBack(this.#suspects(failure));
      found = await this.#find(before, run);
      if (found.failure) await this.#rollBack([...this.edits.values()]);
    }
    // The check may have rewritten a file whose edit is not kept.
    const kept = new Set([...this.edits.values()].map(({ path }) => path));
    const dropped = [...rewrites.paths].filter((path) => !kept.has(path));
    await this.deps.journal.rollBack(this.task.id, dropped);
    const rewritten = [...this.edits.values()].filter(({ path }) => rewrites.paths.has(path));
    return [
      failure && `The edits broke the check:\n${excerptOf(await outputWithoutSecrets(failure), 500)}`,
      failure &&
        !before.passed &&
        'It failed before them too, so any new output counts against them. A check that passes tells more.',
      this.#verdict(before, found.run, failure !== undefined),
      rewritten.length > 0 && `The check itself then rewrote ${someNames(rewritten.map(({ label }) => label))}.`,
    ]
      .filter(Boolean)
      .join('\n');
  }

  #verdict(before: CheckRun, after: CheckRun, hasFailed: boolean): string {
    if (this.#stuck > 0) return 'Not all could be rolled back, so the check may still fail.';
    if (this.edits.size === 0) return 'No edit was kept.';
    if (!after.passed)
      return 'The check failed before the edits and still fails, with no new failure in its output, so it does not vouch for them.';
    const created = [...this.edits.values()].filter(({ baseHash }) => !baseHash).map(({ label }) => label);
    const isUnseen = before.passed && created.length > 0 && newOutput(before, after) === '';
    const doubt = isUnseen ? ` It prints the same as without ${someNames(created)}, so it may not have run that.` : '';
    return `The check passes${hasFailed ? ' with the edits that were kept' : ''}.${doubt}`;
  }

  /** Runs the check on the edits that are left. */
  async #find(before: CheckRun, check: () => Promise<CheckRun>): Promise<Finding> {
    if (this.edits.size === 0) return { run: before };
    const run = await check();
    if (run.cutOff) return { run, failure: `${run.cutOff}\n${newOutput(before, run)}`.trim() };
    const edits = [...this.edits.values()];
    const failure = newFailure(before, run, { edits });
    if (!failure || before.passed) return { run, failure };
    return { run, failure: newFailure(before, run, { edits, again: await check() }) };
  }

  /** The files that the failure names, or else all. */
  #suspects(failure: string): Edit[] {
    const named = [...this.edits.values()].filter(({ label }) => mentions(failure, label));
    return named.length > 0 ? named : [...this.edits.values()];
  }

  /** Returns whether anything changed. */
  async #repair(failure: string): Promise<boolean> {
    const suspects = this.#suspects(failure);
    if (suspects.length > MOST_REPAIRED_FILES) return false;
    this.task.report('Repairing what broke the check');
    const shown = excerptOf(await outputWithoutSecrets(failure));
    const redo = async (edit: Edit): Promise<Edit[]> => {
      // A file that someone else has changed could not take the repair.
      if (!this.#rewrites!.hashOf(edit.path)) return [];
      const next = await this.repair(edit, shown).catch((error: unknown) => {
        if (!isOwnFault(error)) throw error;
      });
      return next && next.content !== edit.content ? [next] : [];
    };
    const repaired = (await pMap(suspects, redo)).flat();
    for (const edit of repaired) this.edits.set(edit.label, edit);
    await this.write(repaired);
    const unwritten = repaired.filter(({ label }) => this.failures.has(label));
    await this.#rollBack(unwritten);
    return repaired.length > 0;
  }

  async #rollBack(edits: Edit[]): Promise<void> {
    const paths = edits.map(({ path }) => path);
    const stuck = new Set(await this.deps.journal.rollBack(this.task.id, paths));
    this.#stuck += stuck.size;
    for (const edit of edits) {
      if (stuck.has(edit.path)) {
        this.#fail(edit.label, 'the check failed, but it changed meanwhile and was NOT rolled back');
        continue;
      }
      this.rolledBack.push(edit);
      this.#rewrites!.restored(edit.path);
      this.#fail(edit.label, 'rolled back, as the check failed');
    }
  }

  /** Restores every file, and tells of those that it could not. */
  async takeBack(): Promise<void> {
    const { deps, task } = this;
    try {
      const left = (await takeBackEarlierRun(deps, task)).map((path) => this.#labels.get(path) ?? path);
      if (left.length === 0) return;
      task.note(
        `NOT taken back, having changed after the edit was written: ${someNames(left)}. The edit may still be there. Every other file is as it was.`,
      );
    } catch (error) {
      task.note(`Not all edits could be taken back: ${messageOf(error)} undo_task tries again.`);
    }
  }

  /** One file's failure is recorded, and the others go on. */
  async #forEach(edits: Edit[], work: (edit: Edit) => void): Promise<void> {
    for (const edit of edits) {
      await breathe();
      this.task.signal.throwIfAborted();
      try {
        work(edit);
      } catch (error) {
        if (!isOwnFault(error)) throw error;
        this.#fail(edit.label, messageOf(error));
      }
    }
  }

  #fail(label: string, reason: string): void {
    this.edits.delete(label);
    this.failures.set(label, reason);
  }
}
