import * as z from 'zod';
import { framed } from '../../workspace/reading/passage.ts';
import { termsOf, wordsOf } from '../../workspace/search/terms.ts';
import type { Prompt } from '../job-model.ts';
import { shapedAs } from '../replies/own-schema.ts';
import type { Shown } from './excerpts.ts';

const reply = z.object({ speaks: z.enum(['yes', 'no']) });

/**
 * What a question is about and no excerpt mentions: a name, or most of its search words. The search puts a rare word
 * first, so the files hardly hold these. Input that was read whole may well use other words, but not other names.
 */
export function unmentioned(question: string, terms: string[], found: Shown[]): string[] {
  const held = new Set(found.flatMap(({ label, text, header }) => termsOf(`${label} ${header?.text ?? ''} ${text}`)));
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
  const hasName = missing.some((word) => word !== words[0] && /\p{Lu}/u.test(word));
  const wasSearched = found.some(({ score }) => score !== undefined);
  return hasName || (wasSearched && missing.length > sought.size / 2) ? missing : [];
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
