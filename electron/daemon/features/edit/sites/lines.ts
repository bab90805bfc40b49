import { estimateTokens } from '../../../workspace/reading/tokens.ts';
import type { Code } from '../../../workspace/syntax/code.ts';
import { isData } from '../../../workspace/syntax/language.ts';
import type { Range } from '../../../workspace/syntax/range.ts';
import type { StepOf } from '../plan/step.ts';
import { hasTerm, hitsOf, isInScope, type File } from './file.ts';
import { importsIn } from './imports.ts';
import type { Left, Lines } from './site.ts';

const MOST_STATEMENT_LINES = 16;
const PIECE_TOKENS = 200;
/** A model cannot be trusted to retype more. */
const MOST_SITE_TOKENS = 800;

/** The lines that a change is about: those that match or hold a term, or else the scopes or the file, piece by piece. */
export function linesToChange(
  file: File,
  { find, span, beside }: Pick<StepOf<'change'>, 'find' | 'span' | 'beside'>,
): (Lines | Left)[] {
  const { code, matched } = file;
  const hits: (Range & { term?: string })[] =
    matched ?? find.flatMap((term) => hitsOf(code.text, term).map((hit) => ({ ...hit, term })));
  if (!matched && find.length === 0)
    return (file.scopes ?? [{ from: 0, to: code.text.length }]).flatMap((each) => piecesOf(code, each));
  return sitesAt(
    file,
    hits.filter((hit) => isInScope(file, hit)),
    span,
    matched ? [] : beside,
  );
}

export function sitesAt(
  file: File,
  hits: (Range & { term?: string })[],
  span: 'line' | 'block' = 'line',
  beside: string[] = [],
): (Lines | Left)[] {
  const { code } = file;
  const imports = new Set(importsIn(code).map(({ from }) => code.lineOf(from)));
  const groups: { first: number; last: number; hits: typeof hits }[] = [];
  for (const hit of hits.toSorted((a, b) => a.from - b.from)) {
    const group = groups.at(-1);
    if (group && code.lineOf(hit.to - 1) <= group.last) {
      if (hit.from >= group.hits.at(-1)!.to) group.hits.push(hit);
      continue;
    }
    const own = linesAround(code, hit, span);
    const [first, last] = imports.has(own[0])
      ? own
      : withNeighbours(
          code,
          own,
          beside.filter((term) => !hasTerm(code.slice(code.spanOf(...own)), term)),
        );
    if (group && first <= group.last) Object.assign(group, { last, hits: [...group.hits, hit] });
    else groups.push({ first, last, hits: [hit] });
  }
  return groups.map(({ first, last, hits: own }) => {
    const places = own.map((hit) => (imports.has(first) ? 'code' : placeOf(code, hit)));
    const best = places.includes('code') ? places.indexOf('code') : Math.max(0, places.indexOf('string'));
    const site = siteOf(code, first, last, own);
    if (site.kind === 'left') return site;
    const open = code.indexAt(own[best]!.to - 1) + (code.text[own[best]!.to - 1] === '(' ? 0 : 1);
    const arity = code.at(open) === '(' ? code.itemsIn(open).length : undefined;
    return {
      ...site,
      about: own[best],
      term: own[best]!.term,
      place: places[best]!,
      arity,
      mayVanish: imports.has(first),
    };
  });
}

/** A site takes in the statement below it, or else the one above, if that is as deep and has one of `terms`. */
function withNeighbours(code: Code, [first, last]: [number, number], terms: string[]): [number, number] {
  const statementAt = (line: number, depthOf: number): [number, number] | undefined => {
    const from = code.lines[line]?.from;
    if (from === undefined || code.indentOf(line) !== code.indentOf(depthOf)) return undefined;
    const [hit] = terms.flatMap((term) => hitsOf(code.line(line), term));
    return hit && linesAround(code, { from: from + hit.from, to: from + hit.to }, 'line');
  };
  const below = statementAt(last + 1, last);
  const above = below ? undefined : statementAt(first - 1, first);
  return [above?.[0] ?? first, Math.max(last, below?.[1] ?? last)];
}

export function placeOf(code: Code, hit: Range): Lines['place'] {
  const literal = code.literalAt(hit.from);
  if (!literal || literal.to < hit.to) return 'code';
  if (literal.kind !== 'string') return 'comment';
  return isData(code.language) || (literal.whole ?? literal).from === hit.from ? 'code' : 'string';
}

/** The hit's line, with the arguments that open there, and the other half of an expression that is broken over lines. */
function linesAround(code: Code, hit: Range, span: 'line' | 'block'): [first: number, last: number] {
  const line = code.lineOf(hit.from);
  let [first, last] = [line, code.lineOf(Math.max(hit.from, hit.to - 1))];
  let index = code.indexAt(hit.from);
  if (code.tokens[index]?.line !== line || placeOf(code, hit) === 'comment') return [first, last];
  if (span === 'block') return [first, Math.max(last, lastLineOfBlock(code, index))];
  if (index > 0 && code.startsLine(index) && code.goesOn(index - 1) && code.at(index) !== '.')
    first = code.tokens[index - 1]!.line;
  for (; index < code.tokens.length && code.tokens[index]!.line <= last; index++) {
    const { text, partner } = code.tokens[index]!;
    const goesOn = code.endsLine(index) && code.goesOn(index) && code.at(index + 1) !== '.';
    const end = code.tokens[text === '(' ? (partner ?? index) : goesOn ? index + 1 : index]?.line ?? last;
    if (end <= last) continue;
    const holdsBody = /(\)|=>) ?\{\n/.test(
      code.slice({ from: code.tokens[index]!.from, to: code.lines[Math.min(end, line + MOST_STATEMENT_LINES)]!.to }),
    );
    if (end - line < MOST_STATEMENT_LINES && !holdsBody) last = end;
  }
  return [first, last];
}

/** The statement, what is indented under it, and the branches and the end that belong to it. */
export function lastLineOfBlock(code: Code, index: number): number {
  const { length: depth } = code.indentOf(code.tokens[index]!.line);
  let end = code.endOfStatement(index);
  for (let isOpen = false; end + 1 < code.tokens.length; isOpen = true) {
    const { length } = code.indentOf(code.tokens[end + 1]!.line);
    const isBranch =
      length === depth && /^(else|elif|elsif|except|catch|finally|rescue|ensure|end|\{)$/.test(code.at(end + 1));
    if (length <= depth && !(isBranch && (isOpen || code.at(end + 1) !== 'end'))) break;
    end = code.endOfStatement(end + 1);
  }
  return code.lineOf(code.tokens[end]!.to - 1);
}

function siteOf(code: Code, first: number, last: number, hits: Range[]): Lines | Left {
  const indent = code.indentOf(first);
  const lines = code.spanOf(first, last);
  const from = lines.from + indent.length;
  // A comment at the end is kept out of the model's reach.
  const comment = code.literalAt(lines.to - 1);
  const isAside =
    comment?.kind === 'comment' &&
    comment.from > Math.max(from, code.lines[last]!.from + code.indentOf(last).length) &&
    hits.length > 0 &&
    hits.at(-1)!.to <= comment.from;
  const text = code.text.slice(from, isAside ? comment.from : lines.to).trimEnd();
  const range = { from, to: from + text.length };
  if (estimateTokens(text) > MOST_SITE_TOKENS)
    return { ...range, kind: 'left', why: 'it is too long for a model to retype' };
  const own = hits.map((hit) => ({ from: Math.max(0, hit.from - from), to: hit.to - from }));
  return { ...range, kind: 'lines', text, indent, hits: own, place: 'code' };
}

/** Cut at the shallowest line that is near, so that a piece is whole statements where it can be. */
export function piecesOf(code: Code, range: Range): (Lines | Left)[] {
  const pieces: (Lines | Left)[] = [];
  const end = code.lineOf(Math.max(range.from, range.to - 1));
  const depthOf = (line: number): number =>
    /^\s*($|[)\]}]|end\b)/.test(code.line(line)) ||
    (code.literalAt(code.lines[line]!.from)?.from ?? Infinity) < code.lines[line]!.from
      ? Infinity
      : code.indentOf(line).length;
  for (let first = code.lineOf(range.from); first <= end;) {
    let next = first + 1;
    if (code.line(first).trim()) {
      let [tokens, line] = [estimateTokens(code.line(first)), next];
      for (; line <= end && tokens <= PIECE_TOKENS; tokens += estimateTokens(code.line(line++)))
        if (tokens < PIECE_TOKENS / 3 || depthOf(line) <= depthOf(next)) next = line;
      if (line > end && tokens <= 2 * PIECE_TOKENS) next = line;
      pieces.push(siteOf(code, first, next - 1, []));
    }
    first = next;
  }
  return pieces;
}
