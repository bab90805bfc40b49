import { isCode, isMarkdown } from '../../../workspace/reading/formats.ts';
import type { Item } from '../../../workspace/reading/items.ts';
import { termsOf } from '../../../workspace/search/terms.ts';
import { fieldAfter, fieldBefore, LOG_FIELDS, rawReader, type Field } from './fields.ts';
import { converted, quantityOf, unitOf, type DecimalMark } from './numbers.ts';
import { finderOf, keyOf } from './query.ts';
import type { Wording } from './question.ts';
import { stems, subjectOf } from './subject.ts';
import { DATE_ORDERS, momentIn } from './times.ts';

const MOST_COLUMNS = 300;
const MOST_KEYS = 12;
const KEPT_VALUES = 60;
/** A column is of a type if this share of its values are. The others are reported. */
const TYPED_SHARE = 0.7;

/** What a sample shows of a field. */
export interface Profile {
  field: Field;
  /** The share of records that have it. */
  share: number;
  distinct: number;
  /** As they are written, the commonest first. */
  values: string[];
  /** Its values that the question names, and the question's phrases that its values contain. */
  named: string[];
  held: string[];
  /** The question has a word of its name, or a figure in its kind of unit. */
  isAsked: boolean;
  isProse: boolean;
  /** The model showed where a line holds it. */
  isPointedAt?: boolean;
  /** The data does not settle how such a value is read. */
  doubt?: { example: string; other: Pick<Field, 'mark' | 'order'> };
}

export function commonestFirst<T>(values: Iterable<T>): [T, number][] {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/** The columns of rows and objects, and what lines hold in a regular place. */
export function fieldsIn(sample: Item[], { words }: Wording): Field[] {
  const columns = [...new Set(sample.flatMap(({ names }) => names ?? []))].slice(0, MOST_COLUMNS);
  const lines = sample.filter(({ cells }) => !cells).map(({ text }) => text);
  const asked = new Set(subjectOf(words.join(' ')));
  const isAsked = (name: string): boolean =>
    name.length > 2 && termsOf(name).filter((term) => asked.has(term)).length >= termsOf(name).length / 3;
  const namesBy = (pattern: RegExp): [string, number][] =>
    commonestFirst(
      lines.flatMap((line) => [...line.matchAll(pattern)].map((groups) => groups.slice(1).join(' ').trim())),
    );
  const usual = (names: [string, number][]): string[] =>
    [...names.filter(([name]) => isAsked(name)), ...names.filter(([, count]) => count >= lines.length / 20)]
      .map(([name]) => name)
      .slice(0, MOST_KEYS);
  const keys = usual(namesBy(/(?<![\w.$/-])([A-Za-z_][\w.]{0,30})(?:=| = |"?: ?(?=-?\d)|": ?)(?=[^\s=])/g));
  // A word names a field if many different things follow it, as they do "user" and "port".
  const pairs = namesBy(/(?<![\w.$/-])([A-Za-z]{4,20})(?=:? (\S+))/g).map(([pair]) => pair.split(' ')[0]!);
  const leads = commonestFirst(pairs).filter(([word, count]) => count >= 4 && asked.has(termsOf(word)[0]!));
  const counted = usual(namesBy(/(?<![\w.,:-])\d+ ([a-z]{4,20})\b(?: (?:\([^)]{0,20}\) )?([a-z]{4,20})\b)?/g));
  return [
    ...columns.map((name): Field => ({ name, from: 'cell', key: name, type: 'text' })),
    ...(lines.length > 0 ? LOG_FIELDS : []),
    ...keys.map((key) => fieldAfter(key, false)),
    ...leads.slice(0, MOST_KEYS).map(([word]) => ({ ...fieldAfter(word, true), isGuess: true })),
    ...counted.filter(isAsked).map((name) => ({ ...fieldBefore(name.split(' ')), isGuess: true })),
  ];
}

/** How many of the values can be read only with this mark. */
const onlyWith = (mark: DecimalMark, values: string[]): number =>
  values.filter((value) => quantityOf(value, mark) && !quantityOf(value, mark === '.' ? ',' : '.')).length;

function asNumber(field: Field, values: string[], neighbours: () => string[]): Pick<Profile, 'field' | 'doubt'> {
  const unclear = values.find((value) => /^\D*[1-9]\d{0,2}[.,]\d{3}\D*$/.test(value));
  let [points, commas] = [onlyWith('.', values), onlyWith(',', values)];
  if (unclear && points + commas === 0) [points, commas] = [onlyWith('.', neighbours()), onlyWith(',', neighbours())];
  const mark = commas > points ? ',' : '.';
  const [written] = commonestFirst(values.flatMap((value) => quantityOf(value, mark)?.unit ?? []))[0] ?? [];
  // Outside brackets, the `min` of `temp_min` is more often a minimum than a minute.
  const ending = /[_ ([](?!min$)([a-z]+)[)\]]?$/i.exec(field.name.replace(/(?<=[a-z])(?=[A-Z])/g, ' '));
  const unit = written ?? unitOf(ending?.[1] ?? '');
  const isSettled = points > 0 !== commas > 0;
  return {
    field: { ...field, type: 'number', mark, unit },
    doubt: unclear && !isSettled ? { example: unclear, other: { mark: mark === '.' ? ',' : '.' } } : undefined,
  };
}

function asTime(field: Field, values: string[]): Pick<Profile, 'field' | 'doubt'> {
  // Where the data allows several: a log puts a short year first, and dates with dots start with the day.
  const usual = /\d\.\d\d?\.\d/.test(values[0] ?? '') ? DATE_ORDERS.toSorted() : DATE_ORDERS;
  const orders = field.from === 'start' ? [usual[2]!, usual[0]!, usual[1]!] : usual;
  const readings = orders.map((order) => {
    const dates = values.map((value) => momentIn(value, order)?.slice(0, 3) ?? []);
    return { order, dates: dates.map(String), count: dates.filter((date) => date[1]).length };
  });
  const [best, ...rest] = readings.sort((a, b) => b.count - a.count);
  const differsAt = (dates: string[]): number => dates.findIndex((date, at) => date !== best!.dates[at]);
  const rival = rest.find(({ count, dates }) => count === best!.count && differsAt(dates) !== -1);
  const example = rival && /\d+([-/.]\d+)+/.exec(values[differsAt(rival.dates)]!)?.[0];
  return {
    field: { ...field, type: 'time', order: best!.order },
    doubt: example ? { example, other: { order: rival.order } } : undefined,
  };
}

function typed(field: Field, raws: (string | number)[], sample: Item[]): Pick<Profile, 'field' | 'doubt'> {
  const written = [...new Set(raws.filter((raw) => typeof raw === 'string'))];
  if (field.type === 'time') return asTime(field, written);
  const mostly = (test: (raw: string | number) => unknown): boolean => {
    const some = raws.filter((_, at) => at % Math.ceil(raws.length / 300) === 0);
    return some.filter(test).length >= some.length * TYPED_SHARE;
  };
  const isEpoch =
    /time|date|^ts$|_at$/i.test(field.name) && mostly((raw) => /^1\d{9}(\d{3}|\.\d+)?$/.test(String(raw)));
  const isTime = (raw: string | number): unknown =>
    /^.{0,12}\d.{3,32}$/.test(String(raw)) && momentIn(String(raw), 'day/month/year');
  const isNumber = (raw: string | number): boolean => {
    if (/^(\d{1,3}\.){3}\d{1,3}$/.test(String(raw))) return false;
    const read = typeof raw === 'number' ? { value: raw } : (quantityOf(raw, '.') ?? quantityOf(raw, ','));
    // "12B" may be a seat, and "3rd" is no quantity.
    return (
      read !== undefined &&
      (!read.unit || !/^\p{L}/u.test(read.unit) || /\s|^\D/.test(String(raw)) || isUnit(read.unit))
    );
  };
  if (!isEpoch && mostly(isNumber)) {
    const cells = (): string[] =>
      sample.slice(0, 200).flatMap((item) => item.cells?.map(String) ?? item.text.split(/[\s=]/));
    return asNumber(field, written, cells);
  }
  const isDate = (raw: string | number): unknown => isTime(raw) || /^\d\d?[-/]\d\d?[-/]\d{2,4}\b/.test(String(raw));
  return isEpoch || (field.from === 'cell' && mostly(isDate)) ? asTime(field, written) : { field };
}

const isUnit = (unit: string): boolean => ['ms', 'b', 'g'].some((base) => converted(1, unit, base) !== undefined);

export const isInUnitOf = ({ unit: own }: Field, { readings }: Wording['figures'][number]): boolean =>
  readings.some(({ value, unit }) => unit && own && converted(value, unit, own) !== undefined);

export function profileOf(field: Field, sample: Item[], { words, phrases, figures }: Wording): Profile | undefined {
  const read = rawReader(field);
  const raws = sample.flatMap((item) => read(item) ?? []);
  const kind =
    field.from === 'cell' || field.from === 'pattern' || field.type === 'time' ? typed(field, raws, sample) : { field };
  const isStamp = field.type === 'time';
  const filled = isStamp ? raws.filter((raw) => momentIn(String(raw), kind.field.order!)) : raws;
  if (filled.length === 0 && field.from !== 'cell') return undefined;
  const values = commonestFirst(filled.map(keyOf)).map(([value]) => value);
  // One or two letters, as in "a" and "in", name a value only as they are written.
  const spoken = new Set(phrases.flatMap((phrase) => (phrase.length > 2 ? stems(phrase) : [])));
  const isText = kind.field.type === 'text';
  const isNamed = (value: string): boolean =>
    phrases.includes(value) ||
    (value.length > 2 && value.length < 80 && /\p{L}/u.test(value) && spoken.has(stems(value)));
  const named = isText ? values.filter(isNamed).slice(0, 4) : [];
  const all = isText && field.from === 'cell' && named.length === 0 ? values.join('\n') : '';
  const held = phrases.filter((text) => text.length > 3 && finderOf({ text })(all) > 0);
  const asked = new Set(termsOf(words.join(' ')));
  const long = values.filter((value) => termsOf(value).length >= 5).length;
  return {
    ...kind,
    share: filled.length / sample.length,
    distinct: values.length,
    values: values.slice(0, KEPT_VALUES),
    named,
    held: held.filter((text) => !held.some((other) => other !== text && other.includes(text))).slice(0, 3),
    isAsked:
      termsOf(field.name).some((term) => asked.has(term)) || figures.some((figure) => isInUnitOf(kind.field, figure)),
    isProse:
      isText &&
      (field.from === 'cell' || !sample.some(({ label }) => isCode(label) || isMarkdown(label))) &&
      long > values.length / 2,
  };
}
