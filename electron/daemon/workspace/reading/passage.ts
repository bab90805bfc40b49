import { lastLineOf, nameOfPlace, type Block, type Place, type SourceRecord } from './record.ts';

/** Some lines of a source, as a model or the caller is shown them. */
export interface Passage {
  label: string;
  text: string;
  firstLine: number;
  /** The number of each line of `text`, where they do not simply follow `firstLine`. */
  lineNumbers?: number[];
  place?: Place;
  /** The line that names a table's columns. */
  header?: SourceRecord;
  /** A `data:` URL, in place of text. */
  image?: string;
}

export function passageOf(label: string, { records, place, header }: Omit<Block, 'kind'>): Passage {
  const firstLine = records[0]?.line ?? 1;
  const isBroken = records.some(({ line }, index) => index > 0 && line !== lastLineOf(records[index - 1]!) + 1);
  const lineNumbers = isBroken
    ? records.flatMap(({ line, text }) => text.split('\n').map((_, index) => line + index))
    : undefined;
  return { label, text: records.map(({ text }) => text).join('\n'), firstLine, lineNumbers, place, header };
}

/** Where the line of `text` with this index stands in its source. */
export function positionIn(
  { firstLine, lineNumbers, place }: Passage,
  index: number,
): { line: number; place?: string } {
  const line = lineNumbers?.[index] ?? firstLine + index;
  return place ? { line, place: nameOfPlace(place, line) } : { line };
}

/** A passage marked with its name. A table's rows get their column names. */
export function framed(passage: Passage & { definition?: string }, withLine = true): string {
  const { label, text, firstLine, place, header, definition } = passage;
  const where = place
    ? ` part=${JSON.stringify(place.name)}`
    : withLine && firstLine > 1
      ? ` from_line="${firstLine}"`
      : '';
  const columns = header && header.line < firstLine ? `${header.text}\n` : '';
  return `<file path=${JSON.stringify(label)}${where}${definition ? ` in=${JSON.stringify(definition)}` : ''}>\n${columns}${text.replace(/\n$/, '')}\n</file>`;
}
