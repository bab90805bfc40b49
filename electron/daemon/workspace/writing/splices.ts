import { usualEnding } from '../reading/formats.ts';
import { indexAfter, type Splice } from '../syntax/range.ts';

/** In order and apart. Deletions that overlap become one, and of other splices that overlap the first is kept. */
export function ordered(splices: Splice[]): Splice[] {
  const kept: Splice[] = [];
  const isInsertion = ({ from, to }: Splice): number => Number(from === to);
  for (const splice of splices.toSorted((a, b) => a.from - b.from || isInsertion(b) - isInsertion(a) || b.to - a.to)) {
    const last = kept.at(-1);
    if (last?.from === splice.from && last.to === splice.to && last.text === splice.text) continue;
    if (!last || splice.from >= last.to) kept.push({ ...splice });
    else if (last.text === '' && splice.text === '') last.to = Math.max(last.to, splice.to);
  }
  return kept;
}

/**
 * Makes `ordered` splices in a file as it is on disk. Their offsets are those of its text with LF alone and no BOM. No
 * other byte changes, and new lines end as the line that they go into does.
 */
export function spliced(content: string, splices: Splice[]): string {
  const bom = content.startsWith('\uFEFF') ? 1 : 0;
  const returns = [...content.matchAll(/\r\n/g)].map(({ index }, count) => ({ from: 0, to: index - bom - count + 1 }));
  const onDisk = (offset: number): number => Math.min(content.length, offset + bom + indexAfter(returns, offset));
  const usual = usualEnding(content);
  let done = 0;
  const pieces = splices.map(({ from, to, text }) => {
    const start = onDisk(from);
    const lineEnd = text.includes('\n') ? content.indexOf('\n', start) : -1;
    const ending = lineEnd === -1 ? usual : content[lineEnd - 1] === '\r' ? '\r\n' : '\n';
    // Lines that are added after a last line with no line break must not run into it.
    const follows = start === content.length && start > bom && !content.endsWith('\n') && text.endsWith('\n');
    const piece = content.slice(done, start) + (follows ? `\n${text.slice(0, -1)}` : text).replaceAll('\n', ending);
    done = onDisk(to);
    return piece;
  });
  return pieces.join('') + content.slice(done);
}

/** Gives where an offset is after `ordered` splices. One inside a splice goes to its start, or with `isEnd` to its end. */
export function follower(splices: Splice[]): (offset: number, isEnd?: boolean) => number {
  let shift = 0;
  const shifts = splices.map(({ from, to, text }) => (shift += text.length - (to - from)));
  return (offset, isEnd) => {
    const next = indexAfter(splices, offset);
    const inside = splices[next];
    if (!inside || inside.from >= offset) return offset + (shifts[next - 1] ?? 0);
    return inside.from + (shifts[next - 1] ?? 0) + (isEnd ? inside.text.length : 0);
  };
}
