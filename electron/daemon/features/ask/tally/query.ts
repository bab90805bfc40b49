import { literalPattern } from '../../../../contract/text.ts';
import type { Field, Value } from './fields.ts';
import { compareMoments, formatMoment, type Moment } from './times.ts';

/** Longer values are grouped, and shown to the model, by their start. */
export const KEY_CHARACTERS = 600;

export interface Phrase {
  text: string;
  exactCase?: boolean;
  /** It also counts in the middle of a word. */
  anywhere?: boolean;
  at?: 'start' | 'end';
}

export interface Bound {
  value: number | Moment;
  /** The value itself is outside. */
  isOpen: boolean;
}

export type Test =
  | { kind: 'contains'; phrases: Phrase[] }
  | { kind: 'is'; values: (string | number)[] }
  | { kind: 'within'; from?: Bound; to?: Bound }
  | { kind: 'empty' }
  /** `values` are those that the model judged to have the meaning. */
  | { kind: 'means'; meaning: string; values: string[] };

export type Condition = Test & {
  field: Field;
  not?: boolean;
  /** It also holds where any of these does. */
  or?: Condition[];
};

/** The conditions for the pieces of one phrase. A record has it if it has them all, and lacks it if it lacks any. */
export const asOnePhrase = (pieces: Condition[]): Condition[] =>
  pieces.length > 1 && pieces[0]!.not ? [{ ...pieces[0]!, or: pieces.slice(1) }] : pieces;

/** Each condition, and each that may hold in its place. */
export const everyCondition = (where: Condition[]): Condition[] => where.flatMap((each) => [each, ...(each.or ?? [])]);

export const MEASURES = ['sum', 'avg', 'median', 'max', 'min', 'distinct'] as const;

export interface Query {
  /** All of them must hold. */
  where: Condition[];
  /** Without one, records are counted. */
  measure?: { kind: (typeof MEASURES)[number]; field: Field };
  groupBy?: Field;
  /** Only the groups whose figure passes this. */
  having?: Test;
  /** The group with the smallest figure comes first. */
  isAscending?: boolean;
}

export const keyOf = (value: Value): string =>
  Array.isArray(value) ? formatMoment(value) : String(value).slice(0, KEY_CHARACTERS);

/** "valid" is not in "invalid", nor "10.0.0.1" in "10.0.0.12". "error" is in "errors" and "IOError". */
export function finderOf({ text, exactCase, anywhere, at }: Phrase): (within: string) => number {
  if (at)
    return (within) => Number(within.toLowerCase()[at === 'start' ? 'startsWith' : 'endsWith'](text.toLowerCase()));
  const before = /^\d/.test(text) ? String.raw`(?<!\d|\d\.)` : '';
  const after = /\d$/.test(text) ? String.raw`(?!\.?\d)` : !anywhere && /^[a-z]{1,3}$/i.test(text) ? '(?![a-z])' : '';
  const body = literalPattern(text).replace(/ +/g, anywhere ? '$&' : '[ \\t]+');
  const pattern = new RegExp(before + body + after, exactCase ? 'g' : 'gi');
  const needsStart = !anywhere && /^[a-zà-ÿ]/i.test(text);
  return (within) => {
    let count = 0;
    for (let found; (found = pattern.exec(within));) {
      const around = needsStart && found.index > 0 ? within.slice(found.index - 1, found.index + 2) : '';
      if (!/^\p{L}/u.test(around) || /^(\p{Ll}\p{Lu}|.\p{Lu}\p{Ll}|\p{Lo})/u.test(around)) count++;
    }
    return count;
  };
}

/** A range of times of day that goes on past midnight. */
export const wraps = ({ from, to }: { from?: Bound; to?: Bound }): boolean =>
  Array.isArray(from?.value) &&
  Array.isArray(to?.value) &&
  from.value[0] === undefined &&
  (compareMoments(from.value, to.value) ?? 0) > 0;

/** Whether a value passes, before any `not`. Undefined if the value cannot tell. */
export function testerOf(test: Test): (value: Value) => boolean | undefined {
  if (test.kind === 'empty') return () => false;
  if (test.kind === 'contains') {
    const finders = test.phrases.map(finderOf);
    return (value) => finders.some((find) => find(String(value)) > 0);
  }
  if (test.kind !== 'within') {
    const fold = (key: string): string => (test.kind === 'is' ? key.toLowerCase() : key);
    const values = new Set(test.values.map((value) => fold(keyOf(value))));
    return (value) => values.has(fold(keyOf(value)));
  }
  const passes = (value: Value, bound: Bound | undefined, side: 1 | -1): boolean | undefined => {
    if (!bound) return true;
    const lead = Array.isArray(bound.value)
      ? compareMoments(value as Moment, bound.value)
      : Number(value) - bound.value;
    return lead === undefined ? undefined : lead === 0 ? !bound.isOpen : lead * side > 0;
  };
  const isEither = wraps(test);
  return (value) => {
    const [isAbove, isBelow] = [passes(value, test.from, 1), passes(value, test.to, -1)];
    if (isAbove === undefined || isBelow === undefined) return undefined;
    return isEither ? isAbove || isBelow : isAbove && isBelow;
  };
}
