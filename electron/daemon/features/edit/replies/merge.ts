import { diffArrays } from 'diff';

interface Piece {
  /** The white space before it. */
  gap: string;
  text: string;
}

const LOOK_ALIKES: [RegExp, string][] = [
  [/[‘’]/g, "'"],
  [/[“”]/g, '"'],
  [/[‐-―−]/g, '-'],
];

export const STRINGS = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;

/** How many of each kind of bracket are left open. */
export function bracketsOf(text: string): string {
  const code = text.replace(STRINGS, '');
  return ['()', '[]', '{}'].map((pair) => code.split(pair[0]!).length - code.split(pair[1]!).length).join();
}

export const wordsOf = (text: string): string[] =>
  text.match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}_$])+/gu) ?? [];

const piecesOf = (text: string): Piece[] =>
  [...text.matchAll(/(\s*)(\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}_$])+|\S)/gu)].map(([, gap, own]) => ({
    gap: gap!,
    text: own!,
  }));

const filledLines = (text: string): number => text.split('\n').filter((line) => line.trim()).length;

/**
 * A model's version of a text, with the original's bytes wherever it kept the words: models respace what they copy, and
 * straighten its quotes. A character that is in `asked` is taken as the model gave it.
 */
export function withOwnBytes(original: string, written: string, asked: string, isProse = false): string {
  const folded = (text: string): string =>
    LOOK_ALIKES.reduce(
      (result, [marks, plain]) => result.replace(marks, (mark) => (asked.includes(mark) ? mark : plain)),
      text.normalize(),
    );
  const [old, now] = [piecesOf(original), piecesOf(written)];
  // With no line added or removed, no block was opened or closed.
  const keepsIndents = filledLines(original) === filledLines(written);
  const gapOf = ({ gap }: Piece, given: string): string =>
    keepsIndents || !gap.includes('\n') || !given.includes('\n')
      ? gap
      : gap.replace(/[^\n]*$/, () => /[^\n]*$/.exec(given)![0]);
  let [oldAt, nowAt, result] = [0, 0, ''];
  let replaced: Piece | undefined;
  let follows = true;
  for (const { count, added, removed } of diffArrays(
    old.map(({ text }) => folded(text)),
    now.map(({ text }) => folded(text)),
  )) {
    if (removed) replaced = old[oldAt];
    for (let at = 0; at < count && !removed; at++) {
      const [own, given] = [added ? (at === 0 ? replaced : undefined) : old[oldAt + at], now[nowAt + at]!];
      const isSamePlace =
        own &&
        ((!added && (at > 0 || follows)) ||
          (own.gap.includes('\n') && given.gap.includes('\n')) ||
          (isProse && own.gap !== '' && given.gap !== ''));
      result += (isSamePlace ? gapOf(own, given.gap) : given.gap) + (added ? given : own!).text;
    }
    if (!added) oldAt += count;
    if (!removed) [nowAt, replaced] = [nowAt + count, undefined];
    follows = !added && !removed;
  }
  return result;
}
