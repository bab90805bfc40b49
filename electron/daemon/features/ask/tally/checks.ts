import { termsOf, wordsOf } from '../../../workspace/search/terms.ts';
import type { AskJob } from '../job.ts';
import { code, filterText } from './describe.ts';
import { TEXT, type Field } from './fields.ts';
import { converted } from './numbers.ts';
import { everyCondition, type Bound, type Condition, type Query } from './query.ts';
import { isName } from './question.ts';
import type { Setting } from './setting.ts';
import { phraseOf } from './values.ts';

const NEAR_PHRASES = 4;
const CANDIDATES = 16;

/** Filters that code can build from the question and the data alone, the likeliest first. */
export function candidatesOf(setting: Setting, relatedOnly: boolean): Condition[] {
  const { wording, survey } = setting;
  const phrases = (isRelated: boolean): Condition[] =>
    survey.phrases
      .filter((phrase) => phrase.isRelated === isRelated)
      .map(({ text }) => ({ kind: 'contains', field: TEXT, phrases: [phraseOf(text, setting)] }));
  const is = (field: Field, value: string | number): Condition => ({ kind: 'is', field, values: [value] });
  const named = survey.fields.flatMap(({ field, named, held }): Condition[] => [
    ...(field.key ? named.map((value) => is(field, value)) : []),
    ...held.map((text): Condition => ({ kind: 'contains', field, phrases: [{ text }] })),
  ]);
  if (relatedOnly) return [...named, ...phrases(true)].slice(0, NEAR_PHRASES);
  const numeric = survey.fields.filter(({ field }) => field.type === 'number');
  const asked = numeric.filter(
    ({ field, isAsked }) => isAsked || wording.figures.some(({ readings }) => readings[0]?.unit && field.unit),
  );
  const thresholds = (asked.length > 0 ? asked : numeric.slice(0, 2)).flatMap(({ field }) =>
    wording.figures.flatMap(({ readings: [reading] }): Condition[] => {
      if (!reading) return [];
      const value = (reading.unit && field.unit && converted(reading.value, reading.unit, field.unit)) || reading.value;
      const bound = { value, isOpen: true };
      return [{ kind: 'within', field, from: bound }, { kind: 'within', field, to: bound }, is(field, value)];
    }),
  );
  const usual = survey.fields
    .filter(({ field, distinct }) => field.type === 'text' && field.key && distinct <= 8)
    .sort((a, b) => Number(b.isAsked) - Number(a.isAsked))
    .flatMap(({ field, values }) => values.map((value) => is(field, value)));
  const all = [...named, ...thresholds.slice(0, 6), ...phrases(true), ...usual, ...phrases(false)];
  return distinct(all.map((each) => [each]))
    .flat()
    .slice(0, CANDIDATES);
}

const distinct = (filters: Condition[][]): Condition[][] => [
  ...new Map(filters.map((each) => [JSON.stringify(each), each])).values(),
];

/** The same condition, read a little differently. */
function variantsOf(condition: Condition): Condition[] {
  if (condition.kind === 'contains')
    return [{ ...condition, phrases: condition.phrases.map(({ text }) => ({ text, anywhere: true })) }];
  if (condition.kind !== 'within' || condition.from?.value === condition.to?.value) return [];
  const side = condition.to ? 'to' : 'from';
  return [{ ...condition, [side]: { ...condition[side], isOpen: !condition[side]!.isOpen } }];
}

/** Each condition alone, in order, and then the filters that the caller may have meant instead. */
export function alternativesTo({ where }: Query, setting: Setting): { alone: Condition[][]; near: Condition[][] } {
  const varied = where.flatMap((condition, at) => variantsOf(condition).map((variant) => where.with(at, variant)));
  const isWorded = where.some(
    ({ kind, field }) => kind === 'means' || (field.from !== 'cell' && field.type === 'text'),
  );
  const related = isWorded || where.length === 0 ? candidatesOf(setting, true).map((each) => [each]) : [];
  return { alone: where.map((each) => [each]), near: distinct([...varied, ...related]) };
}

function numbersIn(condition: Condition): number[] {
  if (condition.kind === 'is') return condition.values.filter((value) => typeof value === 'number');
  if (condition.kind !== 'within') return [];
  const { from, to, field } = condition;
  const partsOf = (end?: Bound): number[] => [end?.value].flat().filter((value) => value !== undefined);
  // Before March 13 is up to March 12.
  const before = to?.isOpen && (field.type === 'time' || field.part) ? partsOf(to).map((part) => part - 1) : [];
  return [...partsOf(from), ...partsOf(to), ...before];
}

/** What a question may name without asking for a condition. */
export const knownTo = ({ match = '', sources }: AskJob): string[] => [
  match,
  ...sources.slice(0, 20).map(({ label }) => label),
];

/** The figures, quotes and names of the question that the query makes no use of. */
export function leftOut(query: Query, { wording, survey }: Setting, known: string[]): string[] {
  const { measure, groupBy, having } = query;
  const where = everyCondition(query.where);
  if (having && groupBy) where.push({ ...having, field: groupBy });
  const texts = where.map((each) =>
    each.kind === 'contains'
      ? each.phrases.map(({ text }) => text).join(' ')
      : each.kind === 'means'
        ? each.meaning
        : filterText([each]),
  );
  const said = [...texts, measure?.field.name, groupBy?.name, ...known].join('\n').toLowerCase();
  // The 2 of `log_2k.txt` is no figure.
  const whole = new Set(wordsOf(said));
  const terms = new Set(termsOf(said).filter((term) => /\D/.test(term) || whole.has(term)));
  const isSaid = (text: string): boolean =>
    termsOf(text).every((term) => terms.has(term)) || (!/^\d+$/.test(text) && said.includes(text.toLowerCase()));
  const used = where.flatMap((each) => numbersIn(each).map((value) => ({ value, field: each.field })));
  const isUsed = (value: number, unit?: string): boolean =>
    used.some(({ value: other, field }) => {
      // "2 million" and "10万" are scaled by the model, and so is a unit that the data does not name.
      const scale = Math.abs(Math.log10(other / value));
      if (unit && field.unit) return converted(value, unit, field.unit) === other;
      return (
        other === value ||
        (field.type === 'time' ? other === value + 12 : scale > 2.5 && Math.abs(scale - Math.round(scale)) < 1e-9)
      );
    });
  const figures = wording.figures.filter(
    ({ text, readings }) => !readings.some(({ value, unit }) => isUsed(value, unit) || isUsed(value)) && !isSaid(text),
  );
  const isTime = (word: string): boolean =>
    /^\d+([:./-]\d+)+/.test(word) && word.match(/\d+/g)!.every((part) => isUsed(Number(part)));
  const names = wording.asked.filter(
    (word) => isName(word) && !/^[\d.,]+\p{L}*$/u.test(word.replace(/\.\d+\./, 'x.')) && !isTime(word),
  );
  const fields = new Set([...where.map(({ field }) => field), measure?.field]);
  const isOwn = (value: string): boolean =>
    termsOf(value).every((term) => termsOf(wording.asked.join(' ')).includes(term));
  // A value that the question writes with the data's capitals is a name, in any language. So is one beside its column's.
  const values = survey.fields.flatMap(({ field, named, isAsked }) =>
    field.from === 'cell' && !fields.has(field)
      ? named.filter(
          (value) =>
            isOwn(value) &&
            /\p{Lu}|\p{Lo}/u.test(value) &&
            (wording.phrases.includes(value) || isAsked) &&
            (field !== groupBy || named.length === 1) &&
            value !== wording.asked[0],
        )
      : [],
  );
  const fieldNames = survey.fields.flatMap(({ field }) => (field.isGuess ? [] : field.name.toLowerCase()));
  const words = [...wording.quoted, ...names, ...values].filter(
    (text) => !isSaid(text) && !fieldNames.includes(text.toLowerCase()),
  );
  // The name of a column of yes and no, such as `survived`, is a condition in itself.
  const flags = survey.fields.flatMap(({ field, values }) =>
    values.length === 2 &&
    /^(0,1|false,true|no,yes|n,y)$/i.test(values.toSorted().join()) &&
    isOwn(field.name) &&
    !fields.has(field) &&
    field !== groupBy
      ? field.name
      : [],
  );
  return [...new Set([...figures.map(({ text }) => text), ...words, ...flags])].map(code);
}

/** How the query reads what the data leaves open, and the query that reads it the other way. */
export function doubtsIn(query: Query, { survey }: Setting): { reading: string; otherReading: string; other: Query }[] {
  const { where, measure, groupBy } = query;
  const used = [...where.map(({ field }) => field), measure?.field, groupBy];
  return survey.fields.flatMap(({ field, doubt }) => {
    const isIt = (each?: Field): boolean => each?.from === field.from && each.key === field.key;
    const needsDate = where.some(
      (each) =>
        isIt(each.field) &&
        each.kind === 'within' &&
        [each.from, each.to].some((end) => Array.isArray(end?.value) && end.value.slice(0, 3).some(Boolean)),
    );
    const isClockOnly =
      field.type === 'time' &&
      !needsDate &&
      !used.some((each) => isIt(each) && each!.part) &&
      !isIt(measure?.field) &&
      !isIt(groupBy);
    if (!doubt || !used.some(isIt) || isClockOnly) return [];
    const swap = (each: Field): Field => (isIt(each) ? { ...each, ...doubt.other } : each);
    const as = ({ mark, order }: Partial<Field>): string =>
      `${doubt.example} ${order ? `as ${order}` : `with "${mark}" as the decimal mark`}`;
    const other = {
      where: where.map((each) => ({ ...each, field: swap(each.field) })),
      measure: measure && { ...measure, field: swap(measure.field) },
      groupBy: groupBy && swap(groupBy),
    };
    return { reading: as(field), otherReading: as(doubt.other), other };
  });
}
