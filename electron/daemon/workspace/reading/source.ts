import { sum } from '../../../contract/sum.ts';
import { READERS } from './documents/readers.ts';
import { extensionOf, formatOf, isGzipped } from './formats.ts';
import type { Omissions } from './omissions.ts';

// Below this, starting a worker costs more than reading does.
const SMALL_FILE_BYTES = 2 ** 18;
/** Even a slow disk and a slow parser read more than this in a second. */
const LEAST_BYTES_PER_SECOND = 2 ** 20;
const USUAL_EXPANSION = 20;

interface Labelled {
  label: string;
  size: number;
  /** The caller named this very thing, or the user allowed it. Any other is read with its secrets masked. */
  showsSecrets?: boolean;
}

export interface FileSource extends Labelled {
  path: string;
  lines?: [number, number];
  /** A folder or glob brought it in, so the call goes on without it if need be. */
  isMatched?: boolean;
  /** A web page or notebook is read as its source, as whoever changes it must see it. */
  asWritten?: boolean;
}

interface TextSource extends Labelled {
  text: string;
  /** It is the output of a command that failed. */
  hasFailed?: boolean;
}

/** One thing to read: a file, some of its lines, or stored text. */
export type Source = FileSource | TextSource;

export interface Listing extends Omissions {
  sources: Source[];
}

export const bytesOf = (sources: Source[]): number => sum(sources.map(({ size }) => size));

export const isImage = (source: Source): boolean => 'path' in source && formatOf(source.path) === 'image';

/** The caller named this very thing. */
export const isNamed = (source: Source): boolean => 'text' in source || !source.isMatched;

/** Its size is that of its text. */
export const isPlainText = (source: Source): boolean =>
  'text' in source || !(extensionOf(source.path) in READERS || isImage(source) || isGzipped(source.path));

/** It can be read without a worker. */
export const isCheap = (source: Source): boolean => isPlainText(source) && source.size <= SMALL_FILE_BYTES;

/** How long a worker may take to read these. */
export function secondsToRead(sources: Source[]): number {
  const bytes = sum(sources.map((source) => source.size * (isPlainText(source) ? 1 : USUAL_EXPANSION)));
  return 60 + Math.min(3600, Math.ceil(bytes / LEAST_BYTES_PER_SECOND));
}
