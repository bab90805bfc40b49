import { formatCount, plural } from '../../../contract/text.ts';
import { sum } from '../../../contract/sum.ts';
import { framed, positionIn, type Passage } from '../../workspace/reading/passage.ts';
import type { ScannedFile } from '../../workspace/reading/scan.ts';
import type { Excerpt } from '../../workspace/search/excerpt.ts';

/** A passage that a search may have found within something, such as a class. */
export type Shown = Passage & Pick<Excerpt, 'within' | 'definition' | 'isCut'> & Partial<Pick<Excerpt, 'score'>>;

export interface Line {
  excerpt: Shown;
  index: number;
  text: string;
}

export const linesOf = ({ text }: Passage): string[] => text.split('\n');

export const endLineOf = (passage: Passage): number => positionIn(passage, linesOf(passage).length - 1).line;

export const rangeOf = (passage: Passage): string => `${passage.label}:${passage.firstLine}-${endLineOf(passage)}`;

/** `path:first-last`, then the source's own lines. Where some are left out, the next one's number is given. */
export function describeExcerpt(excerpt: Shown): string {
  const { header, firstLine, within } = excerpt;
  const context = [positionIn(excerpt, 0).place, within, excerpt.isCut && 'part of a long line']
    .filter(Boolean)
    .join(', ');
  const lines = linesOf(excerpt).map((text, index) => {
    const { line } = positionIn(excerpt, index);
    return index > 0 && line > positionIn(excerpt, index - 1).line + 1 ? `[line ${line}:]\n${text}` : text;
  });
  const columns = header && header.line < firstLine ? [`[columns: ${header.text}]`] : [];
  return [rangeOf(excerpt) + (context && ` (${context})`), ...columns, ...lines].join('\n');
}

/** For a model. Line numbers stay out, so that a moved excerpt stays remembered. */
export const shownAs = (excerpts: Shown[]): string => excerpts.map((excerpt) => framed(excerpt, false)).join('\n');

/** The lines of a passage from index `from` up to `to`. */
export function sliceOf<Whole extends Passage>(passage: Whole, from: number, to: number): Whole {
  const text = linesOf(passage).slice(from, to).join('\n');
  return {
    ...passage,
    text,
    firstLine: positionIn(passage, from).line,
    lineNumbers: passage.lineNumbers?.slice(from, to),
  };
}

export function describeSearched(files: ScannedFile[]): string {
  const searched = files.filter(({ error }) => !error);
  const lines = sum(searched.map(({ lineCount, lostLines }) => lineCount - lostLines));
  const some = searched.length < files.length ? `${formatCount(searched.length)} of ` : '';
  return `Code searched ${some}${plural(files.length, 'file')}, ${plural(lines, 'line')}.`;
}
