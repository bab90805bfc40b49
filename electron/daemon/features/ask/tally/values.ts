import { termsOf } from '../../../workspace/search/terms.ts';
import type { Field } from './fields.ts';
import { converted, quantityOf } from './numbers.ts';
import type { Phrase } from './query.ts';
import { NothingFits, type Setting } from './setting.ts';
import type { Survey } from './survey-job.ts';
import { momentIn, monthOf, type Moment } from './times.ts';

export const stems = (text: string): string => termsOf(text).join(' ');

/** "failed passwords" is looked for as "Failed password", if that is how the records put it. */
function inDatasForm(text: string, { present, phrases }: Survey): string {
  const offered = phrases.map((phrase) => phrase.text);
  if (offered.includes(text)) return text;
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
  const meant = readings.find((reading) => reading.value === given);
  return (meant && inUnit(meant)) ?? given;
}

/** A model fills in what the question leaves open, such as the year or the seconds. Those parts are taken out again. */
export function momentFor(value: unknown, field: Field, isPeriod: boolean, setting: Setting): Moment {
  const { survey, question, wording } = setting;
  const text = String(value).trim();
  const read = /^\d{4}$/.test(text) ? [Number(text)] : momentIn(text.replace(/^(\d\d-\d\d)$/, '2000-$1'), field.order!);
  if (!read) throw new NothingFits(`\`${text}\` cannot be read as a time`);
  const example = momentIn(survey.fields.find((each) => each.field === field)?.values[0] ?? '', field.order!) ?? [];
  const figures = (question.replace(/\d\d?(:\d\d)+/g, '').match(/\d+/g) ?? []).map(Number);
  // The end of a range may be the one after that which is named.
  const isSaid = (part = NaN): boolean => figures.includes(part) || (!isPeriod && figures.includes(part - 1));
  let [year, month, day, ...clock] = read;
  const hasClock =
    /\d:\d\d/.test(question) ||
    figures.some((figure) => figure !== day && figure > 0 && figure === clock[0]! % 12) ||
    figures.includes(clock[0]!);
  if (!/\d:\d\d:\d\d/.test(question)) clock = clock.slice(0, 2);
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
