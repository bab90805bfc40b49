import * as z from 'zod';
import type { Citation } from '../../../contract/task.ts';
import { clip, lettersOf } from '../../../contract/text.ts';
import { isCode } from '../../workspace/reading/formats.ts';
import { positionIn } from '../../workspace/reading/passage.ts';
import { termsOf } from '../../workspace/search/terms.ts';
import { markUnbacked } from '../evidence/claims.ts';
import { figuresBeyond, heldBy } from '../evidence/figures.ts';
import { shapedAs } from '../replies/own-schema.ts';
import { messageAbout } from '../shared-text.ts';
import { linesOf, shownAs, sliceOf, type Line, type Shown } from './excerpts.ts';
import { isOnSubject, standsIn, type Ask } from './premise.ts';

const BACKING_LINES = 3;
const LINES_AROUND = 2;
const QUOTE_CHARACTERS = 300;

/** A constant, or a name of several words. */
const CODE_NAME = /\b(?:[A-Za-z]\w*_\w+|[a-z]+[A-Z]\w+)\b/g;

// Having to quote first is what makes a small model admit that the text does not say.
const factReply = z.object({ quote: z.string().max(160), stated: z.boolean(), answer: z.string().max(400) });
const causeReply = z.object({ stated: z.boolean(), where: z.string().max(120), answer: z.string().max(400) });
const INSTRUCTION = 'The text above may have nothing to do with the question. Reply with JSON on one line.';
const ASKED_FOR = {
  fact: '"quote": the line that answers it, or "". "stated": whether it does. "answer": one sentence, or "".',
  cause:
    '"stated": whether it answers the question. "where": the test, file or step concerned. "answer": the underlying ' +
    'reason in one sentence, with the values that differ or the message, not an exit code.',
};

/** What a model made of some excerpts, after code has held it to them. */
export interface Reading {
  /** Absent when the model found no answer, or no line bears on it. Figures that no line holds are marked. */
  answer?: string;
  /** The answer is copied from the first citation. */
  isCopied?: boolean;
  citations: Citation[];
  /** The lines of `citations`, with their neighbours. */
  evidence: Shown[];
  /** A name in the excerpts whose definition may hold what the answer lacks. */
  lookUp?: string;
}

export const NO_READING: Reading = { citations: [], evidence: [] };

interface Request {
  question: string;
  wanted: 'fact' | 'cause';
  /** The model's words for the question's subject. */
  terms: string[];
}

export async function readExcerpts(
  excerpts: Shown[],
  { question, wanted, terms }: Request,
  ask: Ask,
): Promise<Reading> {
  // A fact is best found next to its question.
  const shown = shownAs(wanted === 'fact' ? excerpts.toReversed() : excerpts);
  const message = messageAbout(shown, `Question: ${question}\n\n${INSTRUCTION} ${ASKED_FOR[wanted]}`);
  const shape = wanted === 'fact' ? factReply : causeReply;
  const reply: { stated: boolean; answer: string; quote?: string; where?: string } = shape.parse(
    JSON.parse(await ask({ messages: [message], ...shapedAs(shape) })),
  );
  const all = excerpts.map(({ label, text, header }) => `${label}\n${header?.text ?? ''}\n${text}`).join('\n');
  const ifReal = (text = ''): string => (text.trim() && spaced(all).includes(spaced(text)) ? text.trim() : '');
  const [quote, where] = [ifReal(reply.quote), ifReal(reply.where)];
  const said = spaced(reply.stated && !isMadeUp(reply.quote ?? '', excerpts) ? reply.answer : '');
  const figures = figuresBeyond(said, question);
  const names = figures.length > 0 ? [] : (`${said} ${quote}`.match(CODE_NAME) ?? []);
  const lookUp = names.find(
    (name) => !question.includes(name) && excerpts.some(({ label, text }) => isCode(label) && text.includes(name)),
  );
  const isGrounded = wanted === 'cause' || quote !== '' || figures.length === 0 || figures.some(heldBy(all));
  const lines = said && isGrounded ? bearingOn(`${said} ${quote} ${where}`, question, excerpts) : [];
  const evidence = surroundingsOf(lines, LINES_AROUND);
  // A cause is told in other words than the log's, and the search has vouched for its subject.
  const holds = async (): Promise<boolean> =>
    wanted === 'cause' ||
    ((await isOnSubject(evidence, question, terms, ask)) && standsIn(evidence, question, said, ask));
  if (lines.length === 0 || !(await holds())) return { ...NO_READING, lookUp };

  const citations = lines.map(citationOf);
  const text = [question, ...evidence.map(({ label, text }) => `${label}\n${text}`)].join('\n');
  const marked = markUnbacked(said, { kind: 'quote', text, lines: citations.map(({ line }) => line) });
  const isPlace = where && !said.includes(where) && !excerpts.some(({ label }) => label === where);
  return { answer: isPlace ? `${marked} (At ${where})` : marked, citations, evidence, lookUp };
}

export const citationOf = ({ excerpt, index, text }: Line): Citation => ({
  path: excerpt.label,
  ...positionIn(excerpt, index),
  quote: clip(text.trim(), QUOTE_CHARACTERS),
});

const spaced = (text: string): string => text.trim().replace(/\s+/g, ' ');

/** A model that has the answer copies it. One that writes a line of its own has made the answer up too. */
function isMadeUp(quote: string, excerpts: Shown[]): boolean {
  const shown = lettersOf(excerpts.map(({ text, header }) => `${header?.text ?? ''}${text}`).join(''));
  return quote.split(/\.\.\.|…/).some((piece) => !shown.includes(lettersOf(piece)));
}

/**
 * The few lines that hold the most of what an answer says. A word counts by its rarity among the excerpts, and for
 * little when the question had it already, since the search put such words everywhere.
 */
function bearingOn(answer: string, question: string, excerpts: Shown[]): Line[] {
  const asked = new Set(termsOf(question));
  const lines = excerpts.flatMap((excerpt) =>
    linesOf(excerpt).map((text, index) => ({ excerpt, index, text, terms: new Set(termsOf(text)) })),
  );
  const weights = new Map<string, number>();
  for (const term of [...termsOf(answer), ...asked]) {
    const holders = lines.filter(({ terms }) => terms.has(term)).length;
    if (holders > 0) weights.set(term, Math.log(1 + lines.length / holders) * (asked.has(term) ? 0.4 : 1));
  }
  const chosen: Line[] = [];
  let least = 0;
  while (chosen.length < BACKING_LINES) {
    const scores = lines.map(({ terms }) =>
      [...weights].reduce((total, [term, weight]) => total + (terms.has(term) ? weight : 0), 0),
    );
    const best = Math.max(0, ...scores);
    if (best <= least) break;
    const line = lines[scores.indexOf(best)]!;
    chosen.push(line);
    least ||= best / 3;
    for (const term of line.terms) weights.delete(term);
  }
  return chosen;
}

export function surroundingsOf(lines: Line[], reach: number): Shown[] {
  return [...new Set(lines.map(({ excerpt }) => excerpt))].flatMap((excerpt) => {
    const spans: [number, number][] = [];
    for (const { index } of lines.filter((line) => line.excerpt === excerpt).sort((a, b) => a.index - b.index)) {
      const [from, to] = [Math.max(0, index - reach), index + reach + 1];
      const last = spans.at(-1);
      if (last && from <= last[1] + 1) last[1] = to;
      else spans.push([from, to]);
    }
    return spans.map(([from, to]) => sliceOf(excerpt, from, to));
  });
}
