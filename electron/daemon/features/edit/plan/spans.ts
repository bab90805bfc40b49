// A model copies badly: it changes case and quotes, and lets marks of its JSON slip in. So its texts are only used to point at
// the instruction's own.
import { bracketsOf } from '../replies/merge.ts';

const piecesOf = (text: string): RegExpExecArray[] => [...text.matchAll(/[\w$]+|[^\s`]/gu)];
const folded = (piece: string): string => piece.toLowerCase().replace(/['‘’“”]/, '"');
const isWord = (piece: string): boolean => /[\p{L}\p{N}]/u.test(piece);

/** The longest stretch of the instruction that a text has too, without the marks that end a sentence or close no bracket. */
export function sharedWith(text: string, instruction: string): string {
  const [own, given] = [piecesOf(instruction), piecesOf(text).map(([piece]) => folded(piece))];
  let best = '';
  for (let first = 0; first < own.length; first++)
    for (let start = 0; start < given.length; start++) {
      let last = first - 1;
      while (own[last + 1] && folded(own[last + 1]![0]) === given[start + last + 1 - first]) last++;
      if (last < first) continue;
      const stretch = instruction.slice(own[first]!.index, own[last]!.index + own[last]![0].length);
      const isBetter = stretch.length > best.length || (stretch.length === best.length && text.includes(stretch));
      if (isBetter) best = stretch;
    }
  best = best
    .replaceAll('`', '')
    .replace(/(?<=[\w)\]])[.,]$/, (mark) => (text.endsWith(mark) && isGlued(best, instruction) ? mark : ''));
  while (/[)\]}]$/.test(best) && bracketsOf(best).includes('-')) best = best.slice(0, -1).trimEnd();
  return best;
}

const isGlued = (stretch: string, instruction: string): boolean =>
  /\S/.test(instruction[instruction.indexOf(stretch) + stretch.length] ?? '');

/** The text as the instruction spells it, if that has all its words. */
export function asSpelled(text: string, instruction: string): string | undefined {
  const shared = sharedWith(text, instruction);
  const wordsIn = (each: string): number => piecesOf(each).filter(([piece]) => isWord(piece)).length;
  const solid = (each: string): string =>
    piecesOf(each)
      .map(([piece]) => folded(piece))
      .join('');
  const rest = solid(text).slice(solid(shared).length);
  return shared && wordsIn(shared) === wordsIn(text) && solid(text).startsWith(solid(shared)) && /^[\]},.]*$/.test(rest)
    ? shared
    : undefined;
}

/** A comma inside brackets or quotes ends no clause. */
export function clausesOf(instruction: string): string[] {
  const clauses = [''];
  for (const [piece] of instruction.matchAll(/`[^`]*`|(?<=\S)[([][^()[\]]*[)\]]|[.,;:!?]\s+|\s\(|[^]/g))
    if (/^([.,;:!?]\s+|\s\(|[。，；\n])$/.test(piece)) clauses.push('');
    else clauses[clauses.length - 1] += piece;
  return clauses;
}
