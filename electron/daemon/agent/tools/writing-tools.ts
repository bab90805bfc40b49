import { existsSync } from 'node:fs';
import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { parseJson } from '../../../contract/json.ts';
import { LIMITS } from '../../../contract/limits.ts';
import type { FileChange } from '../../../contract/task.ts';
import { formatBytes } from '../../../contract/text.ts';
import { sha256 } from '../../../platform/ids.ts';
import { runJob } from '../../../platform/workers/run-job.ts';
import { plainText } from '../../workspace/reading/formats.ts';
import { readTextFile } from '../../workspace/reading/text-file.ts';
import { labelOf, locateForWriting } from '../../workspace/workspace.ts';
import { hashOf, type Journal } from '../../workspace/writing/journal.ts';
import { applyReplacements } from '../../workspace/writing/replacements.ts';
import { allowProtected, type FileAccess } from './reading-tools.ts';
import { agentTool, type AgentTool, type ToolContext } from './tool.ts';

export interface WriteAccess extends FileAccess {
  journal: Journal;
  /** `undo_task` on this task restores what the tools wrote. */
  taskId: string;
  onChange?: (change: FileChange) => void;
}

/** `write_file` and `edit_file`. Their edits pass the same checks as those of `edit_files`. */
export function writingTools(access: WriteAccess): AgentTool[] {
  return [
    agentTool(
      { name: 'write_file', description: 'Create a file, or replace all of it.', hasEffects: true },
      { path: z.string(), content: z.string() },
      ({ path, content }, context) => {
        const replace = (text: string | undefined, isStale: boolean): string => {
          if (isStale) throw new HomeswarmError('refused', `${path} has changed since you read it. Use edit_file.`);
          if (text && isNumbered(content) && !isNumbered(text))
            throw new HomeswarmError('invalid', 'The content has the line numbers of read_file. Leave them out.');
          if (!content.trim().includes('\n') && !isOneEscapedLine(text)) refuseEscapedBreaks(content);
          return plainText(content);
        };
        return change(access, path, replace, false, context);
      },
    ),
    agentTool(
      { name: 'edit_file', description: 'Replace a text wherever it stands in a file.', hasEffects: true },
      { path: z.string(), find: z.string(), replace: z.string() },
      async ({ path, find, replace }, context) => {
        let remains = false;
        const edit = (text?: string): string => {
          if (text === undefined) throw new HomeswarmError('not_found', `There is no file ${path}. Use write_file.`);
          const edited = applyReplacements(text, [{ find, replace }]);
          // The whole line shows whether the new text stands inside a string.
          if (replace.includes('\\n') && !find.includes('\\n'))
            refuseEscapedBreaks(edited.split('\n').find((line) => line.includes(replace.trim())) ?? '');
          // Where it is a whole line, or part of a longer word, other places are left.
          remains = edited.includes(find) && !replace.includes(find);
          return edited;
        };
        const receipt = await change(access, path, edit, true, context);
        return remains ? `${receipt} That text still stands inside other lines.` : receipt;
      },
    ),
  ];
}

const LITERAL = /(?<!\w)[a-z]?(["'`])(?:(?!\1)[^\\]|\\.){0,2000}\1|(?<![\w<])\/[^\s/]{1,80}\/|\b[a-z]:\\\S+/gi;

/** Whether `\n` stands where a line should end: not in a string, a pattern or a Windows path, nor beside TeX's commands. */
function hasEscapedBreaks(line: string): boolean {
  if (!line.includes('\\n') || parseJson(line) !== undefined) return false;
  const bare = line.replace(LITERAL, '_');
  return /[^\s\\]\\n/.test(bare) && !/\\[^nrt"'\\]/.test(bare);
}

const isOneEscapedLine = (text = ''): boolean => !text.trim().includes('\n') && hasEscapedBreaks(text);

function refuseEscapedBreaks(line: string): void {
  if (!hasEscapedBreaks(line)) return;
  const cause = 'The text has the two characters \\n where its lines should end, so nothing was written.';
  throw new HomeswarmError('invalid', `${cause} Send it again with real line breaks.`);
}

const isNumbered = (text: string): boolean =>
  text
    .trimEnd()
    .split('\n')
    .every((line, index) => line.startsWith(`${index + 1}:`));

async function change(
  access: WriteAccess,
  given: string,
  edit: (text: string | undefined, isStale: boolean) => string,
  mayRemove: boolean,
  context: ToolContext,
): Promise<string> {
  const { workspace, journal, taskId, seen } = access;
  const path = locateForWriting(workspace, given);
  const label = labelOf(workspace, path);
  await allowProtected(access, path, 'write', context);

  const original = textOf(path, label);
  const isStale = original !== undefined && (seen?.get(path) ?? sha256(original)) !== sha256(original);
  const edited = edit(original && plainText(original), isStale);
  const limits = { seconds: 30, doing: `Checking the edit of ${label}`, remedy: 'Make a smaller one.' };
  const staged = await runJob('stage', { label, mayRemove, original: original ?? '', edited }, limits);
  if ('refusal' in staged)
    throw new HomeswarmError(
      'invalid',
      `${label} was left as it is, because ${staged.refusal}.${original && !mayRemove ? ' Change or remove a part with edit_file.' : ''}`,
    );
  if (staged.content === original) return `${label} holds that already.`;

  context.signal.throwIfAborted();
  if (hashOf(path) !== (original === undefined ? undefined : sha256(original))) {
    throw new HomeswarmError('refused', `${label} changed meanwhile and was left alone. Read it again.`);
  }
  // A link may have appeared since the path was first checked.
  journal.write(taskId, locateForWriting(workspace, path), staged.content);
  if (!isStale) seen?.set(path, sha256(staged.content));
  access.onChange?.(staged.change);
  // The next edit may define them, so this is no refusal.
  const names = staged.undefinedNames.slice(0, 5).join(', ');
  const doubt = names && ` Not defined or imported there: ${names}.`;
  return `Wrote ${label} (+${staged.change.added} -${staged.change.removed} lines).${doubt}`;
}

function textOf(path: string, label: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const { text, isUtf8, isCut } = readTextFile(path, LIMITS.editedFileBytes);
  if (isUtf8 && !isCut) return text;
  const cause = `${label} is not UTF-8 text of at most ${formatBytes(LIMITS.editedFileBytes)}`;
  throw new HomeswarmError('refused', `${cause}, so an agent cannot change it.`);
}
