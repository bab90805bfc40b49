import { formatCount, plural } from '../../../../contract/text.ts';
import { runJob } from '../../../../platform/workers/run-job.ts';
import type { Answer, AskJob } from '../job.ts';
import { limitsOf } from './count.ts';
import { code, rounded, valueText } from './describe.ts';
import type { Column } from './overview-job.ts';
import { wordingOf } from './question.ts';

/**
 * What a table holds, by code: a model that summarises figures makes some up. Undefined where a column holds prose,
 * which only a model can sum up.
 */
export async function overviewOf(job: AskJob): Promise<Answer | undefined> {
  const { sources, match } = job;
  const survey = await runJob('tallySurvey', { sources, match, wording: wordingOf('', []) }, limitsOf(job));
  const profiles = survey.fields.filter(({ field }) => field.from === 'cell');
  if (profiles.length === 0 || profiles.some(({ isProse }) => isProse)) return undefined;
  job.report('Counting');
  const fields = profiles.map(({ field }) => field);
  const { files, rows: count, columns } = await runJob('tallyOverview', { sources, match, fields }, limitsOf(job));
  const lead = `${plural(count, 'row')}${match === undefined ? '' : ' match'}, with ${plural(columns.length, 'column')}. Code worked these out from every row:`;
  const rows = columns.map((column) => ({ column: column.field.name, holds: describe(column, count) }));
  const details = rows.map(({ column, holds }) => `${code(column)}: ${holds}`);
  const alone = { by: 'command' as const, printed: details.join('\n') };
  return { lead, details, rows, shown: { statements: [lead], rows }, citations: [], files, alone };
}

function describe(column: Column, rows: number): string {
  const { field, filled, unreadable, range, average, distinct, commonest, isOverfull } = column;
  const counts = commonest.map(([value, count]) => `${code(value)} ${formatCount(count)}`).join(', ');
  const values = isOverfull
    ? `over ${plural(distinct, 'value')}`
    : distinct === filled && distinct > 1
      ? `all different, such as ${code(commonest[0]![0])}`
      : `${plural(distinct, 'value')}${distinct > commonest.length ? ', most often' : ':'} ${counts}`;
  const empty = rows - filled - unreadable;
  return [
    range?.map((end) => valueText(end, field)).join(' to '),
    average !== undefined && `average ${valueText(rounded(average), field)}`,
    distinct > 0 && values,
    empty > 0 && `${formatCount(empty)} empty`,
    unreadable > 0 && `${formatCount(unreadable)} not read as a ${field.type}`,
  ]
    .filter(Boolean)
    .join('; ');
}
