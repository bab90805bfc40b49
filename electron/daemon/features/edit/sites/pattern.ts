import type { Code } from '../../../workspace/syntax/code.ts';
import type { Range } from '../../../workspace/syntax/range.ts';
import { lastLineOfBlock } from './lines.ts';
import { continuesOperand, expressionEnds, operandEnds, textAfter, textBefore } from './operands.ts';
import { operatorsOf, PREFIX } from './operators.ts';

/** A word, one other character or a hole of a pattern. */
export interface Piece {
  text: string;
  /** The white space before it. */
  gap: string;
  /** `$A` stands for one expression, and `$$$A` for any code or none. */
  hole?: 'one' | 'any';
}

/** Where each piece stands. One that the file does without is empty. */
export type Match = Range[];

const PIECE =
  /(\s*)(?:(\$\$\$[A-Z]?|\$[A-Z])(?![A-Za-z\d])|((?:(?!\$[A-Z](?![A-Za-z\d])|\$\$\$)[\p{L}\p{M}\p{N}_$])+|\S))/gu;
const WORD = /[\p{L}\p{M}\p{N}_$]/u;
/** `==` is not the start of `===`. */
const SIGN = /[=!<>&|+*-]/;
const QUOTE = /^["']$/;
const ONE_KIND_OF_STRING = /^(javascript|typescript|python|ruby|php)$/;

export const piecesIn = (pattern: string): Piece[] =>
  [...pattern.trim().matchAll(PIECE)].map(([, gap, hole, text]) => ({
    text: hole ?? text!,
    gap: gap!,
    ...(hole && { hole: hole.startsWith('$$$') ? ('any' as const) : ('one' as const) }),
  }));

const isWord = (text = ''): boolean => WORD.test(text[0] ?? '');

/** The words of a pattern that `other` lacks, the longest first. */
export const fixedWordsOf = (pattern: string, other = ''): string[] =>
  piecesIn(pattern)
    .filter(({ text, hole }) => !hole && isWord(text) && !piecesIn(other).some((piece) => piece.text === text))
    .map(({ text }) => text)
    .sort((a, b) => b.length - a.length);

const areJoined = (one = '', other = ''): boolean => [WORD, SIGN].some((kind) => kind.test(one) && kind.test(other));

export const textOf = (pieces: Piece[]): string => pieces.map(({ gap, text }) => gap + text).join('');

/** A pattern as it is sought in one file. */
interface Search {
  code: Code;
  pieces: Piece[];
  /** For each piece, how tightly the operators of the pattern before and after it bind. */
  bonds: [left?: number, right?: number][];
}

/** Every match of a pattern, outer ones first. Spacing, the kind of quotes and a last comma or semicolon may differ. */
export function matchesOf(code: Code, pieces: Piece[]): Match[] {
  const operators = operatorsOf(code);
  const [first] = pieces as [Piece];
  const bonds = pieces.map(({ gap }, at): Search['bonds'][number] => [
    operators.before(textOf(pieces.slice(0, at)) + gap),
    operators.binaryAt(textOf(pieces.slice(at + 1)))?.[0],
  ]);
  const search = { code, pieces, bonds };
  if (first.hole) return code.tokens.flatMap((_, index) => matchesFromHole(search, index));
  const starts = QUOTE.test(first.text) ? code.tokens.map(({ from }) => from) : [];
  if (starts.length === 0) for (let at = -1; (at = code.text.indexOf(first.text, at + 1)) !== -1;) starts.push(at);
  return starts.flatMap((from) => {
    const match = areJoined(code.text[from - 1], first.text[0]) ? undefined : matchFrom(search, [], from);
    return match ? [match] : [];
  });
}

/** In `a.f(1).f(2)` and `a + b + c`, several matches start at one token. */
function matchesFromHole(search: Search, index: number): Match[] {
  const { code, pieces, bonds } = search;
  const operators = operatorsOf(code);
  const [, strength] = bonds[0]!;
  const { from } = code.tokens[index]!;
  if (continuesOperand(code, index, strength !== undefined)) return [];
  if (operators.isTorn(strength, textBefore(code, from), '')) return [];
  const ends =
    strength === undefined
      ? operandEnds(code, index).slice(pieces[1]!.gap ? -1 : 0)
      : expressionEnds(code, index, Math.max(1, strength));
  return ends.toReversed().flatMap((last) => {
    const { to } = code.tokens[last]!;
    const isAtOperator = strength === undefined || operators.binaryAt(textAfter(code, to))?.[0] === strength;
    const match = isAtOperator && matchFrom(search, [{ from, to }], to);
    return match ? [match] : [];
  });
}

function matchFrom(search: Search, done: Match, offset: number): Match | undefined {
  const { code, pieces } = search;
  const { text } = code;
  const [before, piece, next] = [pieces[done.length - 1], pieces[done.length], pieces[done.length + 1]];
  if (!piece) return before!.hole || !areJoined(text[offset - 1], text[offset]) ? done : undefined;
  const on = (from: number, to: number): Match | undefined => matchFrom(search, [...done, { from, to }], to);
  const literal = code.literalAt(offset);
  const isInString = literal !== undefined && literal.from < offset && literal.kind === 'string';
  let from = offset;
  if (piece.gap || !isInString) while (/\s/.test(text[from] ?? '')) from++;
  const touches = before && !piece.gap;
  if (before && !before.hole && !piece.hole && areJoined(before.text.at(-1), piece.text[0]))
    if (touches ? from > offset : from === offset && isWord(piece.text)) return undefined;

  if (piece.hole) {
    const earlier = done[pieces.findIndex(({ text: name }) => name === piece.text)];
    const same = piece.text !== '$$$' && earlier && code.slice(earlier);
    for (const to of endsOf(search, done, from, offset)) {
      const match =
        same === undefined || same === false || text.slice(from, to) === same ? on(Math.min(from, to), to) : undefined;
      if (match) return match;
    }
    return undefined;
  }
  if (/^[)\]}]$/.test(piece.text) && text[from] === ',') from += /^,\s*/.exec(text.slice(from, from + 200))![0].length;
  const isThere =
    text.startsWith(piece.text, from) ||
    (QUOTE.test(piece.text) && QUOTE.test(text[from] ?? '') && ONE_KIND_OF_STRING.test(code.language));
  const to = from + piece.text.length;
  const goesOn = isWord(piece.text) && WORD.test(text[to] ?? '') && !(next?.hole && !next.gap);
  const match = isThere && !goesOn ? on(from, to) : undefined;
  if (match) return match;
  const lacksSemicolon = piece.text === ';' && text.slice(offset, from + 1).includes('\n');
  const isBesideNothing = piece.text === ',' && before?.hole === 'any' && done.at(-1)!.from === offset;
  if (lacksSemicolon || isBesideNothing) return on(offset, offset);
  const none = { from: offset, to: offset };
  return piece.text === ',' && next?.hole === 'any' ? matchFrom(search, [...done, none, none], offset) : undefined;
}

/** Where the hole that comes next may end, nearest first. */
function* endsOf(search: Search, done: Match, from: number, offset: number): Generator<number> {
  const { code, pieces, bonds } = search;
  const [before, piece, next] = [pieces[done.length - 1], pieces[done.length]!, pieces[done.length + 1]];
  const first = code.indexAt(from);
  const around = code.literalAt(from) ?? code.tokens[first];
  if (around && around.from < from) {
    // In a word, a string or a comment, it is a part of that.
    const end = Math.min(around.to, piece.hole === 'any' ? Infinity : code.lines[code.lineOf(from)]!.to - 1);
    if (!next) yield end - Number(QUOTE.test(code.text[end - 1]!));
    else for (let to = from + Number(piece.hole === 'one'); to <= end; to++) yield to;
    return;
  }
  if (piece.hole === 'any') {
    const top = done[0] ? code.indexAt(done[0].from) : first;
    if (next) yield* endsOfAny(code, top, first, offset, next);
    else yield Math.max(offset, endOfRun(code, first, code.spanOf(lastLineOfBlock(code, top)).to));
  } else if (before!.text === '.') {
    if (isWord(code.at(first))) yield code.tokens[first]!.to;
  } else {
    // Beside an operator, it holds only what binds more tightly than that.
    const [left = -1, right = -1] = bonds[done.length]!;
    const least = Math.max(left + 1, right);
    const isValue = next !== undefined || /^([=:,]|return|raise|throw|assert)$/.test(before!.text);
    const ends =
      least <= 1 && isValue
        ? [...endsOfExpression(code, first)]
        : [
            ...(next && right === -1 ? operandEnds(code, first) : []),
            ...expressionEnds(code, first, left === -1 && !next ? PREFIX : least),
          ].map((last) => code.tokens[last]!.to);
    yield* next ? ends : ends.slice(-1);
  }
}

/** Each token from `first` to the end of the brackets that it stands in, with inner brackets taken whole. */
function* runFrom(code: Code, first: number): Generator<number> {
  for (let index = first; index < code.tokens.length && (code.tokens[index]!.partner ?? index) >= index; index++)
    yield (index = code.tokens[index]!.partner ?? index);
}

function endOfRun(code: Code, first: number, limit: number): number {
  let end = 0;
  for (const last of runFrom(code, first)) {
    if (code.tokens[last]!.to > limit) break;
    end = code.tokens[last]!.to;
  }
  return end;
}

function* endsOfAny(code: Code, top: number, first: number, offset: number, next: Piece): Generator<number> {
  const depthOf = (index: number): number => code.indentOf(code.tokens[index]!.line).length;
  const isBracketed = code.tokens[first]?.parent !== code.tokens[top]!.parent || /^[)\]}]$/.test(next.text);
  // A comment before what follows belongs to the hole.
  const upTo = (index: number): number =>
    offset + code.text.slice(offset, code.tokens[index]?.from ?? code.text.length).trimEnd().length;
  yield upTo(first);
  for (const last of runFrom(code, first)) {
    const startsLine = !isBracketed && last + 1 < code.tokens.length && code.startsLine(last + 1);
    // Without brackets, the indent tells which `end` or `else` is this block's.
    if (!startsLine || depthOf(last + 1) <= depthOf(top) || /\n[ \t]/.test(next.gap)) yield upTo(last + 1);
    if (startsLine && depthOf(last + 1) <= depthOf(top)) return;
  }
}

function* endsOfExpression(code: Code, first: number): Generator<number> {
  const { parent } = code.tokens[first] ?? {};
  const isInList = parent !== undefined && code.at(parent) !== '{';
  const itemEnd = isInList ? code.itemsIn(parent).find(([, last]) => last >= first)?.[1] : undefined;
  for (const last of runFrom(code, first)) {
    if (code.at(last) === ';' || (itemEnd === undefined ? code.at(last) === ',' : last > itemEnd)) return;
    yield code.tokens[last]!.to;
    if (!isInList && code.endsLine(last) && !code.goesOn(last)) return;
  }
}
