import * as z from 'zod';
import { withFileName } from '../../inference/answers/sought.ts';
import type { Prompt } from '../../inference/job-model.ts';
import { taught } from '../../inference/lesson.ts';
import { shapedAs } from '../../inference/replies/own-schema.ts';
import type { Source } from '../../workspace/reading/source.ts';

export const INTENT_TOKENS = { read: 350, written: 15 };

const intent = z.object({
  kind: z.enum(['why', 'fact', 'count', 'list', 'summary']),
  words: z.array(z.string().max(30)).max(4),
});
// A model that starts to write "sum" must be able to stop there, or it is made to go on to "summary".
const reply = intent.extend({ kind: z.enum([...intent.shape.kind.options, 'sum']) });
const INTENT = shapedAs(reply);

const RULE = `Give the kind of the question, and English words to search for.
why: a failure or its cause. fact: one place says it, as with a setting. count: needs all records, as with how many, a sum, the largest, the most often or a breakdown. list: every match. summary: an overview.`;
const EXAMPLES: [question: string, Intent][] = [
  ['ci.log: Why did the job stop?', { kind: 'why', words: ['error'] }],
  ['a.py: How many workers may the pool have?', { kind: 'fact', words: ['max', 'workers'] }],
  ['b.log: Wie oft fiel ein Zug aus?', { kind: 'count', words: ['train', 'cancelled'] }],
  ['c.log: Which jobs crashed?', { kind: 'list', words: ['job', 'crash'] }],
  ['d.log: What is the average fee?', { kind: 'count', words: ['fee'] }],
  ['e.log: Which port did Ann open?', { kind: 'fact', words: ['port', 'open'] }],
  ['f.log: 哪家店的订单最多?', { kind: 'count', words: ['shop', 'order'] }],
];

export type Intent = z.output<typeof intent>;

/** What kind of result a question wants, in any language, and the words that the files may use for it. */
export async function intentOf(
  question: string,
  sources: Source[],
  ask: (prompt: Prompt) => Promise<string>,
): Promise<Intent> {
  const request = withFileName(question, sources);
  const messages = taught({ rule: RULE, examples: EXAMPLES }, request);
  const { kind, words } = reply.parse(JSON.parse(await ask({ messages, ...INTENT })));
  return { kind: kind === 'sum' ? 'count' : kind, words };
}
