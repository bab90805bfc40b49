import { literalPattern } from '../../../contract/text.ts';
import type { ProgramResult } from '../../../platform/processes/run-program.ts';

/**
 * Runs of a check are compared by what they print, with no idea of which words mean failure. When both fail, a line
 * that the first did not print is a new failure unless something else accounts for it.
 */

export type Run = Pick<ProgramResult, 'passed' | 'output'> & Partial<Pick<ProgramResult, 'exitCode' | 'truncated'>>;

export interface Circumstances {
  edits?: { label: string; content: string; change: { diff: string } }[];
  /** A second run on the same files as `after`. What differs between those two is chance. */
  again?: Run;
}

interface Line {
  text: string;
  tokens: string[];
  key: string;
}

const EXCERPT_CHARACTERS = 1200;
const LINE_CHARACTERS = 1000;
/** Past this many comparisons of lines, those that are left count as new. */
const MOST_COMPARISONS = 300_000;

const TOKEN = /\d+(?:\.\d+)+|[\p{L}\p{N}_]+|(\S)\1*/gu;
const WORD = /[\p{L}\p{N}_]+/gu;
const HAS_WORD = /[\p{L}\p{N}]/u;
const NUMBER = /^[\d.]+$/;
/** Durations, times of day and addresses in memory. */
const CHANCE =
  /\(?(?<![\w.])\d[\d.]* ?(?:[mnµu]?s|sec\w*)\b\)?|(?:\d{4}-\d\d-\d\d[T ])?\b\d\d?:\d\d:\d\d[\d.,]*|\b0x[\da-f]+/gi;
/** A line and column after a file's name, or at the head of a row. */
const POSITION = /(?<=\w\.[a-z]\w{0,7})[:(]\d+(?:[:,.-] ?\d+)*|^\s*\d+:\d+(?=\s)/gi;
const GUTTER = /^[\s>]*\d*\s*[|│:]?/;

const nameOf = (label: string): string => `(?<![\\w.-])${literalPattern(label.split('/').at(-1)!)}(?!\\w)`;

/** Whether a check's output names a file, by its path or its own name. */
export const mentions = (output: string, label: string): boolean => new RegExp(nameOf(label)).test(output);

/** A line without what differs from run to run or with every number in it. */
export const outlineOf = (line: string): string =>
  line
    .slice(-LINE_CHARACTERS)
    .replace(CHANCE, '')
    .replace(/[\d.]+/g, '')
    .trim();

function linesOf({ output, truncated }: Run, edited: Set<string>): Line[] {
  // As in `"a.py", line 12`, in any language. Only an edited file's lines can have moved.
  const worded = /(?<![\w.-])([\w.-]{1,200})(["',]{0,2}(?: \p{L}{1,20}){1,2} )\d+/gu;
  return output
    .split(/[\r\n]+/)
    .slice(truncated ? 1 : 0)
    .map((whole) => {
      const text = whole.slice(0, LINE_CHARACTERS).trimEnd();
      const plain = whole
        .replace(CHANCE, '')
        .replace(POSITION, '')
        .replace(worded, (all, name: string, words: string) => (edited.has(name) ? name + words : all));
      // Rules and underlines are as long as what stands beside them.
      const tokens = [...plain.matchAll(TOKEN)].map(([token, sign]) => sign ?? token);
      return { text, tokens, key: tokens.join(' ') };
    })
    .filter(({ key }) => HAS_WORD.test(key));
}

/** The lines that `others` lacks, or has fewer times. */
function without(lines: Line[], others: Line[]): Line[] {
  const left = new Map<string, number>();
  for (const { key } of others) left.set(key, (left.get(key) ?? 0) + 1);
  return lines.filter(({ key }) => left.set(key, (left.get(key) ?? 0) - 1).get(key)! < 0);
}

const namesOf = (edits: Circumstances['edits'] = []): Set<string> =>
  new Set(edits.map(({ label }) => label.split('/').at(-1)!));

/** All that a run printed and the one before it did not. */
export function newOutput(before: Run, after: Run): string {
  return without(linesOf(after, new Set()), linesOf(before, new Set()))
    .map(({ text }) => text)
    .join('\n');
}

/** What fails after the edits and did not before, as the check put it. Undefined when nothing does. */
export function newFailure(before: Run, after: Run, { edits = [], again }: Circumstances = {}): string | undefined {
  if (after.passed) return undefined;
  if (before.passed) return newOutput(before, after) || after.output.trim() || 'The check failed and printed nothing.';

  const names = namesOf(edits);
  const [old, now] = [linesOf(before, names), linesOf(after, names)];
  const isShorter = now.length < old.length;
  let fresh = without(now, old);
  if (fresh.length > 0) {
    const pairing = new Pairing(without(old, now));
    fresh = notQuoted(fresh, edits);
    fresh = pairing.unpaired(fresh, bySwaps(edits));
    if (again) fresh = notByChance(fresh, now, linesOf(again, names), pairing);
    if (isShorter) fresh = pairing.unpaired(fresh, byRecovery(old, edits));
  }
  if (fresh.length > 0) return fresh.map(({ text }) => text).join('\n');
  // Some programs exit with the number of their failures, so a lower code beside less output is no news.
  const isLower = isShorter && after.exitCode !== undefined && after.exitCode < (before.exitCode ?? 0);
  if (after.exitCode === before.exitCode || isLower) return undefined;
  return `The check ended with ${after.exitCode ?? 'a signal'}, and before the edits with ${before.exitCode ?? 'a signal'}.`;
}

/** The start and the end, since tools put their summary at either. */
export function excerptOf(failure: string, characters = EXCERPT_CHARACTERS): string {
  if (failure.length <= characters) return failure;
  return `${failure.slice(0, characters * 0.7)}\n…\n${failure.slice(-characters * 0.3)}`;
}

/** Whether `line` is `gone` in another form. */
type Likeness = (gone: Line, line: Line) => boolean;

/** Each line that is no longer printed can account for one new line. */
class Pairing {
  readonly #gone: Set<Line>;
  #comparisons = 0;

  constructor(gone: Line[]) {
    this.#gone = new Set(gone);
  }

  unpaired(lines: Line[], isLike: Likeness): Line[] {
    return lines.filter((line) => {
      const twin = this.find(this.#gone, (gone) => isLike(gone, line));
      return !twin || !this.#gone.delete(twin);
    });
  }

  find(lines: Iterable<Line>, test: (line: Line) => boolean): Line | undefined {
    for (const line of lines) {
      if (++this.#comparisons > MOST_COMPARISONS) break;
      if (test(line)) return line;
    }
    return undefined;
  }
}

const tokenByToken = (a: Line, b: Line, mayDiffer: (index: number) => boolean): boolean =>
  a.tokens.length === b.tokens.length &&
  a.tokens.every((token, index) => token === b.tokens[index] || mayDiffer(index));

/** Reports show the code around a failure, and the edits have changed or moved it. */
function notQuoted(lines: Line[], edits: NonNullable<Circumstances['edits']>): Line[] {
  const code = new Set(edits.flatMap(({ content }) => content.split('\n').map((line) => line.trim())));
  const isCode = (text: string): boolean => [text, text.replace(GUTTER, '')].some((form) => code.has(form.trim()));
  // A quote is indented or has a gutter. A program that prints a file's content as its verdict quotes nothing.
  return lines.filter(({ text }) => !(/^(\s|>|\d+ *[|│])/.test(text) && isCode(text)));
}

/** An old failure that now has the new name of something that was renamed. */
function bySwaps(edits: NonNullable<Circumstances['edits']>): Likeness {
  const counts = new Map<string, number>();
  for (const line of edits.flatMap(({ change }) => change.diff.match(/^(?!--- |\+\+\+ )[+-].*/gm) ?? []))
    for (const word of line.match(WORD) ?? []) counts.set(word, (counts.get(word) ?? 0) + (line[0] === '+' ? 1 : -1));
  const gained = (word: string): number => (NUMBER.test(word) ? 0 : (counts.get(word) ?? 0));
  return (gone, line) => tokenByToken(gone, line, (at) => gained(gone.tokens[at]!) < 0 && gained(line.tokens[at]!) > 0);
}

/** Leaves out lines that differ from an old one only where they also differ between two runs on the same files. */
function notByChance(fresh: Line[], now: Line[], again: Line[], pairing: Pairing): Line[] {
  const unsteady = new Set(without(now, again).map(({ key }) => key));
  const others = new Set(without(again, now));
  return fresh.filter((line) => {
    if (!unsteady.has(line.key)) return true;
    // It did not come again in any form.
    if (others.size === 0) return false;
    const isAlike = ({ tokens }: Line): boolean =>
      tokens.length === line.tokens.length &&
      2 * tokens.filter((token, at) => token === line.tokens[at] || /\d/.test(token)).length >= tokens.length;
    const twin = pairing.find(others, isAlike);
    if (!twin) return true;
    others.delete(twin);
    const isLike: Likeness = (gone) => tokenByToken(gone, line, (at) => twin.tokens[at] !== line.tokens[at]);
    return pairing.unpaired([line], isLike).length > 0;
  });
}

/**
 * When edits mend some failures, the output shrinks, and totals and a test's mark change. Such a line keeps the words
 * that told its old form from all others, and has at most one new word, which is no name from the edited files.
 */
function byRecovery(old: Line[], edits: NonNullable<Circumstances['edits']>): Likeness {
  const wordsOf = ({ tokens }: Line): string[] => tokens.filter((token) => HAS_WORD.test(token) && !NUMBER.test(token));
  const named = new Set(edits.flatMap(({ label, content }) => `${label} ${content}`.match(WORD) ?? []));
  const oldWords = old.map((line) => new Set(wordsOf(line)));
  let searches = 0;
  return (gone, line) => {
    const known = wordsOf(gone);
    const isKnown = (word: string): boolean => known.some((other) => other === word || other.slice(0, -1) === word);
    const [kept, added] = [wordsOf(line).filter(isKnown), wordsOf(line).filter((word) => !isKnown(word))];
    if (added.length === 0) return true;
    if (added.length > 1 || kept.length === 0 || named.has(added[0]!)) return false;
    if ((searches += old.length) > MOST_COMPARISONS) return false;
    return oldWords.filter((words) => kept.every((word) => words.has(word))).length <= 1;
  };
}
