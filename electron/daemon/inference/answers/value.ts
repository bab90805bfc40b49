import * as z from 'zod';
import { clip, lettersOf, literalPattern } from '../../../contract/text.ts';
import { termsOf } from '../../workspace/search/terms.ts';
import { heldBy, numbersIn } from '../evidence/figures.ts';
import { shapedAs } from '../replies/own-schema.ts';
import { messageAbout } from '../shared-text.ts';
import { linesOf, shownAs, type Line, type Shown } from './excerpts.ts';
import { isOnSubject, type Ask } from './premise.ts';
import { citationOf, NO_READING, readExcerpts, surroundingsOf, type Reading } from './reading.ts';
import type { Sought } from './sought.ts';

/** A small figure stands in many places, so so many of them are put to the model. */
const TRIED_PLACES = 2;
const MOST_WORDS = 3;
const LINES_AROUND = 4;
const LINE_CHARACTERS = 160;

/** Where a model may not write a bare number, it writes nonsense in its place. */
const anyValue = z.object({ value: z.union([z.string().max(80), z.number()]) });
const closeReply = z.object({ stated: z.boolean(), answer: z.string().max(80) });

interface Request {
  question: string;
  terms: string[];
  form: Sought['form'];
}

/**
 * For a question that a number or a name answers. The model copies it from the excerpts, code finds its line, and the model
 * answers again from that place alone. Asked only whether a value is right, it would always agree.
 */
export async function readValue(excerpts: Shown[], { question, terms, form }: Request, ask: Ask): Promise<Reading> {
  const value = await copiedValue(excerpts, question, form, ask);
  if (lettersOf(value) === '') return NO_READING;
  const about = `${question} ${terms.join(' ')}`;
  const isEcho = stands(value, question) || (form !== 'path' && excerpts.some(({ label }) => label === value));
  const places = isEcho
    ? excerpts.map((excerpt) => bestLine(linesIn(excerpt), about)!)
    : placesOf(value, excerpts, about, form);
  // The question wanted a list or an explanation after all.
  if (places.length === 0 && value.split(' ').length > MOST_WORDS)
    return readExcerpts(excerpts, { question, terms, wanted: 'fact' }, ask);
  for (const place of places.slice(0, TRIED_PLACES)) {
    const evidence = surroundingsOf([place], LINES_AROUND);
    if (!(await isOnSubject(evidence, question, terms, ask))) continue;
    if (form === 'path') return { answer: value, citations: [citationOf(place)], evidence };
    const again = await answerIn(evidence, question, ask);
    if (lettersOf(again) === '' || stands(again, question)) continue;
    const [other] = placesOf(again, evidence, about, form);
    const keepsFirst = !isEcho && (agree(value, again) || isHolder(again, place, form));
    const [answer, line] = keepsFirst ? [value, place] : [again, other];
    if (!line) continue;
    const told = isHolder(answer, line, form) ? clip(line.text.trim(), LINE_CHARACTERS) : answer;
    return { answer: told, isCopied: true, citations: [citationOf(line)], evidence };
  }
  return NO_READING;
}

/** The second may say more, or be a part of the first that is no mere digit of it. */
const agree = (first: string, second: string): boolean => holds(second, first) || stands(second, first);

/** Asked for a number, a model may give the constant that holds it. */
const isHolder = (name: string, { text }: Line, form: Request['form']): boolean =>
  form === 'number' && !/\d/.test(name) && /^\W*[=:,] ?-?\d/.test(text.split(name)[1] ?? '');

const bare = (value: string): string => value.replace(/^[\s:='"`]+|[\s,;'"`]+$/g, '');

async function copiedValue(excerpts: Shown[], question: string, form: Request['form'], ask: Ask): Promise<string> {
  const labels = new Set(excerpts.map(({ label }) => label));
  const shape = form === 'path' ? z.object({ value: z.enum(['', ...labels]) }) : anyValue;
  const wanted = form === 'number' ? 'number or code' : form;
  const message = messageAbout(
    shownAs(excerpts.toReversed()),
    `Question: ${question}\n\nReply with JSON on one line. "value": the ${wanted} that is asked for, copied from the text, or "" if the text does not give it.`,
  );
  const reply = await ask({ messages: [message], ...shapedAs(shape) });
  const { value } = shape.parse(JSON.parse(reply));
  // Parsing would lose the last digits of an id, and the zero of version 3.10.
  return typeof value === 'number' ? /"value"\s*:\s*([^\s,}]+)/.exec(reply)![1]! : bare(value);
}

async function answerIn(evidence: Shown[], question: string, ask: Ask): Promise<string> {
  const content =
    `${shownAs(evidence)}\n\nQuestion: ${question}\n\nThe text above may have nothing to do with the question. ` +
    'Reply with JSON on one line. "stated": whether it answers the question. "answer": the answer in a few words, or "".';
  const reply = await ask({ messages: [{ role: 'user', content }], ...shapedAs(closeReply) });
  const { stated, answer } = closeReply.parse(JSON.parse(reply));
  return stated ? bare(answer) : '';
}

const stands = (value: string, text: string): boolean =>
  new RegExp(`(?<![A-Za-z\\d])${literalPattern(value)}(?![A-Za-z\\d])`, 'i').test(text);

/** A number may be spelled otherwise and be given its unit, as "10,000 ms" for `10_000`. */
function holds(text: string, value: string): boolean {
  const [figure, ...others] = numbersIn(value);
  if (figure && others.length === 0 && /^-?[\d.,_]+ ?\p{L}*$/u.test(value)) return heldBy(text)(figure);
  return stands(value.replace(/\(\)$/, ''), text);
}

const linesIn = (excerpt: Shown): Line[] => linesOf(excerpt).map((text, index) => ({ excerpt, index, text }));

function sharedBy(text: string, question: string): number {
  const asked = new Set(termsOf(question));
  return new Set(termsOf(text).filter((term) => asked.has(term))).size;
}

const bestLine = (lines: Line[], question: string): Line | undefined =>
  lines.toSorted((a, b) => sharedBy(b.text, question) - sharedBy(a.text, question))[0];

/** In each excerpt, the line with the value that has most of the question. Those with more of it come first. */
function placesOf(value: string, excerpts: Shown[], question: string, form: Request['form']): Line[] {
  return excerpts
    .flatMap((excerpt, rank) => {
      const own = linesIn(excerpt).filter(({ text }) => holds(text, value));
      const namesAll =
        form === 'path' ? value === excerpt.label : /^\D/.test(value) && holds(excerpt.definition ?? '', value);
      const line = bestLine(own.length === 0 && namesAll ? linesIn(excerpt) : own, question);
      return line ? { line, score: sharedBy(line.text, question) + sharedBy(excerpt.text, question) - rank / 2 } : [];
    })
    .sort((a, b) => b.score - a.score)
    .map(({ line }) => line);
}
