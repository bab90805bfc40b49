import { sum } from '../../../contract/sum.ts';
import { plural } from '../../../contract/text.ts';
import { BadReply } from '../../hosts/bad-reply.ts';
import { hasLogName, isCode } from '../../workspace/reading/formats.ts';
import { readSource } from '../../workspace/reading/inputs.ts';
import type { ScannedFile } from '../../workspace/reading/scan.ts';
import { bytesOf, isCheap, type Source } from '../../workspace/reading/source.ts';
import { estimateTokens } from '../../workspace/reading/tokens.ts';
import { find } from '../../workspace/search/find.ts';
import { termsOf } from '../../workspace/search/terms.ts';
import type { Prompt } from '../job-model.ts';
import { endLineOf, linesOf, sliceOf, type Line, type Shown } from './excerpts.ts';
import { decisiveLines, tellsOfFailedJob } from './failure.ts';
import { readExcerpts, type Reading } from './reading.ts';
import { SOUGHT_TOKENS, soughtBy, type Sought } from './sought.ts';
import { readValue } from './value.ts';

/** A small model overlooks more the more it is shown, whatever its context holds. */
export const READING_TOKENS = 1000;
/** The search puts a failure first, and what follows only leads a small model astray. */
const CAUSE_TOKENS = 550;
/** Search words that the model gives for a failure of any kind. They name no subject. */
const ANY_FAILURE = 'cause root reason error fail failure broken build job run step test ci pipeline';
const FOLLOWED_PLACES = 2;
export const REPLY_TOKENS = 70;
const CHARACTERS_PER_TOKEN = 3.5;

export interface Inquiry {
  question: string;
  /** What to search for, where that is not the question. */
  query?: string;
  /** The question asks why something happened. */
  isAboutCause?: boolean;
  /** The form of the answer, where it is known. */
  form?: Sought['form'];
  sources: Source[];
  match?: string;
  terms?: string[];
  /** Homeswarm's own folder, which holds the index. */
  home: string;
  /** How many tokens of excerpts one call may hold. */
  room: number;
  /** How many times the model may read. */
  readings: number;
  ask: (prompt: Prompt) => Promise<string>;
  hasTimeFor?(read: number, written: number): boolean;
  report?(step: string): void;
}

export interface Finding extends Reading {
  /** What the search gave, best first. */
  found: Shown[];
  /** What the model has read. */
  read: Shown[];
  files: ScannedFile[];
  /** Asked why something failed: the lines that code takes to say so. */
  failure: Line[];
  /** The model stopped reading for lack of time. */
  isLate?: boolean;
}

/** The deadline passed during a model call. */
export class Late extends Error {}

/** Has the model read the best excerpts, and then what they point to or the next best, until it has an answer. */
export async function answerFrom(inquiry: Inquiry): Promise<Finding> {
  const { question, terms = [], room } = inquiry;
  const { excerpts: found, files, form } = await search(inquiry);
  const readings = readingsFor(form, inquiry);
  const finding: Finding = { found, files, read: [], failure: [], citations: [], evidence: [] };
  const lookedUp = new Set<string>();
  let waiting = found;
  for (let count = 1; count <= readings && waiting.length > 0; count++) {
    const marked = count === 1 && inquiry.isAboutCause ? decisiveLines(found) : [];
    const wanted = count === 1 && showsCause(found, marked, inquiry) ? 'cause' : 'fact';
    const [batch, rest] = take(waiting, wanted === 'cause' ? Math.min(room, CAUSE_TOKENS) : room);
    waiting = rest;
    const failure = wanted === 'cause' ? marked : [];
    batch.push(...beyond(batch, failure));
    // Where the question names a subject, only the model can tell whether this failure is about it.
    if (namesNoSubject(inquiry) && failure.length > 0) finding.failure = failure;
    const tokens = estimateTokens(batch.map(({ text }) => text).join(''));
    if (inquiry.hasTimeFor?.(tokens, REPLY_TOKENS) === false) return { ...finding, isLate: true };
    inquiry.report?.(`The model reads ${plural(batch.length, 'excerpt')}${count > 1 ? ' more' : ''}`);
    const reading = await (
      form === 'sentence'
        ? readExcerpts(batch, { question, wanted, terms }, inquiry.ask)
        : readValue(batch, { question, terms, form }, inquiry.ask)
    ).catch((error: unknown) => {
      if (!(error instanceof Late)) throw error;
    });
    if (!reading) return { ...finding, isLate: true };
    finding.read.push(...batch.filter((excerpt) => !finding.read.some((other) => overlap(excerpt, other))));
    if (reading.answer) Object.assign(finding, reading, failure.length > 0 && { failure });
    if (finding.failure.length > 0) break;

    const { lookUp } = reading;
    const isNew = lookUp && count < readings && !lookedUp.has(lookUp) && lookedUp.add(lookUp);
    const further = isNew ? await followUp(lookUp, batch, finding.read, inquiry) : [];
    if (further.length === 0 && finding.answer) break;
    waiting = [...further, ...waiting.filter((excerpt) => !further.some((other) => overlap(excerpt, other)))];
    if (finding.answer) waiting = further;
  }
  return finding;
}

/**
 * Asked for a reason, a small model always finds one. So it is asked only where there is a failure, and that is on the
 * question's subject. A job that failed has one failure, whatever part of its log names the subject.
 */
function showsCause(excerpts: Shown[], failure: Line[], inquiry: Inquiry): boolean {
  const { isAboutCause, terms = [] } = inquiry;
  if (!isAboutCause || isCode(excerpts[0]!.label)) return false;
  if (failure.length === 0) return namesNoSubject(inquiry);
  const near = tellsOfFailedJob(excerpts) ? excerpts : failure.map(({ excerpt }) => excerpt);
  const held = new Set([...near.map(({ text }) => text), ANY_FAILURE].flatMap((text) => termsOf(text)));
  return terms.filter((word) => !termsOf(word).some((term) => held.has(term))).length <= terms.length / 3;
}

function namesNoSubject({ terms = [] }: Inquiry): boolean {
  const general = termsOf(ANY_FAILURE);
  return termsOf(terms.join(' ')).every((term) => general.includes(term));
}

/** Those of the lines that the batch lacks, each as an excerpt. */
const beyond = (batch: Shown[], lines: Line[]): Shown[] =>
  lines
    .map(({ excerpt, index }) => sliceOf(excerpt, index, index + 1))
    .filter((line) => !batch.some((excerpt) => overlap(line, excerpt)));

/** Input that one reading holds is read whole, since it may answer in other words than the question's. */
async function search(inquiry: Inquiry): Promise<{ excerpts: Shown[]; files: ScannedFile[]; form: Sought['form'] }> {
  const { question, query = question, sources, match, terms = [], home, room } = inquiry;
  // Even in a short log, the failure has to be put first.
  const needsRanking = inquiry.isAboutCause && sources.some(({ label }) => hasLogName(label));
  if (
    !match &&
    !needsRanking &&
    query === question &&
    bytesOf(sources) <= room * CHARACTERS_PER_TOKEN &&
    sources.every(isCheap)
  ) {
    const documents = await Promise.all(sources.map(readSource)).catch(() => undefined);
    const excerpts = documents?.flatMap(({ passages }) => passages).filter(({ text }) => text.trim() !== '');
    if (documents && excerpts && sum(excerpts.map(costOf)) <= room)
      return { excerpts, files: documents, form: 'sentence' };
  }
  const { form, guesses } = await soughtIfTime(inquiry);
  const characters = Math.ceil(readingsFor(form, inquiry) * room * CHARACTERS_PER_TOKEN);
  const isBrief = form !== 'sentence';
  return { form, ...(await find({ sources, query, terms: [...terms, ...guesses], match, characters, isBrief }, home)) };
}

/** One reading is kept for following up a name, which the search for a value has done already. */
const readingsFor = (form: Sought['form'], { readings }: Inquiry): number =>
  form === 'sentence' ? readings : Math.max(1, readings - 1);

/** A cause is always told in a sentence, and is found without guesses. */
async function soughtIfTime(inquiry: Inquiry): Promise<Sought> {
  const { question, query, sources, form, isAboutCause, ask } = inquiry;
  if (form) return { form, guesses: [] };
  const unknown: Sought = { form: 'sentence', guesses: [] };
  if (isAboutCause || query || inquiry.hasTimeFor?.(SOUGHT_TOKENS.read, SOUGHT_TOKENS.written) === false)
    return unknown;
  return soughtBy(question, sources, ask).catch((error: unknown) => {
    if (error instanceof Late || error instanceof BadReply) return unknown;
    throw error;
  });
}

/** The best places of a name that the model has not seen, with the excerpt that named it. */
async function followUp(
  name: string,
  batch: Shown[],
  read: Shown[],
  { sources, match, home, room }: Inquiry,
): Promise<Shown[]> {
  const { excerpts } = await find({ sources, query: name, match, characters: 3 * room }, home);
  // A setting has no definition that a parser sees, so the place that gives its value need not come first.
  const unread = excerpts.filter((each) => each.text.includes(name) && !read.some((other) => overlap(each, other)));
  if (unread.length === 0) return [];
  return [...unread.slice(0, FOLLOWED_PLACES), batch.find(({ text }) => text.includes(name))!];
}

const costOf = ({ label, text }: Shown): number => estimateTokens(label + text) + 8;

export const overlap = (one: Shown, other: Shown): boolean =>
  one.label === other.label && one.firstLine <= endLineOf(other) && other.firstLine <= endLineOf(one);

/** The first excerpts that fit in `room` tokens, and the rest. One that is too long by itself is divided. */
function take(excerpts: Shown[], room: number): [Shown[], Shown[]] {
  const [first, ...others] = excerpts as [Shown, ...Shown[]];
  if (estimateTokens(first.text) > room) {
    const [count, middle] = [linesOf(first).length, Math.ceil(first.text.length / 2)];
    const halves =
      count > 1
        ? [sliceOf(first, 0, Math.ceil(count / 2)), sliceOf(first, Math.ceil(count / 2), count)]
        : [first.text.slice(0, middle), first.text.slice(middle)].map((text) => ({ ...first, text }));
    return take([...halves, ...others], room);
  }
  let left = room;
  const end = excerpts.findIndex((excerpt, index) => (left -= costOf(excerpt)) < 0 && index > 0);
  return end === -1 ? [excerpts, []] : [excerpts.slice(0, end), excerpts.slice(end)];
}
