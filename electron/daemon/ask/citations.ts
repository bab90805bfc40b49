import type { Citation } from '../../contract/task.ts';
import { clip, formatCount, literalPattern } from '../../contract/text.ts';
import type { Part } from './part.ts';

const SHORTEST_QUOTE = 4;
const SHOWN_CHARACTERS = 200;

/**
 * Where a quote stands in a part, whatever the model did to its spacing and case. What is cited is the source's own
 * text, never the model's copy. Empty when the quote is not there.
 */
export function locateQuote(part: Part, quote: string): Citation[] {
  const lines = quote
    .replace(/ *\[×[\d,]+\]/g, '')
    .split('\n')
    .filter((line) => line.trim() !== '');
  const found = occurrences(part, lines.join('\n'));
  // Lines that are not neighbours in the source may each be real.
  return found.length > 0 || lines.length < 2 ? found : lines.flatMap((line) => occurrences(part, line).slice(0, 1));
}

function occurrences(part: Part, quote: string): Citation[] {
  const { text } = part;
  const words = quote.trim().split(/\s+/);
  if (words.join('').length < SHORTEST_QUOTE) return [];
  const pattern = new RegExp(words.map(literalPattern).join('\\s+'), 'gi');
  const byLine = new Map<number, Citation>();
  for (const { 0: match, index } of text.matchAll(pattern)) {
    const end = index + match.length;
    // "port 80" is not what "port 8080" says.
    if (/\d\d/.test(text.slice(end - 1, end + 1)) || /\d\d/.test(text.slice(Math.max(0, index - 1), index + 1)))
      continue;
    const lineStart = text.lastIndexOf('\n', index) + 1;
    const lineEnd = text.includes('\n', end) ? text.indexOf('\n', end) : text.length;
    const isShort = lineEnd - lineStart <= SHOWN_CHARACTERS;
    const source = (isShort ? text.slice(lineStart, lineEnd) : match).trim();
    // A few words can turn up anywhere, so only most of a line counts as the same finding again.
    if (byLine.size > 0 && match.length < source.length / 2) continue;
    const place = text.slice(0, lineStart).split('\n').length - 1;
    if (!byLine.has(place)) byLine.set(place, citationAt(part, place, source));
  }
  return [...byLine.values()];
}

export function citationAt(
  { label: path, firstLine, entries, pageStarts }: Part,
  place: number,
  quote: string,
): Citation {
  const entry = entries?.[place];
  const line = entry?.line ?? firstLine + place;
  if (pageStarts) return { path, line: pageStarts.findLastIndex((start) => start <= line) + 1, quote };
  return {
    path,
    line,
    quote,
    ...(entry && entry.count > 1 && { repeats: { count: entry.count, lastLine: entry.lastLine } }),
  };
}

export function describeCitation({ path, line, quote, repeats }: Citation): string {
  const place = /\.pdf$/i.test(path) ? `${path} page ${line}` : `${path}:${line}`;
  const more = repeats ? ` [${formatCount(repeats.count)} lines like this, up to line ${repeats.lastLine}]` : '';
  return `${place}: ${clip(quote.replace(/\s*\n\s*/g, ' ⏎ '), SHOWN_CHARACTERS)}${more}`;
}

export const distinct = (citations: Citation[]): Citation[] => [
  ...new Map(citations.map((citation) => [`${citation.path}:${citation.line}:${citation.quote}`, citation])).values(),
];
