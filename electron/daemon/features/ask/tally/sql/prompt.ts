import { posix } from 'node:path';
import * as z from 'zod';
import { clip } from '../../../../../contract/text.ts';
import type { Prompt } from '../../../../inference/job-model.ts';
import { taught } from '../../../../inference/lesson.ts';
import { shapedAs } from '../../../../inference/replies/own-schema.ts';
import { estimateTokens } from '../../../../workspace/reading/tokens.ts';
import type { Profile } from '../profile.ts';
import type { Survey } from '../survey-job.ts';
import { formatMoment, momentIn } from '../times.ts';
import { isFreeName, SQL_CHARACTERS } from './read.ts';

const FIELD_TOKENS = 260;
const MESSAGE_TOKENS = 100;
/** A field that fewer lines have is shown only if the question touches it. */
const USUAL_SHARE = 0.3;
const SHOWN_VALUES = 7;
const VALUE_CHARACTERS = 40;

// A small model rarely says that the data cannot tell. It does make up a column, which code can see is not there.
const INSTRUCTION = 'Write one SQL query. If the table lacks a column that the question needs, make up its name.';
const EXAMPLES: Record<'rows' | 'lines', [question: string, sql: string][]> = {
  rows: [
    [
      'Table orders:\nshop TEXT\nitems REAL\n\nWelcher Laden hat die meisten Bestellungen?',
      'SELECT shop, COUNT(*) FROM orders GROUP BY shop ORDER BY 2 DESC',
    ],
    ['How many were gifts?', 'SELECT COUNT(*) FROM orders WHERE gift = 1'],
    ['How many items did Bo sell?', "SELECT SUM(items) FROM orders WHERE shop = 'Bo'"],
    ['平均重量是多少?', 'SELECT AVG(weight) FROM orders'],
  ],
  lines: [
    [
      'Table log:\nmessage TEXT, like\n  kernel: disk % is full, retrying\n\nWie oft war eine Platte voll?',
      "SELECT COUNT(*) FROM log WHERE message LIKE '%disk%full%'",
    ],
    ['Which host is the busiest?', 'SELECT host, COUNT(*) FROM log GROUP BY host ORDER BY 2 DESC'],
    [
      'Longest upload on May 2, except by Bo?',
      "SELECT MAX(duration) FROM log WHERE message LIKE '%upload%' AND message NOT LIKE '%Bo%' AND DATE(timestamp) = 'May 2'",
    ],
    ['Which file did Ann send?', "SELECT file FROM log WHERE message LIKE '%Ann%'"],
    ['有多少次退款?', "SELECT COUNT(*) FROM log WHERE message LIKE '%refund%'"],
  ],
};

export const SQL_REPLY = z.object({ sql: z.string().max(SQL_CHARACTERS) });

function identifierOf(name: string): string {
  const plain = name
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '');
  return isFreeName(plain) ? plain : `_${plain}`;
}

const quoted = (values: string[]): string =>
  [...new Set(values)].map((value) => `'${clip(value, VALUE_CHARACTERS).replaceAll("'", "''")}'`).join(', ');

/** As many of the first as fit. */
function within(tokens: number, texts: string[]): string[] {
  let left = tokens;
  return texts.filter((text, at) => (left -= estimateTokens(text) + 2) >= 0 || at === 0);
}

function contentsOf({ field, distinct, values, named, held, isProse }: Profile, { messages }: Survey): string {
  const { type, unit, from } = field;
  if (from === 'file') return 'TEXT';
  if (from === 'text')
    return messages.length > 0 ? ['TEXT, like', ...within(MESSAGE_TOKENS, messages)].join('\n  ') : 'TEXT';
  if (type === 'time') return `DATETIME, e.g. '${formatMoment(momentIn(values[0] ?? '', field.order!) ?? [])}'`;
  if (type === 'number') {
    if (distinct <= 4 && !unit) return `IN (${values.toSorted().join(', ')})`;
    return `REAL${unit ? `, in ${unit}` : ''}`;
  }
  if (distinct <= SHOWN_VALUES) return `IN (${quoted(values)})`;
  const examples = named.length > 0 ? named : values.slice(0, from === 'cell' && !isProse ? 2 : 1);
  return `TEXT, e.g. ${quoted(examples)}${held.length > 0 ? `, may contain ${quoted(held)}` : ''}`;
}

/** A model uses whatever it is shown. What code only guessed at is left for it to ask for by name, unless that holds figures or ids. */
function isShown({ field, share, isAsked, named, values }: Profile): boolean {
  if (field.from !== 'pattern') return field.from !== 'message';
  if (field.isGuess) return isAsked && values.length > SHOWN_VALUES && values.every((value) => /\d/.test(value));
  return (
    field.name === 'match' ||
    (isAsked && field.type === 'number') ||
    named.length > 0 ||
    share >= USUAL_SHARE ||
    (isAsked && share >= USUAL_SHARE / 10)
  );
}

/** The survey as a table: each field in the data's order, or where they are too many, those that the question touches. */
function tableOf(survey: Survey): { columns: Map<string, Profile>; text: string } {
  const rank = ({ field, isAsked, named, held }: Profile): number =>
    field.from === 'text'
      ? 3
      : Number(isAsked) + Number(named.length + held.length > 0) + Number(field.type === 'number') / 2;
  const fields = survey.fields.filter(isShown);
  const ranked = fields.toSorted((a, b) => rank(b) - rank(a));
  const described = within(
    FIELD_TOKENS,
    ranked.map((profile) => `${profile.field.name} ${contentsOf(profile, survey)}`),
  ).length;
  const named = within(
    FIELD_TOKENS / 3,
    ranked.slice(described).map(({ field }) => field.name),
  ).length;

  const columns = new Map<string, Profile>();
  const [lines, others]: [string[], string[]] = [[], []];
  for (const profile of fields) {
    const place = ranked.indexOf(profile);
    if (place >= described + named) continue;
    let name = profile.field.from === 'text' ? 'message' : identifierOf(profile.field.name);
    while (columns.has(name)) name += '_2';
    columns.set(name, profile);
    if (place < described) lines.push(`${name} ${contentsOf(profile, survey)}`);
    else others.push(name);
  }
  return { columns, text: [...lines, ...(others.length > 0 ? [`Also: ${others.join(', ')}`] : [])].join('\n') };
}

/** The prompt, and what its columns' names stand for. */
export function sqlPrompt(question: string, survey: Survey, label: string): Prompt & { columns: Map<string, Profile> } {
  const { columns, text } = tableOf(survey);
  const hasLines = survey.fields.some(({ field }) => field.from === 'text');
  const table = hasLines ? 'log' : identifierOf(clip(posix.parse(label).name, VALUE_CHARACTERS));
  const examples = EXAMPLES[hasLines ? 'lines' : 'rows'].map(([request, sql]): [string, object] => [request, { sql }]);
  const messages = taught({ rule: INSTRUCTION, examples }, `Table ${table}:\n${text}\n\n${question}`);
  return { columns, messages, ...shapedAs(SQL_REPLY) };
}
