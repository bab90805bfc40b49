import type { Citation } from '../../contract/task.ts';
import { distinct } from '../inference/evidence/citations.ts';
import { figuresBeyond } from '../inference/evidence/figures.ts';
import { checkableTerms, placesIn, withoutPlaces } from '../inference/evidence/mentions.ts';
import { positionIn, type Passage } from '../workspace/reading/passage.ts';
import { queryOf } from '../workspace/search/query.ts';
import { termsOf } from '../workspace/search/terms.ts';

const MOST_CITATIONS = 8;
/** A figure bears on the task only where so many words of the task or the answer stand within so many lines. */
const SUBJECT = { words: 2, lines: 5 };

export interface Evidence {
  citations: Citation[];
  /** Places that the answer names, and that code could not confirm. */
  unconfirmed: string[];
}

/** The figures of an answer that stand nowhere in what the agent saw. A single digit may only number a list. */
export function unfoundedFigures(answer: string, seen: string[]): string[] {
  const known = seen.join('\n').replace(/^\d+: /gm, '');
  return figuresBeyond(withoutPlaces(answer), known).filter((figure) => figure.length > 1);
}

/**
 * The lines that bear an answer out, from the files that the agent read. A line counts when it holds a quote, a figure
 * or a name from the answer; a place that the answer cites is moved to the nearest such line.
 */
export function evidenceFor(answer: string, prompt: string, passages: Passage[]): Evidence {
  // What the prompt says already may confirm a cited place, but is no evidence by itself.
  const patterns = checkableTerms(answer, passages).map(({ term, pattern }) => ({
    pattern,
    isNew: !prompt.includes(term),
    isFigure: !/\p{L}/u.test(term),
  }));
  const asked = wordsWithContent(prompt);
  const subject = new Set([...asked, ...wordsWithContent(withoutPlaces(answer))]);
  const needed = Math.min(SUBJECT.words, Math.ceil(asked.length / 2));
  const isAboutSubject = (all: string[], index: number): boolean => {
    const around = all.slice(Math.max(0, index - SUBJECT.lines), index + SUBJECT.lines + 1);
    return new Set(termsOf(around.join('\n')).filter((term) => subject.has(term))).size >= needed;
  };
  const lines = passages.flatMap((passage) =>
    passage.text.split('\n').flatMap((quote, index, all) => {
      const held = patterns.filter(({ pattern }) => pattern.test(quote));
      return held.some(({ isFigure }) => !isFigure) || (held.length > 0 && isAboutSubject(all, index))
        ? { citation: { path: passage.label, ...positionIn(passage, index), quote: quote.trim() }, held }
        : [];
    }),
  );

  const citations: Citation[] = [];
  const unconfirmed: string[] = [];
  for (const { path, line } of placesIn(answer)) {
    const [nearest] = lines
      .map(({ citation }) => citation)
      .filter((citation) => citation.path === path)
      .sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line));
    if (nearest) citations.push(nearest);
    else unconfirmed.push(`${path}:${line}`);
  }
  const best = lines.toSorted((a, b) => b.held.length - a.held.length);
  for (const term of patterns.filter(({ isNew }) => isNew)) {
    const holder = best.find(({ held }) => held.includes(term));
    if (holder && !citations.some(({ quote }) => term.pattern.test(quote))) citations.push(holder.citation);
  }
  return { citations: distinct(citations).slice(0, MOST_CITATIONS), unconfirmed: [...new Set(unconfirmed)] };
}

const wordsWithContent = (query: string): string[] =>
  queryOf({ query }).terms.flatMap(({ text, kind, weight }) =>
    kind === 'word' && weight >= 1 && /\p{L}/u.test(text) ? text : [],
  );
