import { sum } from '../../../../contract/sum.ts';
import type { Item } from '../../../workspace/reading/items.ts';
import { termsOf } from '../../../workspace/search/terms.ts';
import { unitOf } from './numbers.ts';
import { commonestFirst } from './profile.ts';
import { isName, type Wording } from './question.ts';
import { subjectOf } from './subject.ts';
import { monthOf } from './times.ts';

const MOST_RELATED = 3;
const MOST_MESSAGES = 14;
const LINE_CHARACTERS = 400;
const LONGEST_WORD = 28;
const SHOWN_CHARACTERS = { related: 90, other: 45 };
/** What a term is still worth once a message with it is shown. */
const REPEATED = 0.5;

/** A line with `%` for what varies, as LIKE writes it. The names that the question gives stay. */
function patternOf(text: string, names: string[]): string {
  const masked = text
    .slice(0, LINE_CHARACTERS)
    .split('\n', 1)[0]!
    .replace(/^\W*(?:\p{L}{3} +){1,2}(?=\d)/u, '')
    .replace(/[^\s=[\]()"',|]+/g, (word, at: number, line: string) => {
      const isDate = word.length === 3 && monthOf(word) && /^ +\d/.test(line.slice(at + 3, at + 6));
      if (!/\d/.test(word) && word.length <= LONGEST_WORD && !isDate) return word;
      const name = names.find((each) => word.includes(each));
      return name === word ? word : name ? `%${name}%` : '%';
    });
  return (
    masked
      // A small model cannot escape a quote.
      .replace(/[[(]%[\])]|["'`\\]/g, '%')
      .replace(/%(?:[^\p{L}\p{N}%]*%)+/gu, '%')
      .replace(/^[^\p{L}\p{N}]*%[\s\]),|:-]*/u, '')
      .replace(/\s+/g, ' ')
      .trim()
  );
}

/** The stretch of a pattern that has the most of the question, and else the most plain words. */
function excerptOf(pattern: string, characters: number, worth: (text: string) => number): string {
  const words = pattern.split(' ');
  const stretches = words.map((_, first) => {
    let size = 0;
    const own = words.slice(first).filter((word, at) => (size += word.length + 1) <= characters || at === 0);
    const prose = own.filter((word) => /^\p{L}\p{Ll}*[,.]?$/u.test(word)).length;
    return { text: own.join(' ').slice(0, characters), score: 100 * worth(own.join(' ')) + prose };
  });
  return stretches.reduce((best, next) => (next.score > best.score ? next : best)).text;
}

const isLike = (one: string[], other: string[]): boolean =>
  one.filter((term) => other.includes(term)).length > 0.7 * Math.max(one.length, other.length);

/** What the lines say, as patterns: first those that have the question's words, and in doubt the commonest. */
export function messagesIn(sample: Item[], { words }: Wording): string[] {
  const names = words.filter((word) => isName(word) && !/^[\d.,:]{1,6}$/.test(word));
  const lines = sample.filter(({ cells }) => !cells);
  const messages = commonestFirst(lines.map(({ text }) => patternOf(text, names)))
    .filter(([pattern]) => /\p{L}{3}/u.test(pattern))
    .map(([pattern, count]) => ({ pattern, count, terms: [...new Set(termsOf(pattern))] }));
  const weights = new Map(
    [...subjectOf(words.join(' ')), ...termsOf(words.filter(unitOf).join(' '))].map((term) => {
      const holders = messages.filter(({ terms }) => terms.includes(term)).length;
      return [term, 1 + Math.log(messages.length / (holders || 1)) / 4];
    }),
  );
  const worthBy = (own: Map<string, number>, terms: string[]): number => sum(terms.map((term) => own.get(term) ?? 0));

  const chosen: typeof messages = [];
  const isNew = ({ terms }: (typeof messages)[number]): boolean =>
    chosen.every((other) => !isLike(terms, other.terms) || worthBy(weights, terms) > worthBy(weights, other.terms));
  const left = new Map(weights);
  const related = messages.filter(({ terms }) => worthBy(weights, terms) > 0);
  const best = Math.max(0, ...related.map(({ terms }) => worthBy(weights, terms)));
  while (chosen.length < MOST_RELATED) {
    const scoreOf = ({ terms, count }: (typeof messages)[number]): number =>
      worthBy(left, terms) + Math.log(count) / 10;
    const [next] = related
      .filter((each) => worthBy(weights, each.terms) > best / 3 && isNew(each))
      .sort((a, b) => scoreOf(b) - scoreOf(a));
    if (!next) break;
    chosen.push(next);
    for (const term of next.terms) if (left.has(term)) left.set(term, left.get(term)! * REPEATED);
  }
  const relatedCount = chosen.length;
  // With one word in common, the question may be put in other words than the message that it means.
  const isSure = chosen.some(({ terms }) => terms.filter((term) => weights.has(term)).length > 1);
  for (const message of isSure ? [] : messages)
    if (chosen.length < MOST_MESSAGES && isNew(message)) chosen.push(message);
  const worth = (text: string): number => worthBy(weights, [...new Set(termsOf(text))]);
  const shown = chosen.map(({ pattern }, at) =>
    excerptOf(pattern, SHOWN_CHARACTERS[at < relatedCount ? 'related' : 'other'], worth),
  );
  return [...new Set(shown)];
}
