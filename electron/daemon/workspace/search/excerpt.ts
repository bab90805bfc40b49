import type { Passage } from '../reading/passage.ts';
import type { ScannedFile } from '../reading/scan.ts';
import type { Source } from '../reading/source.ts';

/** What the heading above an excerpt is reckoned to take of `Search.characters`. */
export const HEADING_CHARACTERS = 40;
const RANGE_CHARACTERS = 16;

export interface Excerpt extends Passage {
  lastLine: number;
  /** Higher is better, within one search. */
  score: number;
  /** Such as "class Session, def send" or a heading. */
  within?: string;
  /** The innermost of these, where the excerpt is too short to show it. */
  definition?: string;
  /** Its one line is too long to show, so `text` is a stretch of it. */
  isCut?: boolean;
}

/** What showing it takes. A deep path and long names make a longer heading than the usual. */
export const charactersOf = ({
  label,
  text,
  within = '',
  header,
}: Pick<Excerpt, 'label' | 'text' | 'within' | 'header'>): number =>
  text.length +
  (header?.text.length ?? 0) +
  Math.max(HEADING_CHARACTERS, label.length + within.length + RANGE_CHARACTERS);

export interface Search {
  sources: Source[];
  query: string;
  /** More words to look for, from a model; they weigh less. */
  terms?: string[];
  /** The caller's regular expression: only records that match, with their surroundings, are considered. */
  match?: string;
  /** All excerpts together, with a heading of about 40 characters each. */
  characters: number;
  /** One line may hold the answer, so many places are shown, each with a few lines. */
  isBrief?: boolean;
}

export interface Found {
  /** Best first, verbatim, never overlapping. */
  excerpts: Excerpt[];
  files: ScannedFile[];
}
