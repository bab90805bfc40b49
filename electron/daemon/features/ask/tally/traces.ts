import type { AskJob } from '../job.ts';
import type { Field } from './fields.ts';
import type { Condition, Query } from './query.ts';
import type { Setting } from './setting.ts';
import { subjectOf, telling } from './subject.ts';

/** Data abbreviates and joins words: `temp` is a temperature, and `pclass` a class. */
const holds = (long: string, short: string): boolean =>
  long === short ||
  (/^\p{L}{3}/u.test(short) && long.startsWith(short)) ||
  (/^\p{L}{4}/u.test(short) && long.endsWith(short));

export function sharesWord(text: string, other: string): boolean {
  const others = telling(other);
  return telling(text).some((term) => others.some((each) => holds(term, each) || holds(each, term)));
}

export function valuesOf(condition: Condition): string[] {
  if (condition.kind === 'contains') return condition.phrases.map(({ text }) => text);
  if (condition.kind === 'is') return condition.values.map(String);
  if (condition.kind === 'within') return [condition.from, condition.to].flatMap((end) => end?.value.toString() ?? []);
  return [];
}

const isNamed = ({ name }: Field, { wording: { words }, survey }: Setting): boolean =>
  survey.fields.some(({ field, isPointedAt }) => isPointedAt && field.name === name) ||
  words.some((word) => word.toLowerCase() === name.toLowerCase()) ||
  sharesWord(name, words.join(' '));

const isTime = ({ type, part }: Field): boolean => type === 'time' || part !== undefined;

/** How much of a query the question's words account for. */
type Trace = 'whole' | 'part' | 'none';

/** One word in common does not make "Address change detected" a changed password. */
function traceOfValue(value: string, { wording: { phrases, words } }: Setting): Trace {
  const own = value.split(' ').filter((word) => telling(word).length > 0);
  const shared = own.filter((word) => sharesWord(word, words.join(' '))).length;
  if (phrases.includes(value) || shared >= Math.min(2, Math.max(1, own.length / 2))) return 'whole';
  return shared > 0 ? 'part' : 'none';
}

function tracesOf(condition: Condition, setting: Setting): Trace[] {
  const { field, kind } = condition;
  if (isTime(field) || (field.from !== 'text' && isNamed(field, setting))) return ['whole'];
  // A log calls a duration `time` or `took`, and has few other figures. In a table, any column of numbers would fit.
  if (field.type === 'number' && field.from !== 'cell' && setting.wording.figures.length > 0) return ['whole'];
  if (field.type !== 'text' || kind === 'empty') return ['none'];
  return valuesOf(condition).map((value) => traceOfValue(value, setting));
}

/** The query passes over most of the model's search words, and the data lacks them too. */
function missesSubject({ where, measure, groupBy }: Query, { survey }: Setting, { terms, sources }: AskJob): boolean {
  // Words such as "March" and "longer" are used without being spelled out, and a group's name may be mistranslated.
  if (groupBy || where.some(({ field }) => isTime(field) || field.type === 'number')) return false;
  const known = [
    ...where.flatMap(valuesOf),
    ...survey.present,
    ...survey.fields.flatMap(({ field, named, held }) => [field.name, ...named, ...held]),
    ...sources.slice(0, 20).map(({ label }) => label),
  ].join(' ');
  const subject = terms
    .flatMap((term) => term.split(' '))
    .filter((word) => !/\d/.test(word) && subjectOf(word).length > 0);
  const lacking = subject.filter((word) => !sharesWord(word, known)).length;
  // A table seldom says what its rows are, so one such word in two is usual there.
  if (measure || where.some(({ field }) => field.from === 'cell')) return lacking > Math.max(1, subject.length / 2);
  return lacking > 0 && lacking >= subject.length / 2;
}

export function traceOf(query: Query, setting: Setting, job: AskJob): Trace {
  const { where, measure } = query;
  const traces = where.flatMap((each) => tracesOf(each, setting));
  if (
    traces.includes('none') ||
    (measure &&
      !isTime(measure.field) &&
      !(measure.field.from === 'pattern' && measure.field.name === 'duration') &&
      !isNamed(measure.field, setting))
  )
    return 'none';
  const isSpelledOut = measure && setting.wording.asked.includes(measure.field.name);
  return traces.includes('part') || (!isSpelledOut && missesSubject(query, setting, job)) ? 'part' : 'whole';
}
