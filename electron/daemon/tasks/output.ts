import { HomeswarmError, messageOf } from '../../contract/errors.ts';
import { clip, formatBytes, plural } from '../../contract/text.ts';
import { runJob } from '../../platform/workers/run-job.ts';
import { BadReply } from '../hosts/bad-reply.ts';
import { unfenced } from '../inference/replies/fences.ts';
import { formatOf, isCode, isMarkdown, plainText, SNIFFED_BYTES, usualEnding } from '../workspace/reading/formats.ts';
import { readTextFile } from '../workspace/reading/text-file.ts';
import { addsMask, MASK } from '../workspace/secrets/masks.ts';
import { labelOf, locateForWriting, type Workspace } from '../workspace/workspace.ts';
import { refuseReadOnly } from '../workspace/writing/disk.ts';
import { hashOf, type Journal } from '../workspace/writing/journal.ts';
import { saysLeftOut } from '../workspace/writing/placeholders.ts';
import type { ActiveTask } from './active-task.ts';

const PREVIEW_CHARACTERS = 200;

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

/**
 * Writes a model's reply to its file, and returns the short receipt that the caller gets in its place. `shown` is what
 * the model was given.
 */
export async function writeOutput(
  deps: { journal: Journal },
  task: ActiveTask,
  output: Output,
  answer: string,
  shown: string,
): Promise<string> {
  const label = labelOf(output.workspace, output.path);
  const content = fileIn(answer, label).replace(/(?<=[^\n])$/, '\n');
  // A new document may well show code in part.
  const suspects = isCode(label) || output.baseHash ? content.split('\n') : [];
  const placeholder = suspects.map((line) => line.trim()).find((line) => saysLeftOut(line) && !shown.includes(line));
  if (placeholder || content.trim() === '') {
    const cause = placeholder ? `has "${placeholder}" in place of content` : 'is an empty code block';
    throw new BadReply(`The reply ${cause}, so ${label} was not written. To change a file, use edit_files.`, answer);
  }
  // The model read it in place of a secret, which the file would lose or lack.
  if (addsMask(output.baseHash && hashOf(output.path) ? readTextFile(output.path).text : '', content)) {
    const remedy = 'Name the file that holds the secret in full under `files`, or use edit_files.';
    throw new BadReply(`The reply has ${MASK} in place of a secret, so ${label} was not written. ${remedy}`, answer);
  }
  const doubt = isCode(label) && (await doubtAbout(label, content));
  const receipt = await saveOutput(deps, task, output, inStyleOf(output, content));
  if (doubt) task.note(`Check ${label} before use: ${doubt}.`);
  return `${receipt} It starts:\n${clip(content, PREVIEW_CHARACTERS)}`;
}

/** Models fence code out of habit, and chat around it. */
function fileIn(answer: string, label: string): string {
  // In Markdown a fence may be meant, unless it only says "markdown".
  if (isMarkdown(label) && !/^\s*`{3,}(md|markdown)\s/i.test(answer)) return answer;
  const pieces = answer.split(/^```.*\r?\n?/m);
  // Code may hold a fence too, in a string or a comment, and then does not start as a sentence does.
  const isChat =
    pieces.length === 3 && isCode(label) && /^\s*(\p{Lu}[^\n={|]*[:.!]\s*\n|$)/u.test(pieces[0]!.slice(0, 1000));
  return isChat ? pieces[1]! : unfenced(answer);
}

/** Only a warning, since a parser may lag behind its language, and mending a slip costs less than asking again. */
async function doubtAbout(label: string, edited: string): Promise<string | undefined> {
  const limits = { seconds: 30, doing: 'parsing it', remedy: 'It was not checked' };
  const staged = await runJob('stage', { label, instruction: '', original: '', edited }, limits).catch(
    (error: unknown) => ({ refusal: messageOf(error) }),
  );
  return 'refusal' in staged ? staged.refusal : undefined;
}

/** With the BOM and line endings of the file that it replaces. */
function inStyleOf({ path, baseHash }: Output, content: string): string {
  if (!baseHash || hashOf(path) !== baseHash) return content;
  const old = readTextFile(path, SNIFFED_BYTES).text;
  const text = usualEnding(old) === '\r\n' ? plainText(content).replaceAll('\n', '\r\n') : content;
  return old.startsWith('\uFEFF') ? text.replace(/^\uFEFF?/, '\uFEFF') : text;
}

export async function saveOutput(
  { journal }: { journal: Journal },
  task: ActiveTask,
  { path, workspace, baseHash }: Output,
  content: string,
): Promise<string> {
  try {
    // A write that a crash cut off from its task's result is taken back first.
    await journal.rollBack(task.id);
    task.signal.throwIfAborted();
    if (hashOf(path) !== baseHash)
      throw new HomeswarmError('refused', `${labelOf(workspace, path)} changed meanwhile and was left alone.`);
    // A link may have appeared since the path was first checked.
    journal.write(task.id, locateForWriting(workspace, path), content);
  } catch (error) {
    throw new BadReply(`The answer is whole but was not saved. ${messageOf(error)}`, content);
  }
  const size = `${plural(content.split('\n').length - 1, 'line')}, ${formatBytes(Buffer.byteLength(content))}`;
  return `Wrote ${labelOf(workspace, path)} (${size}; task ${task.id}).`;
}
