import { diffWordsWithSpace, parsePatch, type StructuredPatchHunk } from 'diff';
import { unlessThrown } from '../../electron/contract/errors.ts';
import { highlight, type Piece } from './highlight.ts';

/** Lines that have less than this in common were rewritten, and marks would only speckle them. */
const LEAST_SHARED = 0.3;
const MOST_WORD_EDITS = 400;
const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed' };

export interface DiffLine {
  kind: 'same' | 'added' | 'removed';
  text: string;
  /** Its numbers before and after the change. A diff without hunk headers gives none. */
  before?: number;
  after?: number;
  /** It ends the file, and has no line break. */
  isUnended?: boolean;
}

export type PaintedLine = DiffLine & { pieces: Piece[] };

export interface Hunk {
  /** The numbers at which it starts. */
  before: number;
  after: number;
  lines: DiffLine[];
}

type Range = [from: number, to: number];

/** Takes a unified diff, or only lines that start with a sign. */
export function hunksOf(diff: string): Hunk[] {
  // The file's name is shown elsewhere, and may hold what a header cannot.
  const start = diff.search(/^@@ -\d/m);
  const hunks = start >= 0 && unlessThrown(() => parsePatch(diff.slice(start))[0]?.hunks);
  if (hunks) return hunks.map(numbered);
  const lines = diff.trimEnd().split('\n');
  return diff ? [{ before: 1, after: 1, lines: lines.map(lineOf) }] : [];
}

const lineOf = (line: string): DiffLine => ({
  kind: KINDS[line.charAt(0)] ?? 'same',
  text: line.slice(1).replace(/\r$/, ''),
});

function numbered({ oldStart, newStart, lines: given }: StructuredPatchHunk): Hunk {
  let [before, after] = [oldStart, newStart];
  const lines: DiffLine[] = [];
  for (const raw of given) {
    if (raw.startsWith('\\')) {
      if (lines.length > 0) lines.at(-1)!.isUnended = true;
      continue;
    }
    const line = lineOf(raw);
    if (line.kind !== 'added') line.before = before++;
    if (line.kind !== 'removed') line.after = after++;
    lines.push(line);
  }
  return { before: oldStart, after: newStart, lines };
}

/** Colours the code of each side, and marks the words by which lines differ from those that they replace. */
export function painted(lines: DiffLine[], path: string): PaintedLine[] {
  const pieces = new Map<DiffLine, Piece[]>();
  for (const other of ['added', 'removed']) {
    const side = lines.filter(({ kind }) => kind !== other);
    const texts = side.map(({ text }) => text);
    highlight(texts, path).forEach((each, at) => pieces.set(side[at]!, each));
  }
  for (const { removed, added } of runsOf(lines)) {
    const pairs =
      removed.length === added.length ? removed.map((line, at) => [[line], [added[at]!]]) : [[removed, added]];
    for (const [gone, come] of pairs)
      for (const [line, ranges] of changedWords(gone!, come!)) pieces.set(line, marked(pieces.get(line)!, ranges));
  }
  return lines.map((line) => ({ ...line, pieces: pieces.get(line)! }));
}

/** Each run of changed lines, and each unchanged line. */
function runsOf<Line extends DiffLine>(lines: Line[]): { removed: Line[]; added: Line[]; same?: Line }[] {
  const runs: { removed: Line[]; added: Line[]; same?: Line }[] = [];
  for (const line of lines) {
    if (line.kind === 'same') runs.push({ removed: [], added: [], same: line });
    else {
      if (runs.length === 0 || runs.at(-1)!.same) runs.push({ removed: [], added: [] });
      runs.at(-1)![line.kind].push(line);
    }
  }
  return runs;
}

/** Rows of two columns: what was, and what takes its place. */
export const sideBySide = (lines: PaintedLine[]): (PaintedLine | undefined)[][] =>
  runsOf(lines).flatMap(({ removed, added, same }) =>
    same
      ? [[same, same]]
      : Array.from({ length: Math.max(removed.length, added.length) }, (_, at) => [removed[at], added[at]]),
  );

function changedWords(removed: DiffLine[], added: DiffLine[]): [DiffLine, Range[]][] {
  if (removed.length === 0 || added.length === 0) return [];
  const [before, after] = [removed, added].map((side) => side.map(({ text }) => text).join('\n')) as [string, string];
  const changes = diffWordsWithSpace(before, after, { maxEditLength: MOST_WORD_EDITS }) ?? [];
  const shared = changes.flatMap((change) => (change.added || change.removed ? [] : change.value)).join('');
  const sizeOf = (text: string): number => text.replace(/\s/g, '').length;
  if (sizeOf(shared) < LEAST_SHARED * Math.min(sizeOf(before), sizeOf(after))) return [];

  return (['removed', 'added'] as const).flatMap((kind) => {
    const lines = (kind === 'removed' ? removed : added).map((line): [DiffLine, Range[]] => [line, []]);
    let [row, column] = [0, 0];
    for (const change of changes.filter((each) => !each[kind === 'removed' ? 'added' : 'removed']))
      change.value.split('\n').forEach(({ length }, index) => {
        if (index > 0) [row, column] = [row + 1, 0];
        if (change[kind] && length > 0) lines[row]![1].push([column, column + length]);
        column += length;
      });
    return lines;
  });
}

function marked(pieces: Piece[], ranges: Range[]): Piece[] {
  let end = 0;
  return pieces.flatMap(({ text, colour }) => {
    const start = end;
    end += text.length;
    const cuts = [start, ...ranges.flat().filter((at) => at > start && at < end), end];
    return cuts.slice(1).map((to, index) => ({
      text: text.slice(cuts[index]! - start, to - start),
      colour,
      isMarked: ranges.some(([first, last]) => first < to && to <= last),
    }));
  });
}
