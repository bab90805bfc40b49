import type { Code } from '../../../workspace/syntax/code.ts';
import type { Range } from '../../../workspace/syntax/range.ts';
import type { Decided } from './site.ts';

const gone = (from: number, to: number): Decided => ({ kind: 'decided', from, to, text: '' });

/** Takes its lines with it when nothing else stands on them but a comment. `withGap` takes the blank lines on one side too. */
export function deletion(code: Code, range: Range, { withGap = false } = {}): Decided {
  let [first, last] = [code.lineOf(range.from), code.lineOf(range.to - 1)];
  const before = code.text.slice(code.lines[first]!.from, range.from);
  const after = code.text.slice(range.to, code.lines[last]!.to - 1);
  const comment = code.literalAt(range.to + after.search(/\S|$/));
  const endsLine =
    !after.trim() ||
    (comment?.kind === 'comment' &&
      comment.to >= range.to + after.trimEnd().length &&
      comment.to < code.lines[last]!.to);
  if (before.trim() && (endsLine || /\s$/.test(before)))
    return gone(range.from - (before.length - before.trimEnd().length), range.to);
  if (!endsLine) return gone(range.from, range.to + after.search(/\S/));
  const isBlank = (line: number): boolean => line >= 0 && line < code.lines.length - 1 && !code.line(line).trim();
  if (withGap) {
    let next = last + 1;
    while (isBlank(next)) next++;
    const isFollowed =
      next > last + 1 && code.line(next) !== '' && code.indentOf(next).length >= code.indentOf(first).length;
    if (isFollowed && !isBlank(first - 1)) last = next - 1;
    else if (isFollowed || !code.line(next).trim() || code.indentOf(next).length < code.indentOf(first).length)
      while (isBlank(first - 1)) first--;
  }
  return gone(code.lines[first]!.from, Math.min(code.lines[last]!.to, code.text.length));
}

/** Takes items out of a list, each with one comma. */
export function listDeletions(code: Code, open: number, positions: Set<number>, close?: number): Decided[] {
  const items = code.itemsIn(open, close);
  const lastKept = items.findLastIndex((_, position) => !positions.has(position));
  return [...positions].map((position) => {
    const [first, last] = items[position]!;
    const about = code.rangeOf(first, last);
    const hasComma = code.at(last + 1) === ',';
    const shown = code.line(code.tokens[first]!.line).trim();
    const endsInComma = code.at(items.at(-1)![1] + 1) === ',';
    if (hasComma && code.startsLine(first) && code.endsLine(last + 1) && (position < lastKept || endsInComma))
      return { ...deletion(code, code.rangeOf(first, last + 1)), about, shown };
    if (position < lastKept) return { ...gone(about.from, code.tokens[last + 2]!.from), about, shown };
    const from = position > 0 ? code.tokens[first - 1]!.from : about.from;
    return { ...gone(from, lastKept === -1 && hasComma ? code.tokens[last + 1]!.to : about.to), about, shown };
  });
}
