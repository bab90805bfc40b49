import { posix } from 'node:path';
import * as z from 'zod';
import { clip } from '../../../contract/text.ts';
import type { Prompt } from '../../inference/job-model.ts';
import { shapedAs } from '../../inference/replies/own-schema.ts';
import type { Source } from '../../workspace/reading/source.ts';

export const INTENT_TOKENS = { read: 250, written: 15 };
const QUESTION_CHARACTERS = 600;

const intent = z.object({
  kind: z.enum(['why', 'fact', 'count', 'list', 'summary']),
  words: z.array(z.string().max(30)).max(4),
});
const INTENT = shapedAs(intent);

// The same for every question, and first, so that a server reads it once.
const EXAMPLES = `Give the kind of the last question, and English words to search for, on one line.
ci.log: Why did the job stop? {"kind":"why","words":["error"]}
a.py: How many workers may the pool have? {"kind":"fact","words":["max","workers"]}
b.log: Wie oft fiel ein Zug aus? {"kind":"count","words":["train","cancelled"]}
c.log: Which jobs crashed? {"kind":"list","words":["job","crash"]}
d.log: 最低温度是多少? {"kind":"count","words":["min","temperature"]}
e.log: Which port did Ann open? {"kind":"fact","words":["port","open"]}
f.log: Which shop sent the most orders? {"kind":"count","words":["shop","order"]}
h.log: What is the largest fee? {"kind":"count","words":["max","fee"]}
i.js: What is the largest size that is accepted? {"kind":"fact","words":["max","size"]}
g.md: What is this about? {"kind":"summary","words":[]}`;

export type Intent = z.output<typeof intent>;

/** What kind of result a question wants, in any language, and the words that the files may use for it. */
export async function intentOf(
  question: string,
  sources: Source[],
  ask: (prompt: Prompt) => Promise<string>,
): Promise<Intent> {
  const largest = sources.reduce((most, next) => (next.size > most.size ? next : most));
  const content = `${EXAMPLES}\n\n${posix.basename(largest.label)}: ${clip(question, QUESTION_CHARACTERS)}`;
  return intent.parse(JSON.parse(await ask({ messages: [{ role: 'user', content }], ...INTENT })));
}
