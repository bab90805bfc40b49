import { termsOf } from '../../../workspace/search/terms.ts';
import { FILE, MESSAGE, TEXT, type Field, type Sign } from './fields.ts';
import { NothingFits, type Setting } from './setting.ts';
import type { Column } from './sql/choice.ts';
import type { Survey } from './survey-job.ts';
import { momentIn, partNamed, TIME_PARTS } from './times.ts';

export const plain = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, '');

const wordsOf = (name: string): string => termsOf(name.replaceAll('_', ' ')).sort().join();

export const hasLines = ({ fields }: Survey): boolean => fields.some(({ field }) => field.from === 'text');

/** The time that a bare `hour` or `date` is taken from. */
function mainTime({ fields }: Survey): Field | undefined {
  const times = fields.filter(({ field }) => field.type === 'time');
  return (times.find(({ isAsked }) => isAsked) ?? times[0])?.field;
}

/** Undefined where the times do not say it, as dates do not say the hour. */
function partOf(time: Field, part: NonNullable<Field['part']>, { fields }: Survey): Field | undefined {
  const example = fields.find(({ field }) => field === time)?.values[0];
  const value = TIME_PARTS[part](momentIn(example ?? '', time.order!) ?? []);
  return value === undefined
    ? undefined
    : { ...time, name: part, part, type: typeof value === 'number' ? 'number' : 'text' };
}

function fieldNamed(name: string, { survey, columns }: Setting): Field | undefined {
  const fields = survey.fields.map(({ field }) => field).filter(({ from }) => from !== 'message');
  const same =
    columns?.get(name)?.field ??
    [...fields, TEXT, FILE].find((field) => plain(field.name) === plain(name) || wordsOf(field.name) === wordsOf(name));
  if (same) return same;
  const time = mainTime(survey);
  if (time && /^(time|timestamp|datetime)$/.test(name)) return time;
  const part = name === 'date' ? 'day' : Object.keys(TIME_PARTS).find((each) => each === name);
  if (time && part) return partOf(time, part as keyof typeof TIME_PARTS, survey);
  // `price` is `price_usd`. In a log, whose fields have no names of their own, `client_ip` is also `ip`.
  const words = name.split('_');
  const [near, rival] = fields.filter(
    (field) =>
      field.name.toLowerCase().split(/[\s_(]/, 1)[0] === name ||
      (field.from === 'pattern' && !field.isGuess && words.includes(field.name.toLowerCase())) ||
      (field.isGuess && field.type === 'number' && field.name.split(' ').includes(name)),
  );
  return rival ? undefined : near;
}

/** Undefined if the records have nothing of that name. */
export function fieldOf({ name, part, isPiece, by }: Column, setting: Setting): Field | undefined {
  if (by) return computed(required({ name }, setting), by.sign, required(by.column, setting));
  const field = (isPiece ? setting.columns?.get(pieceName(name))?.field : undefined) ?? fieldNamed(name, setting);
  if (field?.type === 'time') return part ? partOf(field, part, setting.survey) : field;
  return isPiece && !setting.columns?.has(pieceName(name)) ? undefined : field;
}

function computed(left: Field, sign: Sign, right: Field): Field {
  const other = [left, right].find(({ type }) => type !== 'number');
  if (other) throw new NothingFits(`\`${other.name}\` does not hold numbers`);
  const isSum = sign === '+' || sign === '-';
  if (isSum && left.unit !== right.unit)
    throw new NothingFits(`\`${left.name}\` and \`${right.name}\` differ in their units`);
  const name = `${left.name} ${sign} ${right.name}`;
  return { name, from: left.from, type: 'number', unit: isSum ? left.unit : undefined, of: [left, sign, right] };
}

export const pieceName = (name: string): string => `piece of ${name}`;

export function required(column: Column, setting: Setting): Field {
  const field = fieldOf(column, setting);
  if (field) return field;
  const { name, part, isPiece } = column;
  throw new NothingFits(
    isPiece ? `the model's query needs a piece of \`${name}\`` : `the records have no field \`${part ?? name}\``,
  );
}

/** What groups are made of, and what is counted once. A model often names the whole time when the hour is asked for. */
export function groupingOf(column: Column, setting: Setting): Field {
  const { survey, wording } = setting;
  const field = required(column, setting);
  if (field.from === 'text' && survey.kind === 'log') return MESSAGE;
  const time = field.part ? survey.fields.find((each) => each.field.key === field.key)?.field : field;
  if (time?.type !== 'time') return field;
  const asked = wording.words.map(partNamed).filter((part) => part && partOf(time, part, survey));
  const isAsked = asked.includes(field.part === 'year and month' ? 'month' : field.part);
  const part = isAsked ? field.part : (asked[0] ?? field.part);
  // March of one year is not March of the next.
  const whole = part === 'month' ? partOf(time, 'year and month', survey) : undefined;
  return whole ?? (part && partOf(time, part, survey)) ?? field;
}
