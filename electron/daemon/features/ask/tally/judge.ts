import pMap from 'p-map';
import * as z from 'zod';
import { unlessThrown } from '../../../../contract/errors.ts';
import { formatCount } from '../../../../contract/text.ts';
import { BadReply } from '../../../hosts/bad-reply.ts';
import { Late } from '../../../inference/answers/answer.ts';
import type { Prompt } from '../../../inference/job-model.ts';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import { estimatePrompt } from '../../../inference/sizing.ts';
import { estimateTokens } from '../../../workspace/reading/tokens.ts';
import type { AskJob } from '../job.ts';
import type { Condition } from './query.ts';
import type { Setting } from './setting.ts';

// A small model loses its place in a longer list.
const BATCH_ITEMS = 8;
const BATCH_TOKENS = 600;
const REPLY_TOKENS_EACH = 7;
const INSTRUCTION =
  'Someone is counting records to answer a question. For each numbered record, say whether it is one of those to count.';

function batchesOf(texts: string[]): string[][] {
  const batches: string[][] = [];
  let tokens = Infinity;
  for (const text of texts) {
    const size = estimateTokens(text);
    if (tokens + size > BATCH_TOKENS || batches.at(-1)!.length === BATCH_ITEMS) [tokens] = [0, batches.push([])];
    batches.at(-1)!.push(text);
    tokens += size;
  }
  return batches;
}

function labelPrompt(question: string, texts: string[]): Prompt {
  const records = texts.map((text, at) => `${at + 1}. ${text.replace(/\s+/g, ' ')}`).join('\n');
  const form = 'Reply as {"1":"yes","2":"no",…}.';
  return {
    messages: [
      { role: 'system', content: `${INSTRUCTION} ${form}` },
      { role: 'user', content: `Question: ${question}\n\n${records}` },
    ],
    ...shapedAs(z.object(Object.fromEntries(texts.map((_, at) => [at + 1, z.enum(['yes', 'no'])])))),
  };
}

const BASIS = shapedAs(z.object({ by: z.enum(['word', 'meaning']) }));
const BASIS_EXAMPLES = `Can the last question be answered by searching for a word, or must each text be understood?
How many tickets mention refunds? {"by":"word"}
How many tickets are from angry customers? {"by":"meaning"}
Wie viele Kommentare loben den Preis? {"by":"meaning"}
有多少留言包含电池一词？ {"by":"word"}`;

export const replyTo = (job: AskJob, prompt: Prompt): Promise<string> =>
  job.ask!(prompt).catch((error: unknown) => {
    if (error instanceof Late || error instanceof BadReply) return '';
    throw error;
  });

/** A small model looks for a word even in prose where that cannot decide. Asked only this, it can tell the two apart. */
export async function byMeaningIfNeeded(
  job: AskJob,
  where: Condition[],
  { wording, survey }: Setting,
): Promise<Condition[]> {
  const isLog =
    survey.kind === 'log' ||
    survey.fields.some(({ field }) => /^(level|severity)$/i.test(field.name) && survey.kind === 'object');
  const isWordInProse = (condition: Condition): boolean =>
    condition.kind === 'contains' &&
    !condition.phrases.some(({ text }) => wording.quoted.includes(text)) &&
    survey.fields.some(({ field, isProse }) => isProse && field.name === condition.field.name);
  const word = isLog ? undefined : where.find(isWordInProse);
  if (!word) return where;
  const reply = await replyTo(job, {
    messages: [{ role: 'user', content: `${BASIS_EXAMPLES}\n\n${job.question}` }],
    ...BASIS,
  });
  if (unlessThrown(() => (JSON.parse(reply) as { by: string }).by) !== 'meaning') return where;
  return [
    ...where.filter((each) => !isWordInProse(each)),
    { kind: 'means', field: word.field, meaning: job.question, values: [] },
  ];
}

/** Has the model say of each text whether it is one to count, in order, for as long as there is time. */
export async function judge(job: AskJob, texts: string[]): Promise<Map<string, boolean>> {
  const labels = new Map<string, boolean>();
  const label = async (batch: string[]): Promise<void> => {
    const prompt = labelPrompt(job.question, batch);
    if (!job.hasTimeFor(estimatePrompt(prompt.messages), batch.length * REPLY_TOKENS_EACH)) return;
    job.report(`The model has judged ${formatCount(labels.size)} of ${formatCount(texts.length)} distinct records`);
    const reply = await replyTo(job, prompt);
    const answers = unlessThrown(() => JSON.parse(reply) as Record<number, unknown> | null);
    batch.forEach((text, at) => {
      const answer = answers?.[at + 1];
      if (answer === 'yes' || answer === 'no') labels.set(text, answer === 'yes');
    });
  };
  await pMap(batchesOf(texts), label, { concurrency: Math.max(1, job.slots), signal: job.signal });
  return labels;
}
