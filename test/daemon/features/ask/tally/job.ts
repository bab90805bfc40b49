import { Ajv2020 } from 'ajv/dist/2020.js';
import type { Answer, AskJob } from '../../../../../electron/daemon/features/ask/job.ts';
import { tally } from '../../../../../electron/daemon/features/ask/tally/tally.ts';
import type { Prompt } from '../../../../../electron/daemon/inference/job-model.ts';
import type { Source } from '../../../../../electron/daemon/workspace/reading/source.ts';

export type Where = [field: string, op: string, value: unknown][];

const sourcesOf = (files: Record<string, string>): Source[] =>
  Object.entries(files).map(([label, text]) => ({ label, text, size: text.length }));

export const linesOf = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

/** A model that makes this choice, and fails the test if the schema does not offer it. Later it replies `afterwards`. */
export const choosing =
  (where: Where, select = 'count', group: string | null = null, afterwards: object = {}) =>
  ({ schema }: Prompt): Promise<string> => {
    if (!('select' in (schema!.properties as object))) return Promise.resolve(JSON.stringify(afterwards));
    const choice = { where: where.map(([field, op, value]) => ({ field, op, value })), select, group_by: group };
    if (!new Ajv2020({ strict: false }).validate(schema!, choice))
      throw new Error(`Not offered: ${JSON.stringify(choice)}`);
    return Promise.resolve(JSON.stringify(choice));
  };

export async function tallied(
  files: Record<string, string>,
  question: string,
  ask?: AskJob['ask'],
  { mode = 'count', ...rest }: Partial<AskJob> & { mode?: 'count' | 'list' } = {},
): Promise<Answer & { first: string }> {
  const job = { question, sources: sourcesOf(files), terms: [], ask, slots: 1, signal: new AbortController().signal };
  const answer = await tally({ ...job, hasTimeFor: () => true, report: () => undefined, ...rest }, mode);
  return { ...answer, first: answer.lead.split('\n')[0]! };
}
