import { diffArrays } from 'diff';
import type { FileChange } from '../../../contract/task.ts';
import { isMarkdown, plainText, usualEnding } from '../reading/formats.ts';
import { estimateTokens } from '../reading/tokens.ts';
import { nameFaults } from '../syntax/name-faults.ts';
import { changeOf } from './change.ts';
import { inheritsElision, isPlaceholder } from './placeholders.ts';
import { newSyntaxError } from './syntax.ts';

export interface StageRequest {
  label: string;
  /** The writer named the very text that goes. A whole file that comes back shorter may have been cut. */
  mayRemove: boolean;
  /** The file as it is on disk, with its BOM and line endings. */
  original: string;
  /** What the model made of it, with LF alone. */
  edited: string;
}

export type Staged = { content: string; change: FileChange; undefinedNames: string[] } | { refusal: string };

/** Checks an edit, and gives it the file's own BOM and line endings. */
export async function run({ label, mayRemove, original, edited }: StageRequest): Promise<Staged> {
  const before = plainText(original);
  const after =
    before === '' || before.endsWith('\n') ? edited.replace(/(?<=[^\n])$/, '\n') : edited.replace(/\n$/, '');
  const hunks = diffArrays(before.split('\n'), after.split('\n'));
  const added = hunks.flatMap((hunk) => (hunk.added ? hunk.value : []));
  const removed = hunks.flatMap((hunk) => (hunk.removed ? hunk.value : []));

  const loss = placeholderIn(label, before, added, removed) ?? lossIn(before, added, removed, mayRemove);
  if (loss) return { refusal: loss };
  const syntaxError = await newSyntaxError(label, before, after);
  if (syntaxError) return { refusal: `${before ? 'the file would no longer' : 'it does not'} parse: ${syntaxError}` };

  // Untouched lines keep their own ending, so a file with mixed endings changes only where it was edited.
  const endings = original.match(/\r?\n/g) ?? [];
  const usual = usualEnding(original);
  let line = 0;
  const pieces = hunks.flatMap(({ value, added, removed }) =>
    value.flatMap((text) => {
      const ending = added ? usual : (endings[line++] ?? usual);
      return removed ? [] : [text, ending];
    }),
  );
  const content = (original.startsWith('\uFEFF') ? '\uFEFF' : '') + pieces.slice(0, -1).join('');
  const faults = await nameFaults(label, before, after);
  return { content, change: await changeOf(label, original, content), undefinedNames: faults?.undefined ?? [] };
}

function placeholderIn(label: string, before: string, added: string[], removed: string[]): string | undefined {
  // Markdown has fences of its own, but not one round the whole file.
  const fence = isMarkdown(label) ? /^`{3,}(md|markdown)$/i : /^```/;
  const known = new Set(before.split('\n').map((line) => line.trim()));
  const placeholder = added
    .map((line) => line.trim())
    .filter((line) => fence.test(line) || isPlaceholder(line))
    .find((line) => !known.has(line) && !inheritsElision(line, removed));
  return placeholder && `it holds "${placeholder.slice(0, 60)}", which is not part of the file`;
}

function lossIn(before: string, added: string[], removed: string[], mayRemove: boolean): string | undefined {
  // In tokens, since a translation may have a third of the characters.
  const sizeOf = (lines: string[]): number => estimateTokens(lines.join('').replace(/\s/g, ''));
  const linesIn = (lines: string[]): number => lines.filter((line) => line.trim() !== '').length;
  const [whole, lost] = [sizeOf([before]), sizeOf(removed) - sizeOf(added)];
  if (whole > 0 && linesIn(added) === 0 && linesIn(removed) === linesIn(before.split('\n')))
    return 'it would leave the file empty';
  if (mayRemove) return undefined;
  // Replacing a construct may save a few lines. Lines that go with nothing in their place may have been forgotten.
  const dropsLines = linesIn(removed) > 2 * linesIn(added);
  return dropsLines || lost > Math.max(0.3 * whole, 12) ? 'it would drop content' : undefined;
}
