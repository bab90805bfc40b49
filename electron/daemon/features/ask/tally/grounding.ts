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
 * Beside a phrase, a model adds conditions on the sample values that it was shown. Levels and status codes are left, since
 * "failed" may well mean 500.
 */
export function withoutEchoes(query: Query, { wording }: Setting): Query {
  const asked = wording.words.join(' ');
  const isEcho = (condition: Condition): boolean =>
    /^(start|pattern)$/.test(condition.field.from) &&
    (!/^(level|status|method|match)$/.test(condition.field.name) || /^info$/i.test(valuesOf(condition).join())) &&
    !condition.field.part &&
    condition.kind === 'is' &&
    !valuesOf(condition).some((value) => sharesWord(value, asked) || wording.phrases.includes(value));
  const where = query.where.filter((each) => !isEcho(each));
  return where.some(({ kind }) => kind === 'contains') ? { ...query, where } : query;
}

/** The one category of a column that the question names, where the query makes no use of that column or of the word. */
function forgottenCategories({ where, measure, groupBy }: Query, { survey }: Setting): Condition[] {
  const tests = everyCondition(where);
  const used = [...tests.map(({ field }) => field), measure?.field, groupBy].map((field) => field?.name ?? '');
  const said = [...used, ...tests.flatMap(valuesOf)].join(' ');
  const named = survey.fields.filter(
    ({ field, named }) =>
      field.from === 'cell' && named.some((value) => subjectOf(value).length > 0 && !sharesWord(value, said)),
  );
  return named
    .filter(
      ({ field, distinct, values, named: own }) =>
        distinct === values.length &&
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
        (setting.wording.quoted.includes(text) || (isName(text) && /\p{L}|\..*\./u.test(text))) &&
        unused.includes(code(text)),
    )
    .map((text): Condition => ({ kind: 'contains', field: TEXT, phrases: [phraseOf(text, setting)] }));
  return { ...query, where: [...query.where, ...added] };
}
