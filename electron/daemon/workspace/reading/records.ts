import { readFileSync } from 'node:fs';
import { stringify } from 'csv-stringify/sync';
import { HomeswarmError, messageOf, systemCodeOf } from '../../../contract/errors.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { formatBytes, plural } from '../../../contract/text.ts';
import type { Extracted, Section } from './documents/extracted.ts';
import { READERS } from './documents/readers.ts';
import {
  extensionOf,
  hasLogName,
  hasTableName,
  isCode,
  isWebPage,
  originalName,
  plainText,
  SNIFFED_BYTES,
} from './formats.ts';
import { linesOf, pastTheEnd, type Lines, type Progress } from './lines.ts';
import { LogEntries, looksLikeLog } from './log-entries.ts';
import { Masking } from './masking.ts';
import { lastLineOf, type Block, type SourceRecord } from './record.ts';
import type { FileSource, Source } from './source.ts';
import { CsvRows, headOf, markData } from './table-rows.ts';
import { isShownAsItIs, withoutCodes } from './terminal.ts';
import { readStart } from './text-file.ts';

/** Far enough to find a table's header under its title. */
const HEAD_LINES: [number, number] = [1, 100];
/** More than a private key has. */
const KEY_LINES = 300;

export const newProgress = (): Progress => ({ lineCount: 0, lostLines: 0, gaps: [], remarks: [] });

/**
 * The one way in which a source is read: a block of records at a time, as a person sees them. `progress` tells what was
 * left out, and an error names the file and the cause. Belongs in a worker, unless `isCheap(source)`.
 */
export async function* recordsOf(source: Source, progress: Progress): AsyncGenerator<Block> {
  try {
    let masking: Masking | undefined;
    for await (const block of blocksOf(source, progress)) {
      if (!source.showsSecrets && (await (masking ??= await maskingFor(source)).mask(block))) progress.isMasked = true;
      yield block;
    }
  } catch (error) {
    throw named(source.label, error);
  }
}

function blocksOf(source: Source, progress: Progress): AsyncGenerator<Block> {
  const ofLines = hasTableName(source.label) ? csvBlocks : textBlocks;
  if ('text' in source) return ofLines(source, [storedLines(source.text, progress)], progress);
  return hasReader(source) ? documentBlocks(source, progress) : ofLines(source, linesOf(source, progress), progress);
}

/** A range may start in the middle of a key, which only the lines before it show. */
async function maskingFor(source: Source): Promise<Masking> {
  const masking = new Masking(source.label);
  const from = 'path' in source ? (source.lines?.[0] ?? 1) : 1;
  const lines: [number, number] = [Math.max(1, from - KEY_LINES), from - 1];
  try {
    if (from > 1) for await (const block of blocksOf({ ...source, lines }, newProgress())) await masking.mask(block);
  } catch {
    // Reading the range itself meets the same fault, and names the lines that were asked for.
  }
  return masking;
}

/** Joins blocks of one place until they hold `characters`. */
export async function* joined(blocks: AsyncIterable<Block>, characters: number): AsyncGenerator<Block> {
  let held: Block | undefined;
  let size = 0;
  for await (const block of blocks) {
    if (held && held.place === block.place && size < characters)
      for (const record of block.records) held.records.push(record);
    else {
      if (held) yield held;
      [held, size] = [block, 0];
    }
    for (const { text } of block.records) size += text.length + 1;
  }
  if (held) yield held;
}

function named(label: string, error: unknown): HomeswarmError {
  if (error instanceof HomeswarmError)
    return new HomeswarmError(error.code, `${label} ${error.problem}`, error.details);
  if (systemCodeOf(error) === 'ENOENT')
    return new HomeswarmError('not_found', `${label} was moved or removed before it was read.`, {
      remedy: 'Ask again.',
    });
  const problem = `${label} cannot be read: ${messageOf(error).replace(/\.$/, '')}.`;
  return new HomeswarmError('invalid', problem, { remedy: 'Repair it, or leave it out.' });
}

function storedLines(text: string, progress: Progress): Lines {
  const lines =
    text === ''
      ? []
      : plainText(text)
          .replace(/\n$/, '')
          .split('\n', LIMITS.fileLines + 1);
  if (lines.length > LIMITS.fileLines)
    throw new HomeswarmError('too_large', `has over ${plural(LIMITS.fileLines, 'line')}. Split it.`);
  progress.lineCount = lines.length;
  return { first: 1, lines };
}

async function* textBlocks(source: Source, batches: AsyncIterable<Lines> | Lines[]): AsyncGenerator<Block> {
  const isSource = 'path' in source && source.asWritten && !hasLogName(source.label);
  // Code may spell out terminal codes on purpose.
  const shown = isSource || isCode(source.label) ? (line: string): string => line : withoutCodes;
  let entries: LogEntries | false | undefined = isSource ? false : undefined;
  for await (const { first, lines, text } of batches) {
    entries ??= looksLikeLog(source.label, lines) && new LogEntries();
    if (entries) yield { kind: 'log', records: entries.add(first, lines) };
    else {
      const records = lines.map((line, index) => ({ line: first + index, text: shown(line) }));
      yield { kind: 'text', records, uncut: text && isShownAsItIs(text) ? text : undefined };
    }
  }
  if (entries) yield { kind: 'log', records: entries.end() };
}

async function* csvBlocks(
  source: Source,
  batches: AsyncIterable<Lines> | Lines[],
  progress: Progress,
): AsyncGenerator<Block> {
  const csv = new CsvRows(/\.tsv$/i.test(originalName(source.label)) ? '\t' : undefined);
  let head: ReturnType<typeof headOf> | undefined;
  if ('path' in source && source.lines && source.lines[0] > 1) {
    const rows = [];
    for await (const { first, lines } of linesOf({ ...source, lines: HEAD_LINES }, newProgress()))
      rows.push(...csv.add(first, lines, true));
    head = headOf(rows);
    csv.openQuote = undefined;
  }
  const blockOf = (rows: Required<SourceRecord>[]): Block => {
    head ??= headOf(rows);
    return {
      kind: 'table',
      columns: head.columns,
      header: head.header,
      records: markData(rows, head, progress.remarks),
    };
  };
  for await (const { first, lines } of batches) {
    const rows = csv.add(first, lines.map(withoutCodes));
    if (rows.length > 0) yield blockOf(rows);
  }
  const rest = csv.add(0, [], true);
  if (rest.length > 0) yield blockOf(rest);
  if (csv.openQuote) progress.remarks.push(`has a quote in line ${csv.openQuote} that is not properly closed.`);
}

/** A template has no look of its own, and a range of a page means lines of its source. */
function hasReader({ path, lines, asWritten }: FileSource): boolean {
  if (!isWebPage(path)) return extensionOf(path) in READERS && !(asWritten && extensionOf(path) === '.ipynb');
  if (lines || asWritten || !(extensionOf(path) in READERS)) return false;
  return /<!doctype html|<html[\s>]/i.test(readStart(path, SNIFFED_BYTES).toString().replaceAll('\0', ''));
}

async function* documentBlocks(source: FileSource, progress: Progress): AsyncGenerator<Block> {
  const { sections, gaps } = await extract(source);
  progress.gaps.push(...gaps.map((gap) => `was read without this: ${gap}.`));
  if (isWebPage(source.path))
    progress.remarks.push('was read as a browser shows it. For its markup and scripts, name a range of its lines.');
  const [from, to] = source.lines ?? [1, Infinity];
  let firstLine = 1;
  for (const section of sections) {
    const block = blockOf(section, firstLine, progress.remarks);
    const last = block.records.at(-1);
    if (last) firstLine = lastLineOf(last) + 1;
    block.records = block.records.filter(({ line }) => line >= from && line <= to);
    progress.lineCount += block.records.length;
    if (block.records.length > 0) yield block;
  }
  if (source.lines && from > 1 && from >= firstLine) throw pastTheEnd(firstLine - 1, from);
}

async function extract({ path, size }: FileSource): Promise<Extracted> {
  if (size > LIMITS.fileBytes) {
    const problem = `is ${formatBytes(size)}, and the limit for one document is ${formatBytes(LIMITS.fileBytes)}.`;
    throw new HomeswarmError('too_large', problem, { remedy: 'Split it, or leave it out.' });
  }
  const read = await READERS[extensionOf(path)]!();
  return read(new Uint8Array(readFileSync(path)));
}

/** A document's lines are numbered straight through its sections. */
function blockOf(section: Section, firstLine: number, remarks: string[]): Block {
  const place =
    section.place === undefined ? undefined : { name: section.place, firstLine, hasRows: 'rows' in section };
  if ('lines' in section) {
    const records = section.lines.map((text, index) => ({
      line: section.sourceLines?.[index] ?? firstLine + index,
      text,
    }));
    const headings = section.headings && new Map([...section.headings].map(([at, level]) => [records[at]!, level]));
    return { kind: 'text', place, records, headings };
  }
  const rows = section.rows.map(({ number, cells }) => ({
    line: firstLine + number - 1,
    text: stringify([cells.map((cell) => cell.replace(/\s*[\r\n]\s*/g, ' '))], { eof: false }),
    cells,
  }));
  const head = headOf(rows);
  return { kind: 'table', place, columns: head.columns, header: head.header, records: markData(rows, head, remarks) };
}
