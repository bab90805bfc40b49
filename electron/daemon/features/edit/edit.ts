import { posix } from 'node:path';
import type { Caller } from '../../../contract/caller.ts';
import { HomeswarmError, messageOf } from '../../../contract/errors.ts';
import { LIMITS } from '../../../contract/limits.ts';
import type { FileChange } from '../../../contract/task.ts';
import { clip, formatBytes, formatCount, plural } from '../../../contract/text.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import { costAlone } from '../../tasks/cost-alone.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import type { Outcome, Prepared } from '../../tasks/tasks.ts';
import { planCheck, type Check } from '../../tasks/writing/check.ts';
import { takeBackEarlierRun, writeEdits } from '../../tasks/writing/write-edits.ts';
import { formatOf } from '../../workspace/reading/formats.ts';
import { listSources, refuseOverLimits } from '../../workspace/reading/references.ts';
import type { Source } from '../../workspace/reading/source.ts';
import { estimateTokens } from '../../workspace/reading/tokens.ts';
import { locateForWriting, type Workspace } from '../../workspace/workspace.ts';
import { describeSwaps } from '../../workspace/writing/swaps.ts';
import { stageAll } from './batch.ts';
import { Editor, type Target } from './editor.ts';

const LISTED = { changes: 60, files: 32, unread: 8 };

export interface EditInput {
  instruction: string;
  backend?: string;
  apply: boolean;
  targets: Target[];
  check?: Check;
  unread?: string[];
  notes: string[];
}

type Given = Pick<EditInput, 'instruction' | 'backend' | 'apply'> & { files: string[]; check?: string };

export async function prepareEdit(deps: TaskDeps, given: Given, caller: Caller): Promise<Prepared<EditInput>> {
  const { files, check: command, ...job } = given;
  if (command && !job.apply)
    throw new HomeswarmError('invalid', 'check needs the edits on disk. Leave out check, or apply: false.');
  const workspace = deps.grants.workspaceOf(caller);
  const listing = await listSources(files, workspace, deps.stored, { toChange: true });
  refuseOverLimits(listing.sources, LIMITS.fileBytes, LIMITS.editedFiles);

  const { unread, notes } = listing;
  const targets = new Map<string, Target>();
  for (const source of listing.sources) {
    try {
      const target = targetOf(source, workspace);
      if (targets.has(target.path))
        throw new HomeswarmError('invalid', `${target.label} is named twice. Give one range for a file.`);
      targets.set(target.path, target);
    } catch (error) {
      if (listing.sources.length === 1 || targets.has((source as Target).path)) throw error;
      unread.push(messageOf(error));
    }
  }
  const [first] = targets.keys();
  if (!first)
    throw new HomeswarmError('invalid', `There is no file to edit. ${unread.slice(0, LISTED.unread).join(' ')}`);
  const check = command ? planCheck(deps, command, caller, first) : undefined;
  const { name } = await deps.backends.choose({ name: job.backend });
  return {
    kind: 'edit',
    title: job.instruction,
    backend: name,
    input: { ...job, targets: [...targets.values()], check, unread, notes },
  };
}

function targetOf(source: Source, workspace: Workspace): Target {
  const { label, size } = source;
  if ('text' in source || formatOf(source.path) !== 'text')
    throw new HomeswarmError('invalid', `${label} is not a text file, so it cannot be edited.`);
  if (size > LIMITS.editedFileBytes) {
    throw new HomeswarmError(
      'too_large',
      `${label} is over ${formatBytes(LIMITS.editedFileBytes)}, the limit for an edit.`,
    );
  }
  return { path: locateForWriting(workspace, source.path), label, lines: source.lines };
}

export async function runEdit(deps: TaskDeps, input: EditInput, task: ActiveTask): Promise<Outcome> {
  // The model's replies are remembered.
  const changedSince = await takeBackEarlierRun(deps, task);
  const editor = new Editor(deps, task, await deps.modelCalls.backendFor({ name: input.backend }, task), input);
  const batch = await stageAll(
    task,
    editor,
    input.targets.filter(({ path }) => !changedSince.includes(path)),
  );
  for (const { path, label } of input.targets) {
    if (changedSince.includes(path))
      batch.failures.set(label, 'it was edited before a crash and changed after it, so it was left as it is');
  }
  const staged = batch.edits.map((edit) => ({ ...edit, label: edit.target.label }));
  const { kept, failures, verdict } = await writeEdits(deps, task, staged, {
    apply: input.apply,
    check: input.check,
    repair: (edit, failure) => editor.redo(edit, failure).then((next) => next && { ...next, label: edit.label }),
  });
  for (const [label, reason] of failures) batch.failures.set(label, reason);

  const changes = kept.map(({ change }) => change).sort((a, b) => a.path.localeCompare(b.path));
  const diff = changes.map((change) => change.diff).join('');
  task.record.changes = changes;
  task.omit(input);
  if (changes.length > 0)
    task.aloneTokens = costAlone(
      editor.readTokens * (changes.length / input.targets.length),
      estimateTokens(diff.replace(/^[^+-].*\n/gm, '')),
    );

  const givenUp = kept.flatMap((edit) => edit.givenUp);
  const next = input.apply ? 'undo_task' : 'Nothing is written until more_tools apply_task';
  const result = [
    `${input.apply ? 'Edited' : 'Proposed edits to'} ${formatCount(changes.length)} of ${plural(input.targets.length, 'file')}.`,
    ...describeChanges(changes),
    changes.length > 0 && describeSwaps(kept.flatMap(({ swaps }) => swaps)),
    batch.unchanged.length > 0 && `The model changed nothing in: ${some(batch.unchanged.sort(), ', ')}`,
    givenUp.length > 0 && `May be missed, as the model gave up after a refused edit: ${some(givenUp.sort(), ', ')}`,
    batch.failures.size > 0 &&
      `FAILED:\n${some(
        [...batch.failures].sort().map(([label, reason]) => `${label}: ${clip(reason, 200)}`),
        '\n',
      )}`,
    verdict,
    changes.length > 0 && `Diff: ${savedDiff(deps, task, diff)}\n${next} with task_id ${task.id}`,
  ]
    .filter(Boolean)
    .join('\n');
  if (batch.failures.size > 0) throw new HomeswarmError('bad_reply', `INCOMPLETE. ${result}`);
  return { result };
}

/** The files are written by now, so a diff that cannot be saved must not fail the task. */
function savedDiff({ savedResults }: TaskDeps, task: ActiveTask, diff: string): string {
  try {
    return savedResults.saveDiff(task.id, diff);
  } catch (error) {
    return messageOf(error);
  }
}

/** A line for each folder, to spare the caller the same prefix many times. */
function describeChanges(changes: FileChange[]): string[] {
  const byFolder = new Map<string, string[]>();
  for (const { path, added, removed } of changes.slice(0, LISTED.changes)) {
    const { dir, base } = posix.parse(path);
    byFolder.set(dir, [...(byFolder.get(dir) ?? []), `${base} +${added}-${removed}`]);
  }
  const lines = [...byFolder].map(([folder, files]) => `${folder ? `${folder}/: ` : ''}${files.join(', ')}`);
  return [...lines, ...andMore(changes.length - LISTED.changes)];
}

function some(items: string[], separator: string): string {
  return [...items.slice(0, LISTED.files), ...andMore(items.length - LISTED.files)].join(separator);
}

const andMore = (count: number): string[] => (count > 0 ? [`…and ${formatCount(count)} more`] : []);
