// Points that a small model gets wrong while it writes a whole query, and right when it is asked about one alone.
import { literalPattern } from '../../../../contract/text.ts';
import type { AskJob } from '../job.ts';
import { count } from './count.ts';
import { LOG_FIELDS, rawReader, type Field } from './fields.ts';
import { pick } from './pick.ts';
import type { Condition, Query } from './query.ts';
import type { Setting } from './setting.ts';

const MOST_RIVALS = 3;
const SAMPLED_LINES = 50;
const COLUMN_EXAMPLES = `Say which column the question's value is in.
"Mails that Bo got" Is Bo the sender or recipient? {"column":"recipient"}
"Züge ab Ulm" Is Ulm the end or start? {"column":"start"}`;
const YEARS = {
  examples: `Say which years the question covers.
"Sales of 2020" Is it 2020 alone, or later years too? {"covers":"that year alone"}
"Züge seit 1999" Is it 1999 alone, or later years too? {"covers":"later years too"}`,
  key: 'covers',
  options: ['that year alone', 'later years too'],
};

const DAYS = {
  examples: `Say which days the question covers.
"Calls on May 2 before 9:00" Is it that day alone, or other days too? {"covers":"that day alone"}
"Fehler seit dem 3. Mai, 14 Uhr" Is it that day alone, or other days too? {"covers":"other days too"}`,
  key: 'covers',
  options: ['that day alone', 'other days too'],
};

export async function settled(job: AskJob, query: Query, setting: Setting): Promise<Query> {
  const taken = [...query.where.map(({ field }) => field.name), query.groupBy?.name, query.measure?.field.name];
  const where: Condition[] = [];
  for (const condition of query.where) {
    const placed = condition.or ? undefined : await inItsColumn(job, condition, taken, setting);
    where.push(placed ? await withinItsDay(job, await withEnd(job, placed, setting)) : condition);
  }
  const { measure, groupBy } = query;
  const field = measure && (await afterPhrase(job, measure.field, where));
  return {
    ...query,
    where,
    measure: field && { ...measure, field },
    groupBy: groupBy && (await afterPhrase(job, groupBy, where)),
  };
}

/** A line may hold several addresses or durations. The one that follows the phrase that is asked about is meant. */
async function afterPhrase(job: AskJob, field: Field, where: Condition[]): Promise<Field> {
  const phrase = where
    .flatMap((each) =>
      each.kind === 'contains' && !each.not && !each.or && each.phrases.length === 1 ? each.phrases : [],
    )
    .at(-1);
  if (!phrase || !LOG_FIELDS.some(({ from, key }) => from === 'pattern' && key === field.key)) return field;
  const later = {
    ...field,
    name: `${field.name} after "${phrase.text}"`,
    key: `${literalPattern(phrase.text)}.*?(?:${field.key})`,
  };
  const { kept } = await count(job, { where }, [], SAMPLED_LINES);
  const [first, second] = [rawReader(field), rawReader(later)];
  return kept.every(second) && kept.some((line) => first(line) !== second(line)) ? later : field;
}

/** Of several columns that have a value, as `origin` and `destination` do, a model takes the first. Or it takes one that lacks it. */
async function inItsColumn(
  job: AskJob,
  condition: Condition,
  taken: (string | undefined)[],
  { survey, wording }: Setting,
): Promise<Condition> {
  if (condition.kind !== 'is' || condition.field.from !== 'cell') return condition;
  const rivals = survey.fields
    .filter(({ field }) => field.from === 'cell' && field.type === 'text' && !taken.includes(field.name))
    .filter(({ named }) => condition.values.every((each) => named.includes(String(each))))
    .slice(0, MOST_RIVALS);
  if (rivals.length === 0) return condition;
  const { matched } = await count(job, { where: [{ ...condition, not: false }] });
  if (matched > 0 && wording.phrases.includes(condition.field.name)) return condition;
  const fields = [...(matched > 0 ? [condition.field] : []), ...rivals.map(({ field }) => field)];
  const options = fields.map(({ name }) => name);
  const item = `"${job.question}" Is ${condition.values[0]} the ${options.join(' or ')}?`;
  const name = options.length > 1 && (await pick(job, { examples: COLUMN_EXAMPLES, key: 'column', options }, item));
  return { ...condition, field: fields.find((field) => field.name === name) ?? fields[0]! };
}

/** For one year, a model may give the start and forget the end. */
async function withEnd(job: AskJob, condition: Condition, { wording }: Setting): Promise<Condition> {
  if (condition.kind !== 'within' || condition.to || condition.from?.isOpen !== false) return condition;
  const [year, ...rest] = Array.isArray(condition.from.value) ? condition.from.value : [];
  const startsYear = rest.every((part, at) => part === undefined || part === (at < 2 ? 1 : 0));
  if (!startsYear || !wording.figures.some(({ text }) => text === String(year))) return condition;
  const covers = await pick(job, YEARS, `"${job.question}" Is it ${year} alone, or later years too?`);
  const whole = { value: [year], isOpen: false };
  return covers === YEARS.options[0] ? { ...condition, from: whole, to: whole } : condition;
}

/** For a part of one day, too, a model may give only one end. It is asked only if that matters. */
async function withinItsDay(job: AskJob, condition: Condition): Promise<Condition> {
  if (condition.kind !== 'within' || condition.not || (condition.from && condition.to)) return condition;
  const moment = (condition.from ?? condition.to)?.value;
  if (!Array.isArray(moment) || !moment[2] || !moment.slice(3).some(Boolean)) return condition;
  const bounded = { ...condition, [condition.from ? 'to' : 'from']: { value: moment.slice(0, 3), isOpen: false } };
  const { matched, others } = await count(job, { where: [condition] }, [[bounded]]);
  if (matched === others[0]) return condition;
  const covers = await pick(job, DAYS, `"${job.question}" Is it that day alone, or other days too?`);
  return covers === DAYS.options[0] ? bounded : condition;
}
