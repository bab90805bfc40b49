import { literalPattern } from '../../../../contract/text.ts';
import type { Item } from '../../../workspace/reading/items.ts';
import { converted, quantityOf, type DecimalMark } from './numbers.ts';
import { momentIn, TIME_PARTS, type DateOrder, type Moment } from './times.ts';

/** A line's own time and level stand near its start. */
const START_CHARACTERS = 160;
const EMPTY = /^(|-|n\/a|N\/A|NA|NaN|nan|null|NULL|#N\/A)$/;
const LEVELS = 'TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|ERR|SEVERE|FATAL|CRIT|CRITICAL';
const METHODS = 'GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS';
const FIGURE = String.raw`(?<![\w.,:-])-?\d+(?:[.,]\d+)*`;

const ARITHMETIC = {
  '+': (one: number, other: number): number => one + other,
  '-': (one: number, other: number): number => one - other,
  '*': (one: number, other: number): number => one * other,
  '/': (one: number, other: number): number => one / other,
};
export type Sign = keyof typeof ARITHMETIC;

/** Where a record holds something, and how to read it. */
export interface Field {
  name: string;
  /** `pattern` gives the first group of `key` that matched, and `start` the same near the record's start. */
  from: 'cell' | 'pattern' | 'start' | 'text' | 'message' | 'file';
  key?: string;
  /** It is only what stands beside a word of the question. */
  isGuess?: boolean;
  type: 'number' | 'time' | 'text';
  mark?: DecimalMark;
  /** Values in another unit are converted to this one. */
  unit?: string;
  order?: DateOrder;
  part?: keyof typeof TIME_PARTS;
  /** Its value is worked out from those of two others. */
  of?: [Field, Sign, Field];
}

export type Value = string | number | Moment;
/** A value that is there, and is not of the field's type. */
export class Unreadable {
  readonly text: string;
  constructor(text: string) {
    this.text = text;
  }
}

export const TEXT: Field = { name: 'text', from: 'text', type: 'text' };
export const MESSAGE: Field = { name: 'message', from: 'message', type: 'text' };
export const FILE: Field = { name: 'file', from: 'file', type: 'text' };

const found = (name: string, key: string, from: Field['from'] = 'pattern'): Field => ({
  name,
  from,
  key,
  type: 'text',
});
const eitherCase = (words: string): string => words.replace(/[A-Z]/g, (letter) => `[${letter}${letter.toLowerCase()}]`);

/** What logs hold without naming it. */
export const LOG_FIELDS: Field[] = [
  found(
    'level',
    String.raw`\b(${LEVELS})\b|(?:[[<:|]|level="?|^|\d[\],Z]? +)(${eitherCase(LEVELS)})(?:[\]>:|"]|\s\s| \w+=)|\d ([VDIWEF])[ /]`,
    'start',
  ),
  { name: 'timestamp', from: 'start', key: '^([^]+)', type: 'time' },
  found('ip', String.raw`(?<![\d.])((?:\d{1,3}\.){3}\d{1,3})(?!\.?\d)`),
  found('method', String.raw`\b(${METHODS}) +(?:/|http)`),
  found('path', String.raw`\b(?:${METHODS}) +((?:/|http)[^\s?"]*)`),
  found('status', String.raw`\b(?:${METHODS}) +\S+(?: HTTP/[\d.]+)?"? +(?:-> )?([1-5]\d\d)(?!\S)(?! ms)`),
  found('bytes', String.raw` HTTP/[\d.]+" \d{3} (\d+)`),
  found('duration', String.raw`(${FIGURE} ?(?:[nµum]?s|secs?|(?:milli)?seconds?|min|minutes?))\b`),
  found('component', String.raw`[\s|]([A-Za-z][\w.$/-]{1,120})(?:\(\w+\))?(?:\[\d+\])?: `, 'start'),
];

/** The value in `took=35ms`, `status: 404` or, with `orSpace`, `user root`. */
export const fieldAfter = (word: string, orSpace: boolean): Field =>
  found(
    word,
    String.raw`(?<![\w-])${literalPattern(word)}(?:"? ?: ?| = |=${orSpace ? '| ' : ''})` +
      String.raw`(?:"([^"]*)"|(${FIGURE} (?:ms|s|[kKMG]i?B))\b|[[('<]?([^\s"'()[\]<>]*[^\s"'()[\]<>,;:.]))`,
  );

/** The figure in `12 rows` or `403 bytes (1 KB) sent`. */
export const fieldBefore = (words: string[]): Field =>
  found(
    words.join(' '),
    String.raw`(${FIGURE}) ${words.map(literalPattern).join(String.raw` (?:\([^)]{0,20}\) )?`)}(?![\w-])`,
  );

/** A record's first line without its figures, which is the same for all that one statement logs. */
export const messageOfRecord = (text: string): string =>
  text
    .slice(0, 400)
    .split('\n', 1)[0]!
    .replace(/^\W*(?:\p{L}{3} +){1,2}(?=\d)/u, '')
    .replace(/[^\s=[\]()"',|]+/g, (word) => (/\d/.test(word) ? '#' : word))
    .replace(/#(?:[\s,|-]+#)+/g, '#')
    .replace(/^[\s[(,|-]*#[\s\]),|-]*/, '')
    .trim();

/** A field as it is written, or undefined where a record lacks it. */
export function rawReader({ from, key }: Field): (item: Item) => string | number | undefined {
  if (from === 'text') return ({ text }) => text;
  if (from === 'file') return ({ label }) => label;
  if (from === 'message') return ({ text }) => messageOfRecord(text);
  if (from === 'cell')
    return ({ names, cells }) => {
      const cell = cells?.[names!.indexOf(key!)] ?? '';
      return typeof cell === 'number' ? cell : EMPTY.test(cell.trim()) ? undefined : cell.trim();
    };
  const pattern = new RegExp(key!, 'm');
  return ({ text }) => {
    const groups = pattern.exec(from === 'start' ? text.slice(0, START_CHARACTERS) : text);
    return groups?.find((group, index) => index > 0 && group) || undefined;
  };
}

type Reader = (item: Item) => Value | Unreadable | undefined;

function computer([left, sign, right]: NonNullable<Field['of']>): Reader {
  const readers = [readerOf(left), readerOf(right)] as const;
  return (item) => {
    const [one, other] = [readers[0](item), readers[1](item)];
    if (typeof one !== 'number') return one;
    if (typeof other !== 'number') return other;
    // 0.3 - 0.1 is 0.2 to whoever asks.
    const value = Number(ARITHMETIC[sign](one, other).toPrecision(12));
    return Number.isFinite(value) ? value : undefined;
  };
}

export function readerOf(field: Field): Reader {
  if (field.of) return computer(field.of);
  const rawOf = rawReader(field);
  const { type, part, unit, mark = '.', order = 'month/day/year' } = field;
  return (item) => {
    const raw = rawOf(item);
    if (raw === undefined) return undefined;
    if (type === 'time' || part) {
      const moment = momentIn(String(raw), order);
      if (!moment) return field.from === 'cell' ? new Unreadable(String(raw)) : undefined;
      return part ? TIME_PARTS[part](moment) : moment;
    }
    if (type === 'text') return String(raw);
    if (typeof raw === 'number') return raw;
    const read = quantityOf(raw, mark);
    const value = read?.unit ? unit && converted(read.value, read.unit, unit) : read?.value;
    return typeof value === 'number' ? value : new Unreadable(raw);
  };
}
