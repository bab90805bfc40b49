import * as z from 'zod';
import { framed } from '../../workspace/reading/passage.ts';
import { termsOf, wordsOf } from '../../workspace/search/terms.ts';
import type { Prompt } from '../job-model.ts';
import { shapedAs } from '../replies/own-schema.ts';
import type { Shown } from './excerpts.ts';

const reply = z.object({ speaks: z.enum(['yes', 'no']) });

/** Words of any question about a setting, which code often does without. */
const ANY_SETTING = termsOf('default value number maximum max minimum min limit name use');

/**
 * What a question is about and the lines behind an answer do not mention: a name, or most of its search words. Input that
 * was read whole may well use other words, but not other names.
 */
export function unmentioned(question: string, terms: string[], evidence: Shown[]): string[] {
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
export async function speaksOf(
  evidence: Shown[],
  subject: string[],
  ask: (prompt: Prompt) => Promise<string>,
): Promise<boolean> {
  const content =
    `${evidence.map((excerpt) => framed(excerpt, false)).join('\n')}\n\n` +
    `Does the text above speak of this, in any words: ${subject.join(' ')}? Reply with JSON on one line. "speaks": "yes" or "no".`;
  return (
    reply.parse(JSON.parse(await ask({ messages: [{ role: 'user', content }], ...shapedAs(reply) }))).speaks === 'yes'
  );
}
