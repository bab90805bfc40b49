import { clip, formatCount } from '../../../../contract/text.ts';
import type { Counted } from './count-job.ts';
import type { Field, Value } from './fields.ts';
import { formatFigure } from './numbers.ts';
import { wraps, type Bound, type Condition, type Phrase } from './query.ts';
import { formatMoment } from './times.ts';

export const code = (text: string): string => `\`${clip(text.replace(/\s*\n\s*/g, ' '), 120)}\``;

export const nounFor = (count: number, noun: Counted['noun']): string =>
  count === 1 ? noun : noun === 'entry' ? 'entries' : `${noun}s`;

export const counted = (count: number, noun: Counted['noun']): string =>
  `${formatCount(count)} ${nounFor(count, noun)}`;

/** An average, without the digits that say nothing. */
export const rounded = (figure: number): number =>
  Number(Math.abs(figure) < 1 ? figure.toPrecision(4) : figure.toFixed(4));

export function valueText(value: Value, { unit }: Pick<Field, 'unit'> = {}): string {
  if (Array.isArray(value)) return formatMoment(value);
  if (typeof value === 'string') return code(value);
  return `${formatFigure(value)}${unit ? ` ${unit === 'b' ? 'bytes' : unit}` : ''}`;
}

function phraseText({ text, exactCase, anywhere, at }: Phrase): string {
  if (at) return `${code(text)} at the ${at}`;
  if (!/\p{LC}/u.test(text)) return code(text);
  const manner = [!exactCase && 'any case', !anywhere && 'from the start of a word'].filter(Boolean).join(', ');
  return `${code(text)}${manner && ` (${manner})`}`;
}

/** What is true of the records that pass, as in "lines that …". */
export function conditionText({ or, ...condition }: Condition): string {
  if (or) return `(${[condition, ...or].map(conditionText).join(' or ')})`;
  const { field, not } = condition;
  const name = code(field.name);
  const shown = (value: Value): string =>
    field.part && typeof value === 'number' ? String(value) : valueText(value, field);
  if (condition.kind === 'empty') return `have ${not ? 'a value for' : 'no'} ${name}`;
  if (condition.kind === 'means') return `were judged by the model to fit ${code(condition.meaning)}`;
  if (condition.kind === 'is')
    return `have ${name} ${not ? 'other than' : '='} ${condition.values.map(shown).join(' or ')}`;
  if (condition.kind === 'contains') {
    const phrases = condition.phrases.map(phraseText).join(' or ');
    return `${not ? 'do not ' : ''}contain ${phrases}${field.from === 'text' ? '' : ` in ${name}`}`;
  }
  const { from, to } = condition;
  if (from && to && String(from.value) === String(to.value) && !from.isOpen && !to.isOpen)
    return `have ${name} ${not ? 'outside' : 'in'} ${shown(from.value)}`;
  const end = (sign: string, bound?: Bound): string[] =>
    bound ? [`${sign}${bound.isOpen ? '' : '='} ${shown(bound.value)}`] : [];

  return `${not ? 'do not ' : ''}have ${name} ${[...end('>', from), ...end('<', to)].join(wraps(condition) ? ' or ' : ' and ')}`;
}

export const filterText = (where: Condition[], match?: string): string =>
  [...(match === undefined ? [] : [`match /${clip(match, 200)}/`]), ...where.map(conditionText)].join(' and ');
