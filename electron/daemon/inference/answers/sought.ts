import { posix } from 'node:path';
import * as z from 'zod';
import { clip } from '../../../contract/text.ts';
import type { Source } from '../../workspace/reading/source.ts';
import type { Prompt } from '../job-model.ts';
import { taught, type Lesson } from '../lesson.ts';
import { shapedAs } from '../replies/own-schema.ts';

export const SOUGHT_TOKENS = { read: 280, written: 25 };
const QUESTION_CHARACTERS = 600;

const sought = z.object({
  form: z.enum(['number', 'name', 'path', 'sentence']),
  guesses: z.array(z.string().max(40)).max(2),
});

export type Sought = z.output<typeof sought>;

const LESSON: Lesson<Sought> = {
  rule: 'Give the form of the answer, and guess how the file words it: two names in code, or two messages in a log. Guess in English, and give no values.',
  examples: [
    [
      'pool.py: How many jobs may wait at once?',
      { form: 'number', guesses: ['max_queue_size', 'default_pending_limit'] },
    ],
    [
      'mail.log: Wer hat die Nachricht bekommen?',
      { form: 'name', guesses: ['delivered to', 'message sent recipient'] },
    ],
    ['app.ts: How is a session renewed?', { form: 'sentence', guesses: ['refreshSession', 'renewToken'] }],
    ['shop.go: 哪个函数计算运费?', { form: 'name', guesses: ['shippingCost', 'calculateDeliveryFee'] }],
    ['db.rb: Where is the parser implemented?', { form: 'path', guesses: ['Parser', 'parse_query'] }],
    ['io.c: What is the state file called?', { form: 'name', guesses: ['STATE_FILENAME', 'state_path'] }],
  ],
};

/** The largest file's name tells a model what kind of text a question is about. */
export function withFileName(question: string, sources: Source[]): string {
  const largest = sources.reduce((most, next) => (next.size > most.size ? next : most));
  return `${posix.basename(largest.label)}: ${clip(question, QUESTION_CHARACTERS)}`;
}

/** The form of a question's answer, and the words in which the files may give it, which are often not the question's. */
export async function soughtBy(
  question: string,
  sources: Source[],
  ask: (prompt: Prompt) => Promise<string>,
): Promise<Sought> {
  const request = withFileName(question, sources);
  return sought.parse(JSON.parse(await ask({ messages: taught(LESSON, request), ...shapedAs(sought) })));
}
