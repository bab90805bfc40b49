import { literalPattern } from '../../../../contract/text.ts';
import type { Reading } from '../../../inference/answers/reading.ts';
import { numbersIn } from '../../../inference/evidence/figures.ts';
import type { AskJob } from '../job.ts';
import { count } from './count.ts';

const FIGURE = String.raw`\d[\d,]*(?:\.\d+)?`;
/** So many words before a figure tell it from the other figures of a log. */
const LEAD = /(?:\S+\s+){0,3}\S*$/;

/**
 * "How much memory is there?" passes for a count, though a line says it. Where such lines differ in their figure, the model
 * has only picked one of them, and that is no answer.
 */
export async function isStatedFigure(job: AskJob, { answer = '', isCopied, citations }: Reading): Promise<boolean> {
  const [figure] = numbersIn(answer);
  if (!isCopied || !figure) return false;
  const line = citations[0]!.quote;
  const found = [...line.matchAll(new RegExp(FIGURE, 'g'))].findLast(([text]) => numbersIn(text)[0] === figure);
  if (!found) return false;
  const lead = literalPattern(LEAD.exec(line.slice(0, found.index))![0]).replace(/\w*\d\w*/g, String.raw`\w+`);
  const groupBy = { name: 'figure', from: 'pattern', key: `${lead}(${FIGURE})`, type: 'text' } as const;
  return (await count(job, { where: [], groupBy })).groups.length === 1;
}
