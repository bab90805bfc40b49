import { HomeswarmError, messageOf } from '../../contract/errors.ts';
import type { FileChange } from '../../contract/task.ts';
import { formatBytes, plural } from '../../contract/text.ts';
import { runJob } from '../../platform/workers/run-job.ts';
import { BadReply } from '../hosts/bad-reply.ts';
import { formatOf } from '../workspace/reading/formats.ts';
import { readTextFile } from '../workspace/reading/text-file.ts';
import { withoutSecrets } from '../workspace/secrets/masks.ts';
import { labelOf, locateForWriting, type Workspace } from '../workspace/workspace.ts';
import { refuseReadOnly } from '../workspace/writing/disk.ts';
import { hashOf } from '../workspace/writing/journal.ts';
import type { ActiveTask } from './active-task.ts';
import type { TaskDeps } from './deps.ts';
import type { ChangeRequest } from './writing/change-job.ts';
import type { Check } from './writing/check.ts';
import { takeBackEarlierRun, writeEdits, type StagedEdit } from './writing/write-edits.ts';

export interface Output {
  path: string;
  workspace: Workspace;
  /** What was there when the task was submitted. Absent when there was no file. */
  baseHash?: string;
}

/** Checked when the task is submitted, so that a bad path costs no generation. */
export function planOutput(workspace: Workspace, given: string): Output {
  if (formatOf(given) !== 'text' || /\.(xlsx?|pptx?|doc|od[tsp]|zip)$/i.test(given)) {
    throw new HomeswarmError('invalid', `${given} would not open, as only text is written. Use .md, .txt or .csv.`);
  }
  return planWrite(workspace, given);
}

export function planWrite(workspace: Workspace, given: string): Output {
  const path = locateForWriting(workspace, given);
  refuseReadOnly(path, given);
  const baseHash = hashOf(path);
  // It may be an input too, and what a model saw of it would not be its real characters.
  if (baseHash && !readTextFile(path).isUtf8) {
    throw new HomeswarmError('refused', `${given} is not UTF-8 text, so it is not overwritten. Choose another path.`);
  }
  return { path, workspace, baseHash };
}

/** The file that an output replaces. */
export interface Replaced extends Output {
  label: string;
  /** Empty when there is no file, or when it has changed and will be left alone. */
  original: string;
}

/** A proposal harms nothing and shows its diff, so it is made against the file as it is now. */
export async function replacedBy(deps: TaskDeps, task: ActiveTask, planned: Output): Promise<Replaced> {
  // A write that a crash cut off from its task's result is taken back first.
  await takeBackEarlierRun(deps, task);
  const { workspace, path, baseHash } = task.proposes ? planWrite(planned.workspace, planned.path) : planned;
  const original = baseHash && hashOf(path) === baseHash ? readTextFile(path).text : '';
  return { workspace, path, baseHash, original, label: labelOf(workspace, path) };
}

export function compare(request: ChangeRequest): Promise<{ content: string; change: FileChange }> {
  return runJob('change', request, { seconds: 30, doing: `Comparing ${request.label}`, remedy: 'Choose a new path.' });
}

/** The diff is worked out only for a proposal, which someone will read. */
export async function stageOutput(task: ActiveTask, replaced: Replaced, content: string): Promise<StagedEdit> {
  const { path, baseHash, label, original } = replaced;
  const unshown = { path: label, added: 0, removed: 0, diff: '' };
  const change = task.proposes ? (await compare({ label, original, content })).change : unshown;
  return { path, baseHash, label, content, change };
}

interface Checking {
  check?: Check;
  repair?: (edit: StagedEdit, failure: string) => Promise<StagedEdit | undefined>;
}

/** Writes or proposes a file, and gives the receipt that the caller gets in its place. A failure carries the content. */
export async function writeOutput(
  deps: TaskDeps,
  task: ActiveTask,
  { workspace }: Output,
  edit: StagedEdit,
  { check, repair = () => Promise.resolve(undefined) }: Checking = {},
): Promise<{ receipt: string; kept: StagedEdit }> {
  const { label } = edit;
  const notSaved = (cause: string): BadReply =>
    new BadReply(`The answer is whole but was not saved. ${cause}`, edit.content);
  const write = async (): ReturnType<typeof writeEdits<StagedEdit>> => {
    locateForWriting(workspace, edit.path);
    return writeEdits(deps, task, [edit], { apply: !task.proposes, check, repair });
  };
  const written = await write().catch((error: unknown) => {
    task.signal.throwIfAborted();
    throw notSaved(messageOf(error));
  });
  const [[kept], [rolledBack]] = [written.kept, written.rolledBack];
  const verdict = check && written.verdict ? `\n${written.verdict}` : '';
  if (rolledBack)
    throw new BadReply(`${label} was written, failed the check and was taken back.${verdict}`, rolledBack.content);
  if (!kept) throw notSaved(`${label}: ${written.failures.get(label)}`);

  const change = { ...kept.change, diff: await withoutSecrets(kept.change.diff, label) };
  if (change.diff) task.record.changes = [change];
  const size = `${plural(kept.content.split('\n').length - 1, 'line')}, ${formatBytes(Buffer.byteLength(kept.content))}`;
  return {
    receipt: `${task.proposes ? 'Proposed' : 'Wrote'} ${label} (${size}; task ${task.id}).${verdict}`,
    kept: { ...kept, change },
  };
}

/** For content that code has made or checked. */
export async function saveOutput(deps: TaskDeps, task: ActiveTask, output: Output, content: string): Promise<string> {
  const edit = await stageOutput(task, await replacedBy(deps, task, output), content);
  return (await writeOutput(deps, task, output, edit)).receipt;
}
