import { isUtf8 } from 'node:buffer';
import { HomeswarmError } from '../../../contract/errors.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { formatBytes, formatCount, plural } from '../../../contract/text.ts';
import { showsProgress } from './terminal.ts';
import { isBinary, mostBytesOf, utf8Of, type Ending } from './bytes.ts';

const LF = 10;
const CR = 13;
const SAVE_AS_UTF8 = 'Save it as UTF-8.';
/** A log that was truncated under its writer, or cut off by a crash, has a run of NULs where no text ever was. */
const HOLE = /\0{4,}/g;

/** Lines that follow one another, without their endings. */
export interface Lines {
  first: number;
  lines: string[];
  /** Just those lines, each with its end, where that is at hand. */
  text?: string;
}

/** What reading a file has come to. It is complete when the last line has been taken. */
export interface Progress {
  /** Lines that were given. */
  lineCount: number;
  /** Those of them whose text is lost, wholly or in part. */
  lostLines: number;
  /** What could not be read, in words that follow the file's name. */
  gaps: string[];
  /** What else the caller should know of how it was read, in the same form. */
  remarks: string[];
  /** Secrets in it were masked. */
  isMasked?: boolean;
}

/** The lines of a text file, or of a range of them. Lines before the range are only counted, and later ones left alone. */
export async function* linesOf(
  { path, size, lines: range }: { path: string; size: number; lines?: [number, number] },
  progress: Progress,
): AsyncGenerator<Lines> {
  if (isBinary(path)) throw new HomeswarmError('invalid', 'is binary, not text.', { remedy: 'Leave it out.' });
  if (!range && mostBytesOf(path, size) > LIMITS.streamedLines) await refuseOverLimits(path);
  const [from, to] = range ?? [1, Infinity];
  const ending: Ending = {};
  const losses = new Losses();
  let next = 1;
  for await (const bytes of wholeLines(utf8Of(path, ending), ending)) {
    const count = next < from ? linesIn(bytes) : undefined;
    if (count !== undefined && next + count <= from) {
      next += count;
      continue;
    }
    const { lines: all, text } = decode(
      bytes,
      next,
      (line, loss) => line >= from && line <= to && losses.add(line, loss),
    );
    const first = Math.max(next, from);
    const lines = all.slice(first - next, to - next + 1);
    next += all.length;
    refuseLineCount((progress.lineCount += lines.length));
    yield { first, lines, text: lines.length === all.length ? text : undefined };
    if (next > to) break;
  }
  if (from > 1 && next <= from) throw pastTheEnd(next - 1, from);
  losses.report(progress);
  const last = `line ${formatCount(next - 1)}`;
  if (ending.fault === 'growing') progress.remarks.push(`is still being written, and was read up to ${last}.`);
  if (ending.fault === 'shortened') progress.gaps.push(`was shortened while it was read, after ${last}. Ask again.`);
  if (ending.fault === 'damaged') progress.gaps.push(`is damaged or unfinished after ${last}.`);
}

/** Unpacking and counting are many times quicker than reading, so a file that would pass a limit is found out first. */
async function refuseOverLimits(path: string): Promise<void> {
  let count = 0;
  for await (const chunk of utf8Of(path, {})) refuseLineCount((count += linesIn(chunk)));
}

function refuseLineCount(count: number): void {
  if (count <= LIMITS.streamedLines) return;
  const problem = `has over ${plural(LIMITS.streamedLines, 'line')}, the limit for one file.`;
  throw new HomeswarmError('too_large', problem, { remedy: 'Name a range of its lines.' });
}

export const pastTheEnd = (lineCount: number, line: number): HomeswarmError =>
  new HomeswarmError('invalid', `has ${plural(lineCount, 'line')}, so line ${line} is past its end.`);

/** Regroups chunks so that each ends in LF. */
async function* wholeLines(chunks: AsyncIterable<Buffer>, ending: Ending): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  let endsInCr: boolean | undefined;
  let followsCr = false;
  for await (let chunk of chunks) {
    endsInCr ??= endsLinesWithCr(chunk);
    if (endsInCr) {
      const isSplit = followsCr && chunk[0] === LF;
      followsCr = chunk.at(-1) === CR;
      chunk = replaced(chunk.subarray(Number(isSplit)), /\r\n?/g, () => '\n');
    }
    // What stands on either side of a hole was not written as one word.
    if (chunk.includes(0)) chunk = replaced(chunk, HOLE, (_, at) => (at > 0 && chunk[at - 1] !== LF ? ' ' : ''));
    const end = chunk.lastIndexOf(LF) + 1;
    if (end > 0) {
      yield heldBytes > 0 ? Buffer.concat([...held, chunk.subarray(0, end)]) : chunk.subarray(0, end);
      [held, heldBytes] = [[], 0];
    }
    held.push(chunk.subarray(end));
    if ((heldBytes += chunk.length - end) > LIMITS.fileBytes) {
      const problem = `has a line of over ${formatBytes(LIMITS.fileBytes)}, the limit for one line.`;
      throw new HomeswarmError('too_large', problem, { remedy: 'Split it, or leave it out.' });
    }
  }
  // Half of "took 1200 ms" would be read as another figure.
  if (heldBytes > 0 && !ending.fault) yield Buffer.concat([...held, Buffer.of(LF)]);
}

const replaced = (bytes: Buffer, pattern: RegExp, by: (match: string, at: number) => string): Buffer =>
  Buffer.from(bytes.toString('latin1').replace(pattern, by), 'latin1');

/** Old Mac programs, Excel there and HL7 end lines with CR alone. A progress bar has many too, but redraws one line. */
function endsLinesWithCr(start: Buffer): boolean {
  if (!start.includes(CR)) return false;
  const lines = start
    .toString()
    .split(/\r(?!\r*\n|$)/)
    .slice(0, -1);
  const isBar = lines.filter(
    (line) => line === '' || (showsProgress(line) && !/[,;\t].*[,;\t]|^[^ ]*[,;\t]/.test(line.replace(/\[.*\]/, ''))),
  );
  return lines.length > linesIn(start) && isBar.length <= lines.length / 2;
}

function linesIn(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(LF); at !== -1; at = bytes.indexOf(LF, at + 1)) count++;
  return count;
}

type Loss = 'foreign' | 'binary';

function decode(bytes: Buffer, first: number, onLoss: (line: number, loss: Loss) => unknown): Omit<Lines, 'first'> {
  // Files that were joined have a BOM at the start of each.
  const whole = bytes.toString().replace(/^\uFEFF/gm, '');
  const lines = whole.split(/\r*\n/).slice(0, -1);
  if (isUtf8(bytes) && !bytes.includes(0)) return { lines, text: whole };
  const raw = bytes.toString('latin1').split('\n');
  const mended = lines.map((line, index) => {
    const text = line.replace(/^\0+|\0+$/g, '');
    const loss = text.includes('\0') ? 'binary' : !isUtf8(Buffer.from(raw[index]!, 'latin1')) && 'foreign';
    if (loss) onLoss(first + index, loss);
    return loss === 'binary' ? '' : text;
  });
  return { lines: mended };
}

/** The lines whose bytes are not UTF-8 text. Of a foreign line the ASCII is kept, which may be all that is asked for. */
class Losses {
  readonly #found = new Map<Loss, { first: number; count: number }>();

  add(line: number, loss: Loss): void {
    const found = this.#found.get(loss);
    if (found) found.count++;
    else this.#found.set(loss, { first: line, count: 1 });
  }

  report(progress: Progress): void {
    for (const [loss, { first, count }] of this.#found) {
      const where = count === 1 ? `line ${first}` : `${plural(count, 'line')}, from line ${first} on`;
      const what =
        loss === 'binary'
          ? 'binary data or another encoding, such as UTF-16 with no BOM,'
          : 'characters that are not UTF-8';
      progress.lostLines += count;
      progress.gaps.push(`has ${what} in ${where}. ${SAVE_AS_UTF8}`);
    }
  }
}
