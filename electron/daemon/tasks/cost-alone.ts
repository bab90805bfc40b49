// For the ledger: the tokens that a caller would have needed to do a task with its own tools.
import { numbered } from '../../contract/large-reads.ts';
import { getOrCreate } from '../../contract/maps.ts';
import { sum } from '../../contract/sum.ts';
import type { FileChange } from '../../contract/task.ts';
import { OUTPUT_ENDING } from '../workspace/reading/formats.ts';
import type { Passage } from '../workspace/reading/passage.ts';
import { isPlainText, type Source } from '../workspace/reading/source.ts';
import { estimateTokens } from '../workspace/reading/tokens.ts';
import { termsOf } from '../workspace/search/terms.ts';

/** The tool's name, and the framing that a client puts round a call and its result. */
const TOKENS_PER_CALL = 30;
/** What Claude Code shows of a command's output. */
const SHOWN_CHARACTERS = { passed: 30_000, failed: 10_000 };
/** A quarter of a usual context. Given more, a caller would narrow the job or write a script. */
const MOST_READ_TOKENS = 50_000;
/** A caller that has a line number opens about a screenful: enough for a function and what is next to it. */
const RANGE_LINES = 50;
/** One line of shell, such as `grep -rl … | xargs sed -i …`, without the words that it looks for. */
const SCRIPT_TOKENS = 30;

export interface Credit {
  tokens: number;
  /** The part of `tokens` that is for reading each file. It is taken back if the caller reads the file after all. */
  files: [path: string, tokens: number][];
}

type Lines = Pick<Passage, 'label' | 'text' | 'firstLine'>;

export const NO_CREDIT: Credit = { tokens: 0, files: [] };

/** What a call costs its caller, from the text of its arguments and its result. */
export const tokensOfCall = (text: string): number => TOKENS_PER_CALL + estimateTokens(text);

/** For work whose reading is known only as a sum. */
export const costOfTokens = (readTokens: number): number => Math.round(Math.min(readTokens, MOST_READ_TOKENS));

export const withWriting = ({ tokens, files }: Credit, written: string): Credit => ({
  tokens: tokens + estimateTokens(written),
  files,
});

/** One command that looks for `words` and prints this. */
export const costOfCommand = (words: string, printed: string): number =>
  SCRIPT_TOKENS + tokensOfCall(words + printed.slice(0, SHOWN_CHARACTERS.passed));

/** Running a command and seeing what the client shows of it. Undefined for any other source. */
function costOfOutput(source: Source): number | undefined {
  if (!('text' in source) || !source.label.endsWith(OUTPUT_ENDING)) return undefined;
  return tokensOfCall(source.text.slice(0, SHOWN_CHARACTERS[source.hasFailed ? 'failed' : 'passed']));
}

/** A job that is about all of its input. `read` is the text that it took in, which `match` or a range may narrow. */
export function costOfReading(sources: Source[], read: Pick<Passage, 'label' | 'text'>[]): Credit {
  const pieces = byLabel(read);
  return creditFor(sources, (source) => {
    const tokens = sum((pieces.get(source.label) ?? []).map(({ text }) => estimateTokens(text)));
    return tokens ? Math.min(TOKENS_PER_CALL + tokens, costOfOutput(source) ?? Infinity) : 0;
  });
}

export interface Search {
  /** The question, and the caller's pattern. */
  words: string;
  /** Stands for what a search would have hit. */
  found: Lines[];
  /** The places that the caller would then have opened. */
  opened: Lines[];
  lineCounts: Map<string, number>;
}

/** A search, then a range round each place. A command's output is seen as far as the client shows it. */
export function costOfSearch(sources: Source[], { words, found, opened, lineCounts }: Search): Credit {
  const outputs = new Map(sources.map((source) => [source.label, costOfOutput(source)]));
  const places = byLabel(opened);
  const inFiles = found.filter(({ label }) => outputs.get(label) === undefined);
  const { tokens, files } = creditFor(sources, (source) => {
    const own = places.get(source.label) ?? [];
    return outputs.get(source.label) ?? costOfRanges(source, own, lineCounts.get(source.label) ?? 0);
  });
  const search = inFiles.length > 0 ? tokensOfCall(words + hitsIn(inFiles, words)) : 0;
  return { tokens: search + tokens, files };
}

/** As `grep -n` prints the lines that hold one of the words. */
function hitsIn(found: Lines[], words: string): string {
  const wanted = new Set(termsOf(words));
  return found
    .flatMap(({ label, text, firstLine }) =>
      text
        .split('\n')
        .flatMap((line, index) =>
          termsOf(line).some((term) => wanted.has(term)) ? `${label}:${firstLine + index}:${line}` : [],
        ),
    )
    .join('\n')
    .slice(0, SHOWN_CHARACTERS.passed);
}

/** Places that one range holds are read together, and a short file is read once. */
function costOfRanges(source: Source, places: Lines[], lineCount: number): number {
  if (places.length === 0 || lineCount === 0) return 0;
  let [calls, lines, end] = [0, 0, 0];
  for (const { firstLine, text } of places.toSorted((a, b) => a.firstLine - b.firstLine)) {
    const next = firstLine + text.split('\n').length;
    if (next <= end) continue;
    const start = Math.max(firstLine, end);
    end = Math.max(next, start + RANGE_LINES);
    [calls, lines] = [calls + 1, lines + end - start];
  }
  const sample = places.map(({ text }) => text).join('\n');
  // The size of a document, or of a file of which a range was named, says nothing about these lines.
  const isSized = isPlainText(source) && !('path' in source && source.lines);
  const bytesPerLine = isSized ? source.size / lineCount : Buffer.byteLength(sample) / sample.split('\n').length;
  const tokensPerByte = estimateTokens(sample) / Math.max(1, Buffer.byteLength(sample));
  const lineNumber = estimateTokens(numbered([''], places[0]!.firstLine));
  const perRange = (Math.min(lines, lineCount) * (bytesPerLine * tokensPerByte + lineNumber)) / calls;
  // Where lines are very long, a caller takes fewer of them.
  return calls * (TOKENS_PER_CALL + Math.min(perRange, SHOWN_CHARACTERS.passed * tokensPerByte));
}

function byLabel<Piece extends { label: string }>(pieces: Piece[]): Map<string, Piece[]> {
  const groups = new Map<string, Piece[]>();
  for (const piece of pieces) getOrCreate(groups, piece.label, () => []).push(piece);
  return groups;
}

function creditFor(sources: Source[], costOf: (source: Source) => number): Credit {
  const credit: Credit = { tokens: 0, files: [] };
  // Two ranges of one file have one label, and are costed together.
  for (const source of new Map(sources.map((each) => [each.label, each])).values()) {
    if (credit.tokens === MOST_READ_TOKENS) break;
    const tokens = Math.min(Math.round(costOf(source)), MOST_READ_TOKENS - credit.tokens);
    credit.tokens += tokens;
    if (tokens > 0 && 'path' in source) credit.files.push([source.path, tokens]);
  }
  return credit;
}

const linesOf = ({ diff }: FileChange, start: RegExp): string[] =>
  diff
    .slice(Math.max(0, diff.search(/^@@/m)))
    .split('\n')
    .filter((line) => start.test(line));

/** Reading round each change, and a call that quotes its old and new lines. */
export function costOfRetyping(change: FileChange): number {
  const [read, written] = [linesOf(change, /^[ -]/), linesOf(change, /^[+-]/)];
  return (
    tokensOfCall(read.join('\n')) + linesOf(change, /^@@/).length * TOKENS_PER_CALL + estimateTokens(written.join('\n'))
  );
}

/** A search for the places. Then one script for all that code decided, and retyping for the share that a model did. */
export function costOfEdit(
  instruction: string,
  edits: { change: FileChange; draft: { sites: number; modelSites: number } }[],
): number {
  if (edits.length === 0) return 0;
  const hits = edits.flatMap(({ change }) => linesOf(change, /^-/).map((line) => `${change.path}:${line.slice(1)}`));
  const search = tokensOfCall(hits.join('\n').slice(0, SHOWN_CHARACTERS.passed));
  const script = edits.some(({ draft }) => draft.modelSites < draft.sites) ? costOfCommand(instruction, '') : 0;
  const retyped = edits.map(({ change, draft }) => (costOfRetyping(change) * draft.modelSites) / (draft.sites || 1));
  return Math.round(search + script + sum(retyped));
}
