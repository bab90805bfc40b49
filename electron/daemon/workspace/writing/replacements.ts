import { clip, literalPattern } from '../../../contract/text.ts';

/** A character of a word: also Latin with accents, Greek and Cyrillic, but no script that is written without spaces. */
const WORD = /[\u0300-\u052F\w\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u02AF\u1E00-\u1FFF]/;

export interface Replacement {
  find: string;
  replace: string;
}

/** The model's edit cannot be used, for a reason that it can be told. */
export class Refusal extends Error {}

/**
 * Applies each replacement wherever its text stands, all against the text as it was, so that none acts on another's
 * result. A `find` may differ from the text in its spacing.
 */
export function applyReplacements(text: string, replacements: Replacement[]): string {
  const useful = new Map<string, string>();
  for (const { find, replace } of replacements.filter((each) => each.find !== each.replace)) {
    if ((useful.get(find) ?? replace) !== replace) {
      throw new Refusal(
        `${JSON.stringify(clip(find, 80))} has two replacements; include more lines to tell the places apart`,
      );
    }
    useful.set(find, replace);
  }
  const spans = [...useful]
    .flatMap(([find, replace]) => spansOf(text, find, replace.replaceAll('\r\n', '\n')))
    .sort((a, b) => a.start - b.start || b.end - a.end);
  let result = '';
  let done = 0;
  let longer = '';
  for (const { start, end, replace } of spans) {
    // A short edit inside a longer one is usually the same change said twice.
    if (end <= done && (longer.includes(replace.trim()) || !longer.includes(text.slice(start, end)))) continue;
    if (start < done) throw new Refusal('two edits overlap');
    result += text.slice(done, start) + replace;
    done = end;
    longer = replace;
  }
  return result + text.slice(done);
}

function spansOf(text: string, find: string, replace: string): { start: number; end: number; replace: string }[] {
  if (find.trim() === '') throw new Refusal('a "find" is empty');
  const exact = text.includes(find);
  const body = exact ? literalPattern(find) : find.trim().split(/\s+/).map(literalPattern).join('\\s+');
  // Renaming `id` must leave `valid` alone.
  const sought = exact ? find : find.trim();
  const guard = (edge: string, look: string): string => (WORD.test(edge) ? `(${look}${WORD.source})` : '');
  const pattern = guard(sought[0]!, '?<!') + body + guard(sought.at(-1)!, '?!');
  const matchesOf = (source: string): RegExpExecArray[] => {
    try {
      return [...text.matchAll(new RegExp(source, 'gm'))];
    } catch {
      throw new Refusal('a "find" is too long to look for; make several shorter edits');
    }
  };
  // `rate = 1` means that line, and not the start of `rate = 1.5`. A bare name means every use of it.
  const wholeLines = /^\s*\w+\s*$/.test(find) ? [] : matchesOf(`(?<=^[ \\t]{0,200})${pattern}(?=[ \\t]*$)`);
  const matches = wholeLines.length > 0 ? wholeLines : matchesOf(`${pattern}(?<!\\d(?=\\.\\d))`);
  if (matches.length === 0) throw new Refusal(`${JSON.stringify(clip(find, 80))} is not in the file`);
  if (matches.length > 1 && !/\w\w/.test(find))
    throw new Refusal(`${JSON.stringify(find)} stands in several places; include more of its line`);
  const lineBefore = (index: number): string =>
    text
      .slice(Math.max(0, index - 200), index)
      .split('\n')
      .at(-1)!;
  return matches.map(({ 0: match, index }) => ({
    start: index,
    end: index + match.length,
    replace: exact ? replace : reindented(replace, find, lineBefore(index) + match),
  }));
}

/** A model that gets the indentation of `find` wrong does the same in `replace`. `found` is what the text has. */
function reindented(replace: string, find: string, found: string): string {
  const [first = '', ...rest] = replace.trim().split('\n');
  const indentsOf = (lines: string): string[] =>
    lines
      .split('\n')
      .filter((line) => line.trim())
      .map(indentOf);
  const [given, real] = [indentsOf(find), indentsOf(found)];
  // The first line's indent is often left off while the others are right.
  const isRight = given.length > 1 && given.every((indent, line) => line === 0 || indent === real[line]);
  if (rest.length === 0 || isRight || given.length !== real.length) return replace.trim();
  const meant = new Map(given.map((indent, line) => [indent, real[line]!]));
  if (given.some((indent, line) => meant.get(indent) !== real[line]))
    throw new Refusal('a "find" is not indented as the file is');
  const deepestFirst = [...meant].sort(([a], [b]) => b.length - a.length);
  const moved = rest.map((line) => {
    const [from = '', to = ''] = (line && deepestFirst.find(([indent]) => line.startsWith(indent))) || [];
    return to + line.slice(from.length);
  });
  return [first, ...moved].join('\n');
}

const indentOf = (line: string): string => /^[ \t]*/.exec(line)![0];
