import { termsOf } from '../../../workspace/search/terms.ts';
import { timeParts, type Choice } from './choice.ts';
import { withoutEchoes } from './echoes.ts';
import { FILE, TEXT, type Field } from './fields.ts';
import { MEASURES, type Bound, type Condition, type Query } from './query.ts';
import { NothingFits, type Setting } from './setting.ts';
import { monthOf, partNamed, type Moment } from './times.ts';
import { momentFor, numberFor, phraseOf, stems } from './values.ts';

const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

function fieldNamed(name: string, { survey }: Setting): Field | undefined {
  const fields = [...survey.fields.map(({ field }) => field), ...timeParts(survey), TEXT, FILE];
  // `price` is `price_usd`.
  const longer = fields.filter((field) => field.name.toLowerCase().split(/[\s_(]/, 1)[0] === name.toLowerCase());
  return (
    fields.find((field) => field.name === name) ??
    fields.find((field) => plain(field.name) === plain(name) || stems(field.name) === stems(name)) ??
    (longer.length === 1 ? longer[0] : undefined)
  );
}

function required(name: string, setting: Setting): Field {
  const field = fieldNamed(name, setting);
  if (!field) throw new NothingFits(`the records have no field \`${name}\``);
  return field;
}

/** `day` is compared with 5 as the day of the month, and with "2024-03-05" as the time that it is a part of. */
function comparedPart(field: Field, value: unknown, { survey }: Setting): Field {
  if (!field.part || field.part === 'weekday') return field;
  if (typeof value === 'string' && !/^\d+$/.test(value))
    return survey.fields.find((each) => each.field.type === 'time' && each.field.key === field.key)!.field;
  const part = field.part === 'day' ? 'day of the month' : field.part === 'minute' ? 'minute of the hour' : field.part;
  return { ...field, name: part, part, type: 'number' };
}

function conditionOf({ field: name, op, value }: Choice['where'][number], setting: Setting): Condition {
  const values = [value].flat().filter((each) => each !== null && each !== '');
  const not = /^(!|not|<>)/.test(op);
  const texts = values.map(String);
  // In a line, a value can be looked for without knowing what to call it.
  const isLoose = typeof values[0] === 'string' && setting.survey.phrases.length > 0 && !/^[<>]/.test(op);
  const owner = setting.survey.fields.find(({ named }) => named.includes(texts[0]!))?.field;
  const named = fieldNamed(name, setting) ?? owner ?? (isLoose ? TEXT : required(name, setting));
  const field = named.from === 'message' ? TEXT : comparedPart(named, values[0], setting);
  if (op === 'means') return { kind: 'means', field, meaning: texts.join(' or '), values: [] };
  if (values.length === 0) return { kind: 'empty', field, not: not || op.startsWith('>') };
  if (field.type === 'text') {
    const known = setting.survey.fields.find((each) => each.field === field);
    const isValue = (text: string): boolean =>
      [...(known?.values ?? []), ...(known?.named ?? [])].some((each) => plain(each) === plain(text));
    const isPart = (text: string): boolean =>
      known?.values.some((each) => termsOf(each).includes(termsOf(text)[0]!)) ?? false;
    const isCategory = known && !known.isProse && known.distinct <= known.values.length;
    const isWhole =
      field.from !== 'text' &&
      (op.includes('contains') ? texts.every(isValue) && isCategory : texts.every(isValue) || !texts.some(isPart));
    if (isWhole)
      return {
        kind: 'is',
        field,
        not,
        values: texts.map(
          (text) =>
            known?.named.find((each) => termsOf(each).join() === termsOf(text).join() && !isValue(text)) ?? text,
        ),
      };
    return {
      kind: 'contains',
      field,
      not,
      phrases: texts.map((text) => phraseOf(text, setting)),
    };
  }
  const read = values.map((each) =>
    field.type === 'time' ? momentFor(each, field, !/^[<>]/.test(op), setting) : numberFor(each, field, setting),
  );
  const bound: Bound = { value: read[0]!, isOpen: !op.includes('=') };
  if (/^>=?$/.test(op)) return { kind: 'within', field, from: bound };
  if (/^<=?$/.test(op)) return { kind: 'within', field, to: bound };
  if (field.type === 'number' && op !== 'between') return { kind: 'is', field, not, values: read as number[] };
  return { kind: 'within', field, not, from: { ...bound, isOpen: false }, to: { value: read.at(-1)!, isOpen: false } };
}

/** A date in a query for a question that has no figure and no month comes from an example that the model saw. */
function isCopied(condition: Condition, { question, wording }: Setting): boolean {
  if (condition.kind !== 'within' || /\p{N}|月/u.test(question) || wording.words.some(monthOf)) return false;
  return [condition.from, condition.to].some((end) => Array.isArray(end?.value) && end.value[2] !== undefined);
}

/** Two ends make a range, and two values of one field mean either. */
function merged(conditions: Condition[]): Condition[] {
  const kept: Condition[] = [];
  for (const next of conditions) {
    const same = kept.find(
      (each) => each.field.name === next.field.name && each.kind === next.kind && each.not === next.not,
    );
    if (same?.kind === 'is' && next.kind === 'is') same.values = [...new Set([...same.values, ...next.values])];
    else if (same?.kind === 'within' && next.kind === 'within' && !(same.from && next.from) && !(same.to && next.to))
      Object.assign(same, { from: same.from ?? next.from, to: same.to ?? next.to });
    else if (!kept.some((each) => JSON.stringify(each) === JSON.stringify(next))) kept.push(next);
  }
  return kept;
}

/** A range of dates includes the ends that the question names, as in "from March 10 to March 12". */
function withNamedEnds(condition: Condition, { question, wording }: Setting): Condition {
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
function withInstants(condition: Condition): Condition {
  if (condition.kind !== 'within' || condition.from?.value === condition.to?.value) return condition;
  const isMinute = (bound?: Bound): bound is Bound =>
    Array.isArray(bound?.value) && bound.value[4] !== undefined && bound.value[5] === undefined;
  const { from, to } = condition;
  return {
    ...condition,
    from: isMinute(from) ? { ...from, isOpen: false } : from,
    to: isMinute(to) ? { ...to, isOpen: (to.value as Moment)[4] !== 59 } : to,
  };
}

/** Asked for the busiest hour, a model often names the whole time. */
function inAskedSteps(field: Field, setting: Setting): Field {
  if (field.type !== 'time') return field;
  const offered = timeParts(setting.survey).map(({ part }) => part);
  const part = setting.wording.words.map(partNamed).find((each) => each && offered.includes(each));
  return part ? { ...field, name: part, part, type: 'text' } : field;
}

/** What the model chose, in terms of what the survey found. */
export function queryOf(choice: Choice, setting: Setting): Query {
  const { select, where, group_by: group } = withoutEchoes(choice, setting);
  if (select === 'none') throw new NothingFits('the model found no field or phrase that fits the question');
  const [, outer, name] = /^(\w+)\((.+)\)$/s.exec(select.trim()) ?? [];
  const kind = outer === 'unique' ? 'distinct' : MEASURES.find((each) => each === outer?.toLowerCase());
  const of = kind && required(name!, setting);
  const measure = kind && of && { kind, field: kind === 'distinct' ? inAskedSteps(of, setting) : of };
  if (
    measure &&
    kind !== 'distinct' &&
    measure.field.type !== 'number' &&
    !(measure.field.type === 'time' && /^m(ax|in)/.test(kind))
  )
    throw new NothingFits(`\`${measure.field.name}\` does not hold numbers`);
  const asked = group && !/^(none|null)$/.test(group) ? inAskedSteps(required(group, setting), setting) : undefined;
  // March of one year is not March of the next.
  const groupBy = (asked?.part === 'month' && fieldNamed('year and month', setting)) || asked;
  const conditions = merged(
    where.map((each) => conditionOf(each, setting)).filter((each) => !isCopied(each, setting)),
  ).map((each) => withInstants(withNamedEnds(each, setting)));
  const isOneGroup = conditions.some(
    (each) => each.field.name === groupBy?.name && each.kind === 'is' && !each.not && each.values.length === 1,
  );
  return {
    where: conditions,
    measure,
    groupBy: isOneGroup || groupBy?.name === measure?.field.name ? undefined : groupBy,
  };
}
