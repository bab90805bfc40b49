import type { AskJob } from '../job.ts';
import { leftOut } from './checks.ts';
import { timeParts, type Choice } from './choice.ts';
import { code } from './describe.ts';
import { TEXT } from './fields.ts';
import { pick } from './pick.ts';
import { isInUnitOf } from './profile.ts';
import type { Query } from './query.ts';
import { isName } from './question.ts';
import { queryOf } from './resolve.ts';
import type { Setting } from './setting.ts';

// Asked for the sign alone, a small model nearly always gives the same one.
const EXAMPLES = `Write the question's SQL condition on the column.
How many red cars were built in 1999? Column: year {"where":"year = 1999"}
Wie viele sind mindestens 18? Column: age {"where":"age >= 18"}`;
const MOST_ADDED = 2;
const YEAR = /^(?:19|20)\d\d$/;

interface Omission {
  field: string;
  value: string | number;
  /** As the question writes it. */
  text: string;
}

/** A figure or a value of the question that the query does not use, and that can belong to only one field. */
function omissionIn(query: Query, setting: Setting, known: string[]): Omission | undefined {
  const { wording, survey } = setting;
  const unused = leftOut(query, setting, known);
  const used = [...query.where.map(({ field }) => field), query.measure?.field];
  const free = survey.fields.filter(({ field }) => !used.some((each) => each?.name === field.name));
  const numeric = free.filter(({ field, isAsked }) => isAsked && field.type === 'number').map(({ field }) => field);
  const years = [...free.map(({ field }) => field), ...timeParts({ ...survey, fields: free })].filter(
    ({ name }) => name.toLowerCase() === 'year',
  );
  const figures = wording.figures.flatMap((figure) => {
    const { text, readings } = figure;
    const inUnit = numeric.filter((field) => isInUnitOf(field, figure));
    const [field, rival] = inUnit.length > 0 ? inUnit : YEAR.test(text) ? [...years, ...numeric] : numeric;
    return field && !rival && readings[0] ? { field: field.name, value: readings[0].value, text } : [];
  });
  const values = free.flatMap(({ field, named }) =>
    named
      .filter((value) => survey.fields.filter((other) => other.named.includes(value)).length === 1)
      .map((value) => ({ field: field.name, value, text: value })),
  );
  const inLines = survey.phrases.length > 0 ? survey.present.filter((text) => isName(text) && /\p{L}/u.test(text)) : [];
  const names = inLines.map((text) => ({ field: TEXT.name, value: text, text }));
  return [...figures, ...values, ...names].find(({ text }) => unused.includes(code(text)));
}

/** A model may look for "below 500" as text, which no record holds. */
function isComparisonAsText({ value }: Choice['where'][number], { wording, survey }: Setting): boolean {
  if (typeof value !== 'string' || survey.present.includes(value) || wording.quoted.includes(value)) return false;
  const words = value.split(' ');
  return (
    words.length > 1 && wording.phrases.includes(value) && wording.figures.some(({ text }) => words.includes(text))
  );
}

/** The model's query, with the conditions that it forgot. Code finds the field and the value, and the model the sign. */
export async function completeQueryOf(
  job: AskJob,
  choice: Choice,
  setting: Setting,
  left = MOST_ADDED,
): Promise<Query> {
  const chosen = queryOf(choice, setting);
  const where = choice.where.filter((each) => !isComparisonAsText(each, setting));
  const known = [job.match ?? '', ...job.sources.slice(0, 20).map(({ label }) => label)];
  const omission = left > 0 && omissionIn(queryOf({ ...choice, where }, setting), setting, known);
  if (!omission) return chosen;
  const { field, value } = omission;
  const isFigure = typeof value === 'number';
  const signs = isFigure ? ['=', '!=', '<', '<=', '>', '>='] : ['=', '!='];
  const options = signs.map((sign) => `${field} ${sign} ${isFigure ? value : `'${value}'`}`);
  const picked = await pick(job, { examples: EXAMPLES, key: 'where', options }, `${job.question} Column: ${field}`);
  const op = signs.find((_, at) => options[at] === picked);
  return op ? completeQueryOf(job, { ...choice, where: [...where, { field, op, value }] }, setting, left - 1) : chosen;
}
