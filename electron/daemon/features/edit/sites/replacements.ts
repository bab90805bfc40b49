import { sum } from '../../../../contract/sum.ts';
import type { Code } from '../../../workspace/syntax/code.ts';
import { isData, isProse } from '../../../workspace/syntax/language.ts';
import { holds, type Range } from '../../../workspace/syntax/range.ts';
import type { Replacement } from '../plan/step.ts';
import { deletion } from './deletions.ts';
import { declaredAt, isInScope, type File } from './file.ts';
import { placeOf } from './lines.ts';
import { textAfter, textBefore } from './operands.ts';
import { operatorsOf, outermost } from './operators.ts';
import { matchesOf, piecesIn, textOf, type Match, type Piece } from './pattern.ts';
import type { Site } from './site.ts';

interface Found extends Range {
  match: Match;
}

/** Code puts the caller's text in the place of each match. What the two have in common keeps the file's own bytes. */
export function replacementsIn(file: File, { find, to }: Replacement): Site[] {
  const { code } = file;
  const operators = operatorsOf(code);
  const [old, next] = [piecesIn(find), piecesIn(to)];
  const all = matchesOf(code, old)
    .map((match): Found => ({ from: match[0]!.from, to: match.at(-1)!.to, match }))
    .filter((found) => isInScope(file, found));
  const [oldStrength, newStrength] = [operators.of(find), operators.of(to)];
  const besides = ({ from, to }: Range): [before: string, after: string] =>
    isInLiteral(code, { from, to }) ? ['', ''] : [textBefore(code, from), textAfter(code, to)];

  /** The code of a range, with the matches inside it replaced too. */
  function replacedIn(range: Range, after: number): string {
    let [text, at] = ['', range.from];
    for (let index = after + 1; index < all.length && all[index]!.from < range.to; index++) {
      const inner = all[index]!;
      if (inner.from < at || !holds(range, inner) || placeOf(code, inner) !== placeOf(code, all[after]!)) continue;
      text += code.text.slice(at, inner.from) + rendered(index);
      at = inner.to;
    }
    return text + code.text.slice(at, range.to);
  }
  function rendered(index: number): string {
    const found = all[index]!;
    const text = render(code, found, old, next, (range) => replacedIn(range, index));
    const isLooser = newStrength !== undefined && newStrength < (oldStrength ?? Infinity);
    return isLooser && operators.isTorn(newStrength, ...besides(found)) ? `(${text})` : text;
  }

  let end = 0;
  return all.flatMap((found, index): Site[] => {
    if (found.from < end) return [];
    end = found.to;
    const [before, after] = besides(found);
    const about = { from: found.from, to: found.to };
    if (operators.isTorn(oldStrength, old[0]!.hole ? before : '', old.at(-1)!.hole ? after : ''))
      return [{ ...about, kind: 'left', why: 'it is only a part of a longer expression' }];
    const isMember = /[^.]\. ?$/.test(before) && /^[\p{L}_$]/u.test(old[0]!.text) && !code.literalAt(found.from);
    const isDeclaration = declaredAt(file, code.indexAt(found.from))?.parameters !== undefined && old[1]?.text === '(';
    const place = isMember ? 'member' : isDeclaration ? 'declaration' : placeOf(code, found);
    if (next.length === 0) return [{ ...deletion(code, withSeparator(code, found)), about, place }];
    const text = rendered(index);
    return text === code.slice(found) ? [] : [{ ...about, kind: 'decided', text, place }];
  });
}

/** A part of a string or a comment has no operators, and nor has prose. */
const isInLiteral = (code: Code, { from }: Range): boolean =>
  (code.literalAt(from)?.from ?? from) < from || isProse(code.language) || isData(code.language);

const isComma = (piece?: Piece): boolean => piece?.text === ',';

/** What is deleted takes its semicolon or comma along. */
function withSeparator(code: Code, range: Range): Range {
  const [before, after] = [code.at(code.indexAt(range.from) - 1), code.tokens[code.indexAt(range.to)]];
  const startsItem = /^[,;([{]$/.test(before) || code.startsLine(code.indexAt(range.from));
  return after?.from === range.to && /^[,;]$/.test(after.text) && startsItem ? { ...range, to: after.to } : range;
}

function render(code: Code, found: Found, old: Piece[], next: Piece[], replacedIn: (range: Range) => string): string {
  const { match } = found;
  const operators = operatorsOf(code);
  const isSame = (one?: Piece, other?: Piece): boolean => one !== undefined && one.text === other?.text;
  let [head, tail] = [0, 0];
  while (isSame(old[head], next[head]) && !old[head]!.hole) head++;
  while (head + tail < Math.min(old.length, next.length) && isSame(old.at(-1 - tail), next.at(-1 - tail))) tail++;
  const indent = code.indentOf(code.lineOf(found.from));
  const ownQuote = match
    .map((range) => code.slice(range))
    .find((text, at) => /^["']$/.test(old[at]!.text) && text !== old[at]!.text);
  const tall = tallListIn(code, match);
  const unnamed = old.flatMap(({ text }, at) => (text === '$$$' ? at : []));

  /** In a list that has a line for each item, a new item gets one too, and the bracket keeps its own. */
  function listGap(at: number, source?: number): string | undefined {
    if (!tall || next[at]!.gap.includes('\n')) return undefined;
    if (source === tall.close && at >= next.length - tail) return tall.end;
    const before = next.slice(0, at).map((piece) => piece.text);
    const depth = sum(before.map((each) => Number(/^[([{]$/.test(each)) - Number(/^[)\]}]$/.test(each))));
    const startsItem = before.at(-1) === ',' || at === tall.open + 1;
    return startsItem && depth === 1 && head > tall.open ? tall.gap : undefined;
  }

  let text = '';
  let previous: number | undefined;
  let wasEmpty = false;
  next.forEach((piece, at) => {
    const isKept = at < head || at >= next.length - tail;
    const named = piece.text === '$$$' ? unnamed.shift() : old.findIndex((each) => each.text === piece.text);
    const source =
      at < head ? at : isKept ? at - next.length + old.length : piece.hole ? named : following(previous, piece, old);
    const range = source === undefined ? undefined : match[source]!;
    // Two pieces that were neighbours, and are spaced alike in both patterns, stay as the file has them.
    const [was, before] = [old[source ?? -1], old[(source ?? 0) - 1]];
    const isAsBefore = before?.text === next[at - 1]?.text && before && piece.gap === was!.gap;
    const gap = isAsBefore
      ? code.text.slice(match[source! - 1]!.to, range!.from)
      : (listGap(at, source) ?? piece.gap.replaceAll('\n', `\n${indent}`).replace(/[ \t]+(?=\n)/g, ''));
    previous = source;
    if (piece.hole && range!.from === range!.to) {
      const hadComma = text.endsWith(',');
      text = text.replace(/,$/, '');
      wasEmpty = !hadComma;
      return;
    }
    if (wasEmpty && piece.text === ',') return;
    text += at === 0 || (wasEmpty && next[at - 1]!.text === ',') ? '' : gap;
    wasEmpty = false;
    if (!piece.hole) text += range ? code.slice(range) : ownQuote && /^["']$/.test(piece.text) ? ownQuote : piece.text;
    else {
      const value = movedTo(
        code,
        range!,
        replacedIn(range!),
        /^[ \t]*/.exec(`${indent}${text}`.split('\n').at(-1)!)![0],
      );
      const besides = [text.slice(-100), textOf(next.slice(at + 1))] as const;
      const mayBeTorn = piece.hole === 'one' && !isInLiteral(code, range!) && operators.isTorn(0, ...besides);
      const isBound = mayBeTorn && operators.isTorn(operators.of(value), ...besides);
      const isGenerator =
        code.language === 'python' && /\sfor\s/.test(outermost(value)) && [next[at - 1], next[at + 1]].some(isComma);
      text += isGenerator || isBound ? `(${value})` : value;
    }
  });
  return text;
}

/** The brackets that end a match, as its pieces, if their items stand on lines of their own. */
function tallListIn(code: Code, match: Match): { open: number; close: number; gap: string; end: string } | undefined {
  const close = match.findLastIndex((range) => !/^;?$/.test(code.slice(range)));
  const last = code.indexAt(match[close]!.from);
  const first = code.tokens[last]?.partner ?? last;
  const open = match.findIndex(({ from }) => from === code.tokens[first]?.from);
  if (first >= last - 1 || open === -1 || !code.startsLine(first + 1) || close - open < 2) return undefined;
  const end = code.text.slice(match[close - 1]!.to, match[close]!.from);
  return { open, close, gap: `\n${code.indentOf(code.tokens[first + 1]!.line)}`, end };
}

/** The old piece that a new one carries on from. */
const following = (previous: number | undefined, piece: Piece, old: Piece[]): number | undefined =>
  previous !== undefined && old[previous + 1]?.text === piece.text ? previous + 1 : undefined;

/** The further lines of a hole move with its first, unless that would change a string. */
function movedTo(code: Code, range: Range, text: string, indent: string): string {
  const was = code.indentOf(code.lineOf(range.from));
  if (was === indent || !text.includes('\n')) return text;
  const isTall = ({ from, to, kind }: Code['literals'][number]): boolean =>
    kind === 'string' && holds(range, { from, to }) && code.slice({ from, to }).includes('\n');
  return code.literals.some(isTall) ? text : text.replaceAll(new RegExp(`\n${was}(?=.)`, 'g'), `\n${indent}`);
}
