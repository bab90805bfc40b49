/** One thing that a person would count: a line, a log entry with its stack trace, or a row. */
export interface SourceRecord {
  /** The line on which it starts. */
  line: number;
  /** As a person sees it. Its lines are those of the source, joined by LF. */
  text: string;
  /** Only in a table's row of data: not in its title, its header or a blank row. */
  cells?: string[];
}

/** A part of a document that a person would cite in place of a line. */
export interface Place {
  /** Such as "page 3" or "sheet Orders". */
  name: string;
  firstLine: number;
  /** Its lines are a sheet's rows. */
  hasRows?: boolean;
}

/** Some records that follow one another in a source. */
export interface Block {
  kind: 'text' | 'log' | 'table';
  records: SourceRecord[];
  /** The text that the records were cut from, where they are its lines as they stand. Only masking needs it. */
  uncut?: string;
  place?: Place;
  /** In a table: a name for each of a row's cells, and the line that gives them unless they are only numbered. */
  columns?: string[];
  header?: SourceRecord;
  /** The records that a document marks as headings, each with its level from 1. */
  headings?: Map<SourceRecord, number>;
}

export function lastLineOf({ line, text }: SourceRecord): number {
  let last = line;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) last++;
  return last;
}

/** Such as "page 3" or "sheet Orders row 12". */
export const nameOfPlace = ({ name, firstLine, hasRows }: Place, line: number): string =>
  hasRows ? `${name} row ${line - firstLine + 1}` : name;
