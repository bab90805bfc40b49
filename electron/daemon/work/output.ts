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

/** Writes a task's answer to its file, and returns the short receipt that the caller gets in its place. */
export function writeOutput(
  { journal }: Pick<Core, 'journal'>,
  task: ActiveTask,
  { path, workspace }: Output,
  answer: string,
): string {
  // Models fence code out of habit. In Markdown a fence may be meant, unless it only says "markdown".
  const keepsFence = /^\.(md|markdown|mdx)$/i.test(extname(path)) && !/^\s*`{3,}(md|markdown)\s/i.test(answer);
  const content = (keepsFence ? answer : unfenced(answer)).replace(/(?<=[^\n])$/, '\n');
  task.signal.throwIfAborted();
  try {
    // A link may have appeared since the path was first checked.
    journal.write(task.id, locateForWriting(workspace, path), content);
  } catch (error) {
    throw new BadReply(`The reply is whole but was not saved. ${messageOf(error)}`, answer);
  }
  const size = `${plural(content.split('\n').length - 1, 'line')}, ${formatBytes(Buffer.byteLength(content))}`;
  return `Wrote ${labelOf(workspace, path)} (${size}; task ${task.id}). It starts:\n${clip(content, PREVIEW_CHARACTERS)}`;
}
