import type { Field } from './fields.ts';
import { converted, quantityOf } from './numbers.ts';
import type { Bound, Condition, Phrase } from './query.ts';
import { NothingFits, type Setting } from './setting.ts';
import { stems } from './subject.ts';
import type { Survey } from './survey-job.ts';
import { momentIn, monthOf, type Moment } from './times.ts';

/** "failed passwords" is looked for as "Failed password", if that is how the records put it. */
function inDatasForm(text: string, { present, phrases }: Survey): string {
  const offered = phrases.map((phrase) => phrase.text);
  if (offered.includes(text) || !/\p{L}/u.test(text)) return text;
  const { length } = text.split(' ');
  const runsOf = (size: number): string[] =>
    offered.flatMap((phrase) => phrase.split(' ').map((_, first, words) => words.slice(first, first + size).join(' ')));
  // A log leaves out articles.
  const bare = (phrase: string): string => stems(phrase.replace(/(?<= )(the|an?) /g, ''));
  const shorter = [
    ...[...present, ...runsOf(length)].filter((other) => stems(other) === stems(text)),
    ...runsOf(length - 1).filter((other) => other.includes(' ') && bare(other) === bare(text)),
  ];
  return present.includes(text) ? text : (shorter[0] ?? text);
}

/** As with ripgrep's smart case: capitals count where they were typed on purpose. */
export function phraseOf(text: string, { wording, survey }: Setting): Phrase {
  const asQuoted = wording.quoted.find((each) => each.toLowerCase() === text.toLowerCase());
  if (asQuoted) return { text: asQuoted, anywhere: true, exactCase: /\p{Lu}/u.test(asQuoted) };
  const own = inDatasForm(text, survey);
  return { text: own, exactCase: /^\p{Lu}[\p{Lu}_]{2,}$/u.test(own) };
}

/** A figure that the question gives with a unit is converted by code, whether or not the model tried to. */
export function numberFor(value: unknown, field: Field, { wording }: Setting): number {
  const given = typeof value === 'string' ? quantityOf(value, '.')?.value : Number(value);
  if (given === undefined) throw new NothingFits(`\`${field.name}\` holds numbers, and \`${String(value)}\` is none`);
  const readings = wording.figures.flatMap((figure) => figure.readings);
  const inUnit = ({ value: figure, unit }: (typeof readings)[number]): number | undefined =>
    unit && field.unit ? converted(figure, unit, field.unit) : undefined;
  if (readings.some((reading) => inUnit(reading) === given)) return given;
  const isScaled = ({ value: figure }: (typeof readings)[number]): boolean =>
    Number.isInteger(Math.log10(given / figure) / 3);
  const meant =
    readings.find((reading) => reading.value === given) ?? readings.find((each) => inUnit(each) && isScaled(each));
  return (meant && inUnit(meant)) ?? given;
}

/** A model fills in what the question leaves open, such as the year or the seconds. Those parts are taken out again. */
export function momentFor(value: unknown, field: Field, isPeriod: boolean, setting: Setting): Moment {
  const { survey, question, wording } = setting;
  const text = String(value).trim();
  const read = /^\d{4}$/.test(text) ? [Number(text)] : momentIn(text.replace(/^(\d\d-\d\d)$/, '2000-$1'), field.order!);
  if (!read) throw new NothingFits(`\`${text}\` cannot be read as a time`);
  // A model that wants today's date makes one up.
  if (read[2] !== undefined && !/\p{N}|[月日]/u.test(question) && !wording.words.some(monthOf))
    throw new NothingFits('the model chose a date that the question does not give');
  const example = momentIn(survey.fields.find((each) => each.field === field)?.values[0] ?? '', field.order!) ?? [];
  const figures = (question.replace(/\d\d?(:\d\d)+/g, '').match(/\d+/g) ?? []).map(Number);
  // The end of a range may be the one after that which is named.
  const isSaid = (part = NaN): boolean => figures.includes(part) || (!isPeriod && figures.includes(part - 1));
  let [year, month, day, ...clock] = read;
  const hasClock =
    /\d:\d\d/.test(question) ||
    figures.some((figure) => figure !== day && figure > 0 && figure === clock[0]! % 12) ||
    figures.includes(clock[0]!) ||
    // Noon has a name, and no figure.
    (clock[0] === 12 && !clock[1] && !clock[2]);
  // 09:29:59 is the end of a range that the question gives as 09:30.
  if (!/\d:\d\d:\d\d/.test(question) && clock[2] !== 59) clock = clock.slice(0, 2);
  if ((day !== undefined && !hasClock) || example[3] === undefined) clock = [];
  if (clock[0] !== undefined && !isSaid(day)) return [undefined, undefined, undefined, ...clock];
  if (isPeriod && day === 1 && !isSaid(day)) day = undefined;
  if (isPeriod && month === 1 && day === undefined && !isSaid(month) && !wording.words.some(monthOf)) month = undefined;
  const isYearSaid = isSaid(year) || (year! % 100 !== day && figures.includes(year! % 100));
  if (month !== undefined && (!isYearSaid || example[0] === undefined)) year = undefined;
  if (year === undefined && month === undefined && clock[0] === undefined)
    throw new NothingFits(`\`${field.name}\` has no time of day`);
  return [year, month, day, ...clock];
}

/** A range of dates includes the ends that the question names, as in "from March 10 to March 12". */
export function withNamedEnds(condition: Condition, { question, wording }: Setting): Condition {
  if (condition.kind !== 'within' || !condition.from || !condition.to) return condition;
  const { part } = condition.field;
  const figures = (question.match(/\d+/g) ?? []).map(Number);
  const months = wording.asked.map(monthOf);
  const closed = ({ value, isOpen }: Bound): Bound => {
    const isDate = Array.isArray(value) ? value[3] === undefined : part && !/hour/.test(part);
    const last = Array.isArray(value) ? value.findLast((each) => each !== undefined)! : value;
    const isLastDay = Array.isArray(value) && value[2]! >= 28 && !figures.includes(last - 1);
    const isNamed = figures.includes(last) || isLastDay || (part === 'month' && months.includes(last));
    return { value, isOpen: isOpen && !(isDate && isNamed) };
  };
  return { ...condition, from: closed(condition.from), to: closed(condition.to) };
}

/** A time of day is an instant: "10:15 to 10:20" is five minutes, and "after 10:15" starts at 10:15:00. */
export function withInstants(condition: Condition): Condition {
  if (condition.kind !== 'within' || condition.from?.value === condition.to?.value) return condition;
  const isMinute = (bound?: Bound): bound is Bound =>
    Array.isArray(bound?.value) && bound.value[4] !== undefined && bound.value[5] === undefined;
  const { from, to } = condition;
  // A second has its fractions, which lie beyond 10:20:00.
  const endsOnMinute = from && Array.isArray(to?.value) && to.value[5] === 0;
  if (endsOnMinute) return { ...condition, to: { ...to, isOpen: true } };
  return {
    ...condition,
    from: isMinute(from) ? { ...from, isOpen: false } : from,
    to: isMinute(to) ? { ...to, isOpen: (to.value as Moment)[4] !== 59 } : to,
  };
}
