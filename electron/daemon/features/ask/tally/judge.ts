import pMap from 'p-map';
import * as z from 'zod';
import { unlessThrown } from '../../../../contract/errors.ts';
import { formatCount } from '../../../../contract/text.ts';
import type { Prompt } from '../../../inference/job-model.ts';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import { estimatePrompt } from '../../../inference/sizing.ts';
import { estimateTokens } from '../../../workspace/reading/tokens.ts';
import type { AskJob } from '../job.ts';
import { fieldOf } from './columns.ts';
import type { Field } from './fields.ts';
import { pick, replyTo, type Poll } from './pick.ts';
import type { Condition } from './query.ts';
import type { Setting } from './setting.ts';
import type { Choice } from './sql/choice.ts';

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

const BASIS: Poll = {
  examples: `Can the last question be answered by searching for a word, or must each text be understood?
How many tickets mention refunds? {"by":"word"}
How many tickets are from angry customers? {"by":"meaning"}
Wie viele Kommentare loben den Preis? {"by":"meaning"}
有多少留言包含电池一词？ {"by":"word"}`,
  key: 'by',
  options: ['word', 'meaning'],
};

/** The columns of prose whose meaning can be judged. A log's messages are not: their words say what they are. */
function proseIn({ survey }: Setting): Field[] {
  const isLog =
    survey.kind === 'log' ||
    survey.fields.some(({ field }) => /^(level|severity)$/i.test(field.name) && survey.kind === 'object');
  return isLog ? [] : survey.fields.filter(({ isProse }) => isProse).map(({ field }) => field);
}

const needsMeaning = async (job: AskJob): Promise<boolean> => (await pick(job, BASIS, job.question)) === 'meaning';

const meaningOf = (job: AskJob, field: Field): Condition => ({
  kind: 'means',
  field,
  meaning: job.question,
  values: [],
});

/** A column that the model made up, such as `sentiment`, may be one that only reading the prose can fill. */
export async function meaningInPlaceOf(
  job: AskJob,
  choice: Choice,
  setting: Setting,
): Promise<{ choice: Choice; meant?: Condition }> {
  const [prose] = proseIn(setting);
  const where = choice.where.filter((clause) => clause.every(({ column }) => fieldOf(column, setting)));
  if (!prose || where.length === choice.where.length || !(await needsMeaning(job))) return { choice };
  return { choice: { ...choice, where }, meant: meaningOf(job, prose) };
}

/** A small model looks for a word even in prose where that cannot decide. Asked only this, it can tell the two apart. */
export async function byMeaningIfNeeded(job: AskJob, where: Condition[], setting: Setting): Promise<Condition[]> {
  const isWordInProse = (condition: Condition): boolean =>
    condition.kind === 'contains' &&
    !condition.phrases.some(({ text }) => setting.wording.quoted.includes(text)) &&
    proseIn(setting).some(({ name }) => name === condition.field.name);
  const word = where.find(isWordInProse);
  if (!word || !(await needsMeaning(job))) return where;
  return [...where.filter((each) => !isWordInProse(each)), meaningOf(job, word.field)];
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
