import { termsOf } from '../../../workspace/search/terms.ts';
import { fieldOf, groupingOf, hasLines, plain, required } from './columns.ts';
import { TEXT, type Field } from './fields.ts';
import { askedPieces } from './grounding.ts';
import { isInUnitOf, type Profile } from './profile.ts';
import { asOnePhrase, testerOf, type Bound, type Condition, type Phrase, type Query, type Test } from './query.ts';
import { NothingFits, type Setting } from './setting.ts';
import type { Choice, Clause, Comparison } from './sql/choice.ts';
import { stems } from './subject.ts';
import { WEEKDAYS } from './times.ts';
import { momentFor, numberFor, phraseOf, withInstants, withNamedEnds } from './values.ts';

const FLAGS = [/^(1|true|yes|y|t)$/i, /^(0|false|no|n|f)$/i];

/** As in "sent N bytes". */
const PLACEHOLDER = /(?<=^|\s)(?:[NX]|<\w+>|\.{3}|…)(?=\s|$)/;

const profileOf = (field: Field, { survey }: Pick<Setting, 'survey'>): Profile | undefined =>
  survey.fields.find((each) => each.field === field);

/** The data's way to write a value: `yes` for 1, and `WARN` for "warning". */
function asWritten(text: string, known: Profile | undefined): string | undefined {
  const values = [...(known?.named ?? []), ...(known?.values ?? [])];
  const flag = known && known.distinct <= 2 && FLAGS.find((each) => each.test(text));
  const isLevel = known?.field.name === 'level';
  return (
    values.find((each) => each.toLowerCase() === text.toLowerCase()) ??
    values.find((each) => plain(each) === plain(text) || stems(each) === stems(text) || (flag && flag.test(each))) ??
    values.find((each) => isLevel && text.toLowerCase().startsWith(each.toLowerCase()))
  );
}

/** In a line, a value can be looked for without knowing what to call it. */
export const isLoose = ({ op, values }: Comparison, { survey }: Setting): boolean =>
  hasLines(survey) && (op === '=' || op === 'like') && values.every((value) => Number.isNaN(Number(value)));

/** Each piece between the wildcards is a condition, and all must hold. */
function likeConditions(field: Field, pattern: string, not: boolean, setting: Setting): Condition[] {
  const all = pattern
    .split('%')
    .flatMap((piece) =>
      field.from !== 'text' || setting.survey.present.includes(piece) ? piece : piece.split(PLACEHOLDER),
    )
    .flatMap((piece) => piece.trim() || []);
  const pieces = field.from === 'text' ? askedPieces(all, setting) : all;
  // The model's `message` starts somewhere in the line.
  const at: Phrase['at'] =
    field.from === 'text' ? undefined : !pattern.startsWith('%') ? 'start' : !pattern.endsWith('%') ? 'end' : undefined;
  const conditions = pieces.map((text): Condition => {
    const phrase: Phrase = { ...phraseOf(text, setting), ...(at && pieces.length === 1 && { at }) };
    return {
      kind: 'contains',
      field: { ...field, ...(field.type === 'number' && { type: 'text' }) },
      not,
      phrases: [phrase],
    };
  });
  return asOnePhrase(conditions);
}

function textConditions(field: Field, { op, values, not }: Comparison, setting: Setting): Condition[] {
  const known = profileOf(field, setting);
  const texts = values.map(String);
  if (op !== '=' && op !== 'like') throw new NothingFits(`\`${field.name}\` does not hold numbers`);
  const inText = (where: Field): Condition[] =>
    op === 'like' && (where === field || texts[0]!.includes('%'))
      ? likeConditions(where, texts[0]!, not, setting)
      : [{ kind: 'contains', field: where, not, phrases: texts.map((text) => phraseOf(text, setting)) }];
  if (field.from === 'text') return inText(field);
  if (field.part === 'weekday')
    return [{ kind: 'is', field, not, values: texts.map((text) => WEEKDAYS[Number(text)] ?? text) }];
  const isPattern = op === 'like' && texts[0]!.includes('%');
  const written = texts.map((text) => asWritten(isPattern ? text.replaceAll('%', '') : text, known));
  // A model copies the list of a field's values.
  if (
    !not &&
    known &&
    known.distinct > 1 &&
    known.share === 1 &&
    new Set(written.filter(Boolean)).size === known.distinct
  )
    return [];
  if (!isPattern && written.some(Boolean))
    return [{ kind: 'is', field, not, values: written.map((each, at) => each ?? texts[at]!) }];
  const [first] = isPattern && !field.isGuess && known ? inText(field) : [];
  if (first && known!.values.some(testerOf(first))) return inText(field);
  // Code only guessed where a line keeps this field, so a value that it never has is looked for in the whole line.
  if (field.from !== 'cell' && field.from !== 'file') return inText(TEXT);
  const isPart = (text: string): boolean =>
    known?.values.some((each) => termsOf(each).includes(termsOf(text)[0]!)) ?? false;
  const hasAll = known !== undefined && known.distinct <= known.values.length;
  return isPattern || (hasAll && texts.some(isPart)) ? inText(field) : [{ kind: 'is', field, not, values: texts }];
}

function rangeOf(op: Comparison['op'], values: Bound['value'][]): Test {
  const [first, last] = [values[0]!, values.at(-1)!];
  if (op === '>' || op === '>=') return { kind: 'within', from: { value: first, isOpen: op === '>' } };
  if (op === '<' || op === '<=') return { kind: 'within', to: { value: first, isOpen: op === '<' } };
  return { kind: 'within', from: { value: first, isOpen: false }, to: { value: last, isOpen: false } };
}

/** `day` is compared with 5 as the day of the month, and with "2024-03-05" as the time that it is a part of. */
function comparedPart(field: Field, [value]: Comparison['values'], { survey }: Setting): Field {
  if (!field.part || field.part === 'weekday' || value === undefined) return field;
  if (!/^\d+$/.test(String(value)))
    return survey.fields.find((each) => each.field.type === 'time' && each.field.key === field.key)!.field;
  const part = field.part === 'day' ? 'day of the month' : field.part === 'minute' ? 'minute of the hour' : field.part;
  return { ...field, name: part, part, type: 'number' };
}

/** In a line, "60 s" is compared with the figure that is in seconds, whatever the model calls it. */
function inAskedUnit(field: Field, [value]: Comparison['values'], { wording, survey }: Setting): Field {
  const figure = wording.figures.find(({ readings }) => readings.some((each) => each.value === value));
  if (!figure || field.from !== 'pattern' || field.unit) return field;
  return (
    survey.fields.find(
      (each) => isInUnitOf(each.field, figure) && each.share >= (profileOf(field, { survey })?.share ?? 0),
    )?.field ?? field
  );
}

/** All of them must hold. */
function conditionsOf(comparison: Comparison, setting: Setting): Condition[] {
  const { column, op, values, not } = comparison;
  const found = fieldOf(column, setting) ?? (isLoose(comparison, setting) ? TEXT : required(column, setting));
  const field = comparedPart(inAskedUnit(found, values, setting), values, setting);
  if (op === 'null') return [{ kind: 'empty', field, not }];
  if (field.type === 'time') {
    const isPeriod = op === '=' || op === 'like';
    const moments = values.map((each) => momentFor(String(each).replaceAll('%', ' '), field, isPeriod, setting));
    const ranges = (isPeriod ? moments.map((each) => [each]) : [moments]).map((ends): Condition => ({
      ...rangeOf(op, ends),
      field,
      not,
    }));
    return not ? ranges : [either(ranges)];
  }
  if (field.type === 'text' || op === 'like') return textConditions(field, comparison, setting);
  if (isLoose(comparison, setting) && !values.every((each) => /^[\d.]/.test(String(each))))
    return textConditions(TEXT, comparison, setting);
  const numbers = values.map((each) =>
    numberFor(typeof each === 'number' ? each : (asWritten(each, profileOf(field, setting)) ?? each), field, setting),
  );
  return [op === '=' ? { kind: 'is', field, not, values: numbers } : { ...rangeOf(op, numbers), field, not }];
}

const isSameTest = (one: Condition, other: Condition): boolean =>
  one.field.name === other.field.name && one.kind === other.kind && !one.not === !other.not && !one.or && !other.or;

/** Several values of one field are one condition. */
function either(conditions: Condition[]): Condition {
  const kept: Condition[] = [];
  for (const next of conditions.flatMap(({ or = [], ...own }) => [own, ...or])) {
    const same = next.not ? undefined : kept.find((each) => isSameTest(each, next));
    if (same?.kind === 'is' && next.kind === 'is') same.values = [...new Set([...same.values, ...next.values])];
    else if (same?.kind === 'contains' && next.kind === 'contains')
      same.phrases = [...new Map([...same.phrases, ...next.phrases].map((each) => [each.text, each])).values()];
    else if (!kept.some((each) => JSON.stringify(each) === JSON.stringify(next))) kept.push({ ...next });
  }
  return kept.length > 1 ? { ...kept[0]!, or: kept.slice(1) } : kept[0]!;
}

/** Two ends make a range, and two values of one field mean either. */
function merged(conditions: Condition[]): Condition[] {
  const kept: Condition[] = [];
  for (const next of conditions) {
    const same = kept.find((each) => isSameTest(each, next));
    if (same?.kind === 'is' && next.kind === 'is') same.values = [...new Set([...same.values, ...next.values])];
    else if (
      same?.kind === 'within' &&
      next.kind === 'within' &&
      !next.not &&
      !(same.from && next.from) &&
      !(same.to && next.to)
    )
      Object.assign(same, { from: same.from ?? next.from, to: same.to ?? next.to });
    else if (!kept.some((each) => JSON.stringify(each) === JSON.stringify(next))) kept.push(next);
  }
  return kept;
}

export function filterOf(clauses: Clause[], setting: Setting): Condition[] {
  const conditions = clauses.flatMap((clause) =>
    clause
      .map((comparison) => conditionsOf(comparison, setting))
      .reduce((all, next) => all.flatMap((one) => next.map((other) => either([one, other])))),
  );
  return merged(conditions).map((each) => withInstants(withNamedEnds(each, setting)));
}

/** Without the clauses on a column that is yet to be found. */
export const knownFilterOf = (clauses: Clause[], setting: Setting): Condition[] =>
  filterOf(
    clauses.filter((clause) => clause.every((each) => fieldOf(each.column, setting) ?? isLoose(each, setting))),
    setting,
  );

/** What the model chose, in terms of what the survey found. */
export function queryOf(choice: Choice, setting: Setting): Query {
  const { measure, having, isAscending } = choice;
  // A line is shown whole, whatever the model would call its parts.
  if (!hasLines(setting.survey)) for (const column of choice.shown) required({ name: column.name }, setting);
  const field = measure && (measure.kind === 'distinct' ? groupingOf : required)(measure.column, setting);
  const isEnd = measure?.kind === 'max' || measure?.kind === 'min';
  if (field && measure.kind !== 'distinct' && field.type !== 'number' && !(field.type === 'time' && isEnd))
    throw new NothingFits(`\`${field.name}\` does not hold numbers`);
  const groupBy = choice.groupBy && groupingOf(choice.groupBy, setting);
  return {
    where: filterOf(choice.where, setting),
    measure: field && { kind: measure.kind, field },
    groupBy: groupBy?.name === field?.name ? undefined : groupBy,
    having: having && rangeOf(having.op, having.values.map(Number)),
    isAscending,
  };
}
