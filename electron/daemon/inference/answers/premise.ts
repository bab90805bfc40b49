import * as z from 'zod';
import { termsOf, wordsOf } from '../../workspace/search/terms.ts';
import type { Prompt } from '../job-model.ts';
import { shapedAs } from '../replies/own-schema.ts';
import { shownAs, type Shown } from './excerpts.ts';

const reply = z.object({ speaks: z.enum(['yes', 'no']) });

const verdictReply = z.object({ verdict: z.enum(['stated', 'made up']) });

export type Ask = (prompt: Prompt) => Promise<string>;

/** Words of any question about a setting, which code often does without. */
const ANY_SETTING = termsOf('default value number maximum max minimum min limit name use');

/** Whether the lines behind an answer are about what the question is about. */
export async function isOnSubject(evidence: Shown[], question: string, terms: string[], ask: Ask): Promise<boolean> {
  const unseen = unmentioned(question, terms, evidence);
  return unseen.length === 0 || speaksOf(evidence, unseen, ask);
}

/**
 * What a question is about and the lines behind an answer do not mention: a name, or most of its search words. Input that
 * was read whole may well use other words, but not other names.
 */
function unmentioned(question: string, terms: string[], evidence: Shown[]): string[] {
  const held = new Set([
    ...ANY_SETTING,
    ...evidence.flatMap(({ label, text, header, within }) => termsOf([label, header?.text, within, text].join(' '))),
  ]);
  const sought = new Set(termsOf(terms.join(' ')));
  // A script without spaces may touch a name.
  const words = wordsOf(question.replace(/\p{Lo}+/gu, ' _ '));
  const missing = words.filter((word) => {
    const own = termsOf(word);
    return (
      sought.has(own[0] ?? '') &&
      !held.has(own[0]!) &&
      !(own.length > 1 && own.slice(1).every((term) => held.has(term)))
    );
  });
  const hasName = missing.some((word) => word !== words[0] && word.length > 2 && /\p{Lu}/u.test(word));
  const wasSearched = evidence.some(({ score }) => score !== undefined);
  // One of several may only say what kind of thing the answer is, as "port" does.
  const isMost = missing.length > [...sought].filter((term) => !ANY_SETTING.includes(term)).length / 2;
  return hasName || (wasSearched && isMost) ? missing : [];
}

/** A model takes a question's premise into its answer, and then confirms it. Asked about the subject alone, it does not. */
async function speaksOf(evidence: Shown[], subject: string[], ask: Ask): Promise<boolean> {
  const content =
    `${shownAs(evidence)}\n\n` +
    `Does the text above speak of this, in any words: ${subject.join(' ')}? Reply with JSON on one line. "speaks": "yes" or "no".`;
  return (
    reply.parse(JSON.parse(await ask({ messages: [{ role: 'user', content }], ...shapedAs(reply) }))).speaks === 'yes'
  );
}

/** Shown only the lines that an answer rests on, a small model sees well whether it made the answer up. */
export async function standsIn(evidence: Shown[], question: string, answer: string, ask: Ask): Promise<boolean> {
  const content =
    `${shownAs(evidence)}\n\nQuestion: ${question}\nProposed answer: ${answer}\n\n` +
    'Is this answer stated in the text above, or made up? Reply with JSON on one line. "verdict": "stated" or "made up".';
  const reply = await ask({ messages: [{ role: 'user', content }], ...shapedAs(verdictReply) });
  return verdictReply.parse(JSON.parse(reply)).verdict === 'stated';
}
