import { setImmediate as breathe } from 'node:timers/promises';
import type { Caller } from '../../../contract/caller.ts';
import { HomeswarmError, messageOf } from '../../../contract/errors.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { sum } from '../../../contract/sum.ts';
import { clip, formatBytes, formatCount, plural } from '../../../contract/text.ts';
import type { Backend } from '../../hosts/host.ts';
import { NO_MODEL, type ActiveTask } from '../../tasks/active-task.ts';
import { costOfEdit } from '../../tasks/cost-alone.ts';
import { declineIfShort, declineIfUnable } from '../../tasks/decline.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { namesOf } from '../../tasks/subject.ts';
import type { Outcome, Prepared } from '../../tasks/tasks.ts';
import { planCheck, type Check } from '../../tasks/writing/check.ts';
import { takeBackEarlierRun, writeEdits } from '../../tasks/writing/write-edits.ts';
import { formatOf } from '../../workspace/reading/formats.ts';
import { listSources, refuseOverLimits } from '../../workspace/reading/references.ts';
import type { Source } from '../../workspace/reading/source.ts';
import { readTextFile } from '../../workspace/reading/text-file.ts';
import { refuseBadPattern } from '../../../contract/parameters.ts';
import { locateForWriting, type Workspace } from '../../workspace/workspace.ts';
import { doubtAbout } from './doubt.ts';
import { Draft, type Target } from './draft.ts';
import { Editor, type Job } from './editor.ts';
import { remainsOf } from './matches.ts';
import { modelOf } from './model.ts';
import { describeStep } from './plan/describe.ts';
import { isMechanical } from './plan/given.ts';
import { describeChanges, describeProofs, listed } from './report.ts';
import { undoneOf } from './undone.ts';

const LISTED_UNREAD = 8;
const REPORTED_LINES = 500;

export interface EditInput extends Job {
  backend?: string;
  apply: boolean;
  targets: Target[];
  check?: Check;
  unread?: string[];
  notes: string[];
}

type Given = Omit<EditInput, 'targets' | 'check' | 'unread' | 'notes'> & { files: string[]; check?: string };

export async function prepareEdit(deps: TaskDeps, given: Given, caller: Caller): Promise<Prepared<EditInput>> {
  const { files, check: command, ...job } = given;
  if (command && !job.apply)
    throw new HomeswarmError('invalid', 'check needs the edits on disk. Leave out check, or apply: false.');
  refuseBadPattern('match', job.match);
  refuseBadPattern('must_not_remain', job.mustNotRemain);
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
    throw new HomeswarmError('invalid', `There is no file to edit. ${unread.slice(0, LISTED_UNREAD).join(' ')}`);
  const check = command ? planCheck(deps, command, caller, first) : undefined;
  const needsModel = job.backend !== undefined || !job.steps?.every(isMechanical);
  const backend = needsModel ? await deps.backends.choose({ name: job.backend }) : undefined;
  if (backend) {
    declineIfUnable(deps, job, backend, 'edits');
    declineIfShort(deps, { ...job, ...listing }, backend, caller);
  }
  return {
    kind: 'edit',
    title: job.instruction,
    backend: backend?.name ?? NO_MODEL,
    subject: { files: namesOf(listing.sources) },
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

async function draftOf(target: Target): Promise<Draft> {
  await breathe();
  const refused = (failure: string): Draft =>
    Object.assign(new Draft({ ...target, lines: undefined }, ''), { failure });
  try {
    const { text, isUtf8, isBinary } = readTextFile(target.path);
    return isBinary || !isUtf8
      ? refused('it is not UTF-8 text and was left alone; save it as UTF-8 first')
      : new Draft(target, text);
  } catch (error) {
    return refused(messageOf(error));
  }
}

async function editorFor(deps: TaskDeps, job: Job & { backend?: string }, task: ActiveTask): Promise<Editor> {
  const backendOf = (): Promise<Backend> => deps.modelCalls.backendFor({ name: job.backend }, task);
  if (task.record.backend === NO_MODEL) {
    task.started({ name: NO_MODEL });
    // Only a removal of what is no whole statement comes to ask.
    return new Editor(task, job, async (prompt) => modelOf(deps, task, await backendOf())(prompt), 1);
  }
  const backend = await backendOf();
  const slots = deps.modelCalls.slotsFor({ backend: job.backend, preferred: backend.name });
  return new Editor(task, job, modelOf(deps, task, backend, job.backend), slots);
}

/** What an edit would make of a text that is in no file. */
export async function editText(
  deps: TaskDeps,
  { label, text, ...job }: { label: string; text: string; instruction: string; backend: string },
  task: ActiveTask,
): Promise<string> {
  const [edit] = await (await editorFor(deps, job, task)).edit([new Draft({ path: label, label }, text)]);
  return edit?.draft.text ?? text;
}

export async function runEdit(deps: TaskDeps, input: EditInput, task: ActiveTask): Promise<Outcome> {
  const { targets } = input;
  const changedSince = await takeBackEarlierRun(deps, task);
  const drafts: Draft[] = [];
  for (const target of targets) drafts.push(await draftOf(target));
  for (const draft of drafts.filter(({ target }) => changedSince.includes(target.path)))
    draft.failure = 'it was edited before a crash and changed after it, so it was left as it is';

  const editor = await editorFor(deps, input, task);
  const edits = await editor.edit(drafts);
  // A pattern that takes too long must fail before anything is written.
  await remainsOf(input.mustNotRemain, drafts);
  const doubt = doubtAbout(deps, task, input, editor, edits);
  const isHeldBack = input.apply && doubt !== undefined;
  const apply = input.apply && !isHeldBack;
  const { kept, failures, rolledBack, verdict } = await writeEdits(deps, task, edits, {
    apply,
    check: apply ? input.check : undefined,
    repair: (edit, failure) => editor.redo(edit, failure),
  });
  for (const { target, failure } of drafts) if (failure) failures.set(target.label, failure);
  const repaired = new Map(kept.map(({ label, draft }) => [label, draft]));
  const final = drafts
    .filter(({ target }) => !failures.has(target.label))
    .map((draft) => repaired.get(draft.target.label) ?? draft);
  const isMatched = input.match !== undefined;
  const remains = await remainsOf(input.mustNotRemain, final);
  const undone = undoneOf({
    instruction: input.instruction,
    isMatched,
    steps: editor.steps,
    plan: editor.plan,
    drafts: final,
    kept,
    remains,
  });

  const changes = kept.map(({ change }) => change).sort((a, b) => a.path.localeCompare(b.path));
  const diff = changes.map((change) => change.diff).join('');
  task.record.changes = changes;
  task.omit(input);
  task.aloneTokens = costOfEdit(input.instruction, kept);

  const noneRemains =
    input.mustNotRemain !== undefined &&
    failures.size === 0 &&
    sum([...remains.values()].map(({ length }) => length)) === 0;
  const lost = rolledBack.map(({ change }) => change.diff).join('');
  const steps = editor.steps.map(({ step }) => describeStep(step, isMatched));
  const proofs = describeProofs(kept, { onlyComments: Boolean(input.only), noneRemains });
  const failed = [...failures].sort().map(([label, reason]) => ({ label, reason: clip(reason, 200) }));
  const masking =
    drafts.some(({ hasSecrets }) => hasSecrets) &&
    'Secrets were masked for the model and in the diff. The files keep theirs.';
  const guess = doubt && `${doubt.cause} Read each change before you apply it.`;
  task.record.editReport = {
    files: targets.length,
    steps,
    failures: failed,
    proofs: [...proofs, guess || [], masking || [], verdict ?? []].flat(),
    notDone: undone.plainLines.slice(0, REPORTED_LINES),
  };
  const result = [
    `${apply ? 'Edited' : 'Proposed edits to'} ${formatCount(changes.length)} of ${plural(targets.length, 'file')}.`,
    steps.length > 0 && !input.steps && `Understood as: ${steps.join('; ')}`,
    doubt && `${guess} Or call again with ${doubt.instead}.`,
    ...describeChanges(changes),
    ...proofs,
    ...(undone.lines.length > 0 ? ['NOT DONE:', ...listed(undone.lines)] : []),
    ...(failed.length > 0 ? ['FAILED:', ...listed(failed.map(({ label, reason }) => `${label}: ${reason}`))] : []),
    masking,
    verdict,
    lost && `Diff of what was rolled back: ${savedDiff(deps, `${task.id}-rolled-back`, lost)}`,
    diff &&
      `Diff: ${savedDiff(deps, task.id, diff)}\n${apply ? 'undo_task' : 'Nothing is written until more_tools apply_task'} with task_id ${task.id}`,
  ]
    .filter(Boolean)
    .join('\n');
  if (failures.size > 0 || undone.isIncomplete || isHeldBack)
    throw new HomeswarmError('bad_reply', `INCOMPLETE. ${result}`, {
      plain: {
        text: guess || (changes.length > 0 ? 'Only a part of the edit could be made.' : 'No change could be made.'),
      },
    });
  return { result };
}

/** The files are written by now, so a diff that cannot be saved must not fail the task. */
function savedDiff({ savedResults }: TaskDeps, name: string, diff: string): string {
  try {
    return savedResults.saveDiff(name, diff);
  } catch (error) {
    return messageOf(error);
  }
}
