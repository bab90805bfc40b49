import * as z from 'zod';
import { taught, type Lesson } from '../../../inference/lesson.ts';
import type { AskJob } from '../job.ts';
import { code, filterText } from './describe.ts';
import { filled, pick, type Poll } from './pick.ts';
import type { Query } from './query.ts';
import { NothingFits, type Setting } from './setting.ts';
import { traceOf, valuesOf } from './traces.ts';

/** Having to name the subject first is what makes a small model see that the query has another. */
const SUBJECT: Lesson<z.output<typeof VERDICT>> = {
  rule: 'Name what the question asks about. Is the query about the same thing?',
  examples: [
    ['How many men came late? Query: rows with sex = M, delay > 0', { asks: 'men, lateness', fits: true }],
    ['Wie hoch ist die Miete? Query: average area', { asks: 'rent', fits: false }],
    ['How many are vegan? Query: rows with size = L', { asks: 'vegan', fits: false }],
    ['最重的箱子多重? Query: max kg', { asks: 'weight', fits: true }],
  ],
};
const VERDICT = z.object({ asks: z.string().max(40), fits: z.boolean() });
const LENIENT: Poll = {
  examples: `Is the log message about the event that the question counts, or about another topic?
Wie oft fiel das Netz aus? "link down" {"topic":"same"}
How many backups broke? "link down" {"topic":"unrelated"}
How many mails went out? "message delivered" {"topic":"same"}
有多少次退款? "cache cleared" {"topic":"unrelated"}`,
  key: 'topic',
  options: ['same', 'unrelated'],
};

function briefly({ where, measure, groupBy }: Query): string {
  const tests = where.map((condition) =>
    condition.kind === 'contains'
      ? `${condition.not ? 'no ' : ''}"${valuesOf(condition).join('" or "')}"`
      : filterText([condition]).replace(/^have |`/g, ''),
  );
  const noun = where.some(({ field }) => field.from !== 'cell') ? 'lines' : 'rows';
  return (
    [
      measure && `${measure.kind === 'avg' ? 'average' : measure.kind} ${measure.field.name}`,
      tests.length > 0 && `${noun} with ${tests.join(', ')}`,
      groupBy && `for each ${groupBy.name}`,
    ]
      .filter(Boolean)
      .join(', ') || 'all rows'
  );
}

async function fits(job: AskJob, query: Query, setting: Setting): Promise<boolean> {
  if (job.match !== undefined || query.where.some(({ kind }) => kind === 'means')) return true;
  const trace = traceOf(query, setting, job);
  if (trace === 'whole') return true;
  const phrases = query.where.flatMap((each) => (each.kind === 'contains' && !each.not ? valuesOf(each) : []));
  if (trace === 'part' && phrases.length > 0)
    return (await pick(job, LENIENT, `${job.question} "${phrases.join(' ')}"`)) !== 'unrelated';
  const messages = taught(SUBJECT, `${job.question} Query: ${briefly(query)}`);
  return (await filled(job, messages, VERDICT))?.fits ?? true;
}

/**
 * Puts to the model what code cannot trace from its query to the question's words. Throws if the query is about
 * something else, since a small model would rather take the nearest column or phrase than none.
 */
export async function refuseOtherSubject(job: AskJob, query: Query, setting: Setting): Promise<void> {
  if (await fits(job, query, setting)) return;
  throw new NothingFits(
    `the model found no field or phrase that fits the question. The nearest was ${code(briefly(query))}`,
  );
}
