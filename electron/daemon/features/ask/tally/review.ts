import type { AskJob } from '../job.ts';
import { code, filterText } from './describe.ts';
import { pick, type Poll } from './pick.ts';
import type { Query } from './query.ts';
import { NothingFits, type Setting } from './setting.ts';
import { isNamed, traceOf, valuesOf } from './traces.ts';

const SHAPE: Poll = {
  examples: `Does the question want one number, groups, or how many distinct values there are?
How many red cars were sold? {"wants":"number"}
Welche Farbe ist am häufigsten? {"wants":"groups"}
How many different makes are there? {"wants":"distinct"}
每个月的平均价格? {"wants":"groups"}
Count the calls by type {"wants":"groups"}`,
  key: 'wants',
  options: ['number', 'groups', 'distinct'],
};
/** In doubt, a small model says "other" to this one. */
const STRICT: Poll = {
  examples: `Does the query give what the question asks for, or something else?
How many men came late? Query: rows with sex = M, delay > 0 {"gives":"same"}
Wie hoch ist die Miete? Query: average area {"gives":"other"}
How many backups broke? Query: lines with "link down" {"gives":"other"}
最重的箱子多重? Query: largest kg {"gives":"same"}`,
  key: 'gives',
  options: ['same', 'other'],
};
/** And "same" to this one. */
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

/**
 * A small model adds groups that nobody asked for, and groups by a field whose values it should count. Shown the
 * question alone, it can tell what is wanted.
 */
async function inAskedShape(job: AskJob, query: Query, setting: Setting): Promise<Query> {
  const { where, measure, groupBy } = query;
  const filled = where.find(({ kind, not }) => kind === 'empty' && not);
  const field = groupBy ?? (measure ? undefined : filled?.field);
  if (!field) return query;
  // A field that the question names for a condition is not thereby named for groups.
  const isAsked = isNamed(field, setting) && !where.some((each) => each !== filled && each.field.name === field.name);
  if (isAsked && measure) return query;
  const wanted = await pick(job, SHAPE, job.question);
  if (wanted === 'distinct' && !measure)
    return {
      where: where.filter((each) => each !== filled || each.field !== field),
      measure: { kind: 'distinct', field },
    };
  return wanted === 'number' && !isAsked ? { ...query, groupBy: undefined } : query;
}

async function fits(job: AskJob, query: Query, setting: Setting): Promise<boolean> {
  if (job.match !== undefined || query.where.some(({ kind }) => kind === 'means')) return true;
  const trace = traceOf(query, setting, job);
  if (trace === 'whole') return true;
  const phrases = query.where.flatMap((each) => (each.kind === 'contains' && !each.not ? valuesOf(each) : []));
  if (trace === 'part' && phrases.length > 0)
    return (await pick(job, LENIENT, `${job.question} "${phrases.join(' ')}"`)) !== 'unrelated';
  return (await pick(job, STRICT, `${job.question} Query: ${briefly(query)}`)) !== 'other';
}

/**
 * Puts to the model what code cannot trace from its query to the question's words. Throws if the query is about
 * something else, since a small model would rather take the nearest column or phrase than none.
 */
export async function reviewed(job: AskJob, chosen: Query, setting: Setting): Promise<Query> {
  const query = await inAskedShape(job, chosen, setting);
  if (await fits(job, query, setting)) return query;
  throw new NothingFits(
    `the model found no field or phrase that fits the question. The nearest was ${code(briefly(query))}`,
  );
}
