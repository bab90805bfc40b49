import { termsOf } from '../../../workspace/search/terms.ts';
import { leftOut } from './checks.ts';
import { hasLines } from './columns.ts';
import { code } from './describe.ts';
import { TEXT } from './fields.ts';
import { everyCondition, type Condition, type Query } from './query.ts';
import { isName } from './question.ts';
import type { Setting } from './setting.ts';
import { namesRecords, subjectOf } from './subject.ts';
import { sharesWord, valuesOf } from './traces.ts';
import { phraseOf } from './values.ts';

/** A column with no more values than this is one of categories, which words can name. */
const FEW_VALUES = 40;

/**
 * The pieces of a LIKE pattern that the question accounts for. A model copies a whole message, and so counts only one of
 * the kinds that were meant. Where the question shares hardly a word with it, the pattern is the model's translation, and stays.
 */
export function askedPieces(pieces: string[], { wording }: Setting): string[] {
  const asked = wording.words.join(' ');
  const isQuoted = (text: string): boolean => wording.quoted.some((each) => each.includes(text));
  const isAsked = (word: string): boolean => {
    const parts = word.match(/\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|[\p{Lo}\p{N}]+/gu) ?? [];
    const isSaid = (part: string): boolean => termsOf(asked).includes(termsOf(part)[0]!) || sharesWord(part, asked);
    if (wording.asked.includes(word)) return !namesRecords(word);
    return subjectOf(word).length > 0 && parts.filter(isSaid).length > parts.length / 2;
  };
  const trimmed = pieces.flatMap((piece) => {
    if (isQuoted(piece)) return piece;
    const words = [...piece.matchAll(/[^\s|:,]+(?::(?=\w)[^\s|,]+)*/g)];
    const [first, last] = [words.find(([word]) => isAsked(word)), words.findLast(([word]) => isAsked(word))];
    if (!first || !last) return [];
    // "not" is no subject, but "not found" is not "found".
    const denial = /\b(not|no|never|cannot) $/i.exec(piece.slice(0, first.index))?.[0] ?? '';
    return denial + piece.slice(first.index, last.index + last[0].length);
  });
  return trimmed.join(' ').split(' ').filter(isAsked).length > 1
    ? trimmed
    : pieces.filter((piece) => isQuoted(piece) || (/[\p{L}\p{N}]/u.test(piece) && !namesRecords(piece)));
}

/**
 * Without the conditions of which the question has neither the field nor the value, where that shows that the model made them
 * up. Levels and status codes are left, since "failed" may well mean 500, and so are ranges, since "adult" means one.
 */
export function withoutUnasked(query: Query, { wording, survey }: Setting): Query {
  const asked = wording.words.join(' ');
  const isAsked = (value: string): boolean => sharesWord(value, asked) || wording.phrases.includes(value);
  const hasPhrase = query.where.some((each) => each.kind === 'contains' && (!each.not || valuesOf(each).some(isAsked)));
  function isMadeUp(condition: Condition): boolean {
    const { kind, field, not } = condition;
    if (field.part || valuesOf(condition).some(isAsked)) return false;
    if (kind === 'contains') return hasPhrase && Boolean(not) && field.from === 'text';
    if (kind !== 'is') return false;
    if (field.from === 'cell') {
      const { distinct = 0 } = survey.fields.find((each) => each.field === field) ?? {};
      // The question may give the figure in words or in another unit, unless the other conditions use up its figures.
      const isSpare =
        wording.figures.length > 0 &&
        wording.figures.every(({ text }) => query.where.some((other) => valuesOf(other).includes(text)));
      return field.type === 'number' && distinct > FEW_VALUES && isSpare && !sharesWord(field.name, asked);
    }
    const isTelling = /^(level|status|method|match)$/.test(field.name) && !/^info$/i.test(valuesOf(condition).join());
    return hasPhrase && /^(start|pattern)$/.test(field.from) && !isTelling;
  }
  return { ...query, where: query.where.filter((each) => !isMadeUp(each)) };
}

/** The one category of a column that the question names, where the query makes no use of that column or of the word. */
function forgottenCategories({ where, measure, groupBy }: Query, { survey, wording }: Setting): Condition[] {
  const tests = everyCondition(where);
  const used = [...tests.map(({ field }) => field), measure?.field, groupBy].map((field) => field?.name ?? '');
  const said = [...used, ...tests.flatMap(valuesOf)].join(' ');
  // Such as AK or USD.
  const isCode = (value: string): boolean => /^\p{Lu}{2,}$/u.test(value) && wording.asked.includes(value);
  const isUnused = (value: string): boolean =>
    isCode(value) ? !said.includes(value) : subjectOf(value).length > 0 && !sharesWord(value, said);
  const named = survey.fields.filter(({ field, named }) => field.from === 'cell' && named.some(isUnused));
  return named
    .filter(
      ({ field, distinct, values, named: own }) =>
        (distinct === values.length || own.every(isCode)) &&
        own.length === 1 &&
        !used.includes(field.name) &&
        !named.some((other) => other.field !== field && other.named.includes(own[0]!)),
    )
    .map(({ field, named: values }) => ({ kind: 'is', field, values }));
}

/** A category, an address or an identifier that the question gives and the records hold is meant, though the model forgot it. */
export function withForgottenNames(query: Query, setting: Setting, known: string[]): Query {
  if (query.where.some(({ not }) => not)) return query;
  if (!hasLines(setting.survey)) return { ...query, where: [...query.where, ...forgottenCategories(query, setting)] };
  const unused = leftOut(query, setting, known);
  const added = setting.survey.present
    .filter(
      (text) =>
        (setting.wording.quoted.includes(text) || (isName(text) && /\p{L}|\..*\.|^0\d{4}/u.test(text))) &&
        unused.includes(code(text)),
    )
    .map((text): Condition => ({ kind: 'contains', field: TEXT, phrases: [phraseOf(text, setting)] }));
  // Several names beside a grouping are its groups.
  return query.groupBy && added.length > 1 ? query : { ...query, where: [...query.where, ...added] };
}
