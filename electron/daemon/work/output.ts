import { extname } from 'node:path';
import { messageOf } from '../../contract/errors.ts';
import { clip, formatBytes, plural } from '../../contract/text.ts';
import type { Core } from '../core.ts';
import { labelOf, locateForWriting, type Workspace } from '../permissions/workspace.ts';
import type { ActiveTask } from '../queue/active-task.ts';
import { BadReply } from '../queue/retry.ts';
import { unfenced } from '../replies/fences.ts';

const PREVIEW_CHARACTERS = 200;

export interface Output {
  path: string;
  workspace: Workspace;
}

/** Checked when the task is submitted, so that a bad path costs no generation. */
export const planOutput = (workspace: Workspace, path: string): Output => ({
  path: locateForWriting(workspace, path),
  workspace,
});

/** Writes a model's reply to its file, and returns the short receipt that the caller gets in its place. */
export function writeOutput(core: Pick<Core, 'journal'>, task: ActiveTask, output: Output, answer: string): string {
  // Models fence code out of habit. In Markdown a fence may be meant, unless it only says "markdown".
  const keepsFence = /^\.(md|markdown|mdx)$/i.test(extname(output.path)) && !/^\s*`{3,}(md|markdown)\s/i.test(answer);
  const content = (keepsFence ? answer : unfenced(answer)).replace(/(?<=[^\n])$/, '\n');
  return `${saveOutput(core, task, output, content)} It starts:\n${clip(content, PREVIEW_CHARACTERS)}`;
}

export function saveOutput(
  { journal }: Pick<Core, 'journal'>,
  task: ActiveTask,
  { path, workspace }: Output,
  content: string,
): string {
  task.signal.throwIfAborted();
  try {
    // A link may have appeared since the path was first checked.
    journal.write(task.id, locateForWriting(workspace, path), content);
  } catch (error) {
    throw new BadReply(`The answer is whole but was not saved. ${messageOf(error)}`, content);
  }
  const size = `${plural(content.split('\n').length - 1, 'line')}, ${formatBytes(Buffer.byteLength(content))}`;
  return `Wrote ${labelOf(workspace, path)} (${size}; task ${task.id}).`;
}
