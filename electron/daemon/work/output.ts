import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { HomeswarmError, messageOf } from '../../contract/errors.ts';
import { clip, formatBytes, plural } from '../../contract/text.ts';
import type { Core } from '../core.ts';
import { hashOf } from '../edits/journal.ts';
import { isMarkdown } from '../inputs/formats.ts';
import { labelOf, locateForWriting, type Workspace } from '../permissions/workspace.ts';
import type { ActiveTask } from '../queue/active-task.ts';
import { BadReply } from '../queue/retry.ts';
import { unfenced } from '../replies/fences.ts';

const PREVIEW_CHARACTERS = 200;

export interface Output {
  path: string;
  workspace: Workspace;
  /** What was there when the task was submitted. Absent when there was no file. */
  baseHash?: string;
}

/** Checked when the task is submitted, so that a bad path costs no generation. */
export function planOutput(workspace: Workspace, given: string): Output {
  const path = locateForWriting(workspace, given);
  const baseHash = hashOf(path);
  // It may be an input too, and what a model saw of it would not be its real characters.
  if (baseHash && !isUtf8(readFileSync(path))) {
    throw new HomeswarmError('refused', `${given} is not UTF-8 text, so it is not overwritten. Choose another path.`);
  }
  return { path, workspace, baseHash };
}

/** Writes a model's reply to its file, and returns the short receipt that the caller gets in its place. */
export function writeOutput(core: Pick<Core, 'journal'>, task: ActiveTask, output: Output, answer: string): string {
  // Models fence code out of habit. In Markdown a fence may be meant, unless it only says "markdown".
  const keepsFence = isMarkdown(output.path) && !/^\s*`{3,}(md|markdown)\s/i.test(answer);
  const content = (keepsFence ? answer : unfenced(answer)).replace(/(?<=[^\n])$/, '\n');
  return `${saveOutput(core, task, output, content)} It starts:\n${clip(content, PREVIEW_CHARACTERS)}`;
}

export function saveOutput(
  { journal }: Pick<Core, 'journal'>,
  task: ActiveTask,
  { path, workspace, baseHash }: Output,
  content: string,
): string {
  task.signal.throwIfAborted();
  try {
    // A write that a crash cut off from its task's result is taken back first.
    journal.rollBack(task.id);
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
