import * as z from 'zod';
import { unlessThrown } from '../../../../contract/errors.ts';
import { clip } from '../../../../contract/text.ts';
import type { Prompt } from '../../../inference/job-model.ts';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import { estimateTokens } from '../../../workspace/reading/tokens.ts';
import type { Field } from './fields.ts';
import type { Profile } from './profile.ts';
import type { Wording } from './question.ts';
import type { Survey } from './survey-job.ts';
import { formatMoment, momentIn, TIME_PARTS, WEEKDAYS } from './times.ts';

const FIELD_TOKENS = 200;
const PHRASE_TOKENS = 90;
const SHOWN_VALUES = 7;
const VALUE_CHARACTERS = 40;
const RARE_SHARE = 0.1;
const MOST_CONDITIONS = 5;

const INSTRUCTION = `Turn the question into a query. Use the listed fields and values, and only conditions that the question states.
select: count, list, percent, unique(F) for how many different, sum(F), avg(F), median(F), max(F), min(F), or none if no field can tell.

Question: Which shop has the most orders?
{"select":"count","where":[],"group_by":"shop"}
Question: What was the longest wait between 9:00 and 11:30?
{"select":"max(wait)","where":[{"field":"date","op":">=","value":"09:00"},{"field":"date","op":"<=","value":"11:30"}],"group_by":null}
Question: How many orders over $20 were paid?
{"select":"count","where":[{"field":"price","op":">","value":20},{"field":"paid","op":"=","value":1}],"group_by":null}
Question: Wie oft war die Platte voll?
{"select":"count","where":[{"field":"text","op":"contains","value":"disk full"}],"group_by":null}`;

const single = z.union([z.string(), z.number(), z.boolean(), z.null()]);
/** A server that does not hold the model to the candidates may send anything of this shape. */
const REPLY = z.object({
  select: z.string(),
  where: z.array(z.object({ field: z.string(), op: z.string(), value: z.union([single, z.array(single)]) })),
  group_by: z.string().nullish(),
});
export type Choice = z.infer<typeof REPLY>;

export const choiceIn = (reply: string): Choice | undefined => unlessThrown(() => REPLY.parse(JSON.parse(reply)));

/** The hour, day and so on of the first field that holds a time. */
export function timeParts({ fields }: Survey): Field[] {
  const times = fields.filter(({ field }) => field.type === 'time');
  const { field, values } = times.find(({ isAsked }) => isAsked) ?? times[0] ?? {};
  const moment = field && momentIn(values![0] ?? '', field.order!);
  if (!moment) return [];
  return (Object.keys(TIME_PARTS) as (keyof typeof TIME_PARTS)[])
    .filter(
      (part) =>
        TIME_PARTS[part](moment) !== undefined && !fields.some((each) => each.field.name.toLowerCase() === part),
    )
    .map((part) => ({
      ...field,
      name: part,
      part,
      type: typeof TIME_PARTS[part](moment) === 'number' ? 'number' : 'text',
    }));
}

const quoted = (values: string[]): string =>
  [...new Set(values)].map((value) => JSON.stringify(clip(value, VALUE_CHARACTERS))).join(', ');

/** As many of the first as fit. */
function within(tokens: number, texts: string[]): string[] {
  let left = tokens;
  return texts.filter((text, at) => (left -= estimateTokens(text) + 2) >= 0 || at === 0);
}

function described(profile: Profile, survey: Survey): string {
  const mayBeAskedFor = profile.field.from === 'cell' && profile.share < 1 && profile.isAsked;
  return `${contentsOf(profile, survey)}${mayBeAskedFor ? ', or null where missing' : ''}`;
}

function contentsOf({ field, share, distinct, values, named, held, isProse }: Profile, survey: Survey): string {
  const { name, type, unit, from } = field;
  if (from === 'message' || from === 'file') return name;
  if (type === 'time')
    return `${name}: time, such as ${formatMoment(momentIn(values[0] ?? '', field.order!)?.slice(0, 5) ?? [])}`;
  if (type === 'number') {
    if (from !== 'cell' && share < RARE_SHARE) return `${name}: number, in few lines`;
    if (distinct <= 4 && !unit) return `${name}: ${values.toSorted().join(', ')}`;
    return `${name}: number${unit ? ` in ${unit}` : from === 'cell' ? '' : `, such as ${clip(values[0]!, 6).replace('…', '')}`}`;
  }
  const means = isProse && survey.kind !== 'log' ? ' For a topic or an opinion, use op "means".' : '';
  if (from === 'text')
    return `${name}: contains ${quoted(
      within(
        PHRASE_TOKENS,
        survey.phrases.map(({ text }) => text),
      ),
    )}${means && `.${means}`}`;
  if (distinct <= SHOWN_VALUES) return `${name}: ${quoted(values)}${means && `.${means}`}`;
  const examples = named.length > 0 ? named : from === 'cell' ? values.slice(0, isProse ? 1 : 2) : [];
  const parts = [examples.length > 0 && `such as ${quoted(examples)}`, held.length > 0 && `contains ${quoted(held)}`];
  return `${name}: ${parts.filter(Boolean).join('; ') || 'name'}${means && `.${means}`}`;
}

/** Each field in the data's order. Where they are too many, those that the question touches come first. */
function menuOf(survey: Survey): { shown: Profile[]; text: string } {
  const rank = ({ field, isAsked, named, held }: Profile): number =>
    field.from === 'text' ? 3 : Number(isAsked) + Number(named.length + held.length > 0);
  const ranked = survey.fields.toSorted((a, b) => rank(b) - rank(a));
  const full = within(
    FIELD_TOKENS,
    ranked.map((profile) => described(profile, survey)),
  ).length;
  const rest = ranked.slice(full);
  const names =
    rest.length > 0
      ? within(
          FIELD_TOKENS / 3,
          rest.map(({ field }) => field.name),
        )
      : [];
  const lines = survey.fields.filter((profile) => !rest.includes(profile)).map((profile) => described(profile, survey));
  if (names.length > 0) lines.push(`Also: ${names.join(', ')}`);
  return { shown: ranked.slice(0, full + names.length), text: lines.join('\n') };
}

const oneOf = (texts: string[]): z.ZodEnum => z.enum([...new Set(texts)]);

/**
 * The model can name only what code has found, or words of the question. A small model rarely says "none", but it does
 * reach for the question's word when nothing fits, and that is taken for none.
 */
export function choicePrompt(question: string, wording: Wording, survey: Survey): Prompt {
  const { shown, text } = menuOf(survey);
  // These are not listed in the prompt: a model finds `hour` when it needs it, and one that sees it uses it unasked.
  const parts = timeParts(survey).filter(({ name }) => !name.includes(' '));
  const fields = [...shown.map(({ field }) => field), ...parts];
  const namesOf = (type: Field['type']): string[] =>
    fields.filter((field) => field.type === type).map(({ name }) => name);
  const partNames = parts.map(({ name }) => name).filter((name) => name !== 'weekday');
  const words = wording.words.filter((word) => word.length > 2 || /\p{Lo}/u.test(word));
  const strangers = ['none', ...words.flatMap((word) => [word, word.toLowerCase().replaceAll('-', '_')])];
  const condition = (names: string[], ops: string[], value: z.ZodType): z.ZodType[] =>
    names.length > 0 ? [z.object({ field: oneOf(names), op: oneOf(ops), value })] : [];
  const several = (value: z.ZodType): z.ZodType => z.union([value, z.array(value).max(6), z.null()]);
  const compare = ['=', '!=', '>', '>=', '<', '<='];
  const textual = ['=', '!=', 'contains', 'not contains', 'in', 'not in'];
  const conditions = [
    ...condition([...namesOf('number'), ...partNames], [...compare, 'in', 'not in'], several(z.number())),
    ...condition([...namesOf('time'), ...partNames], compare, z.string().nullable()),
    ...condition(
      namesOf('text').filter((name) => name === 'weekday'),
      textual,
      several(oneOf(WEEKDAYS)),
    ),
    ...shown.flatMap(({ field, values, named, held, isProse }) => {
      if (field.type !== 'text') return [];
      const isWhole = field.from === 'text' || field.from === 'message';
      const own = isWhole
        ? survey.phrases.map((phrase) => phrase.text)
        : [...named, ...held, ...values.filter((value) => value.length < 100)];
      return [
        ...condition(
          [field.name],
          textual,
          several(
            oneOf([...own, ...(isWhole || isProse ? wording.phrases : [...wording.quoted, ...strangers]), 'none']),
          ),
        ),
        ...condition(isProse || isWhole ? [field.name] : [], ['means'], z.string()),
      ];
    }),
    ...condition(
      strangers.filter((word) => !fields.some(({ name }) => name === word)),
      [...compare, 'contains'],
      z.union([z.string().max(VALUE_CHARACTERS), z.number()]),
    ),
  ];
  const all = [...fields.map(({ name }) => name), ...strangers];
  const over = (kinds: string[], names: string[]): string[] =>
    kinds.flatMap((kind) => names.map((name) => `${kind}(${name})`));
  const selects = [
    ...['count', 'list', 'percent', 'none'],
    ...all.map((name) => `unique(${name})`),
    ...over(['sum', 'avg', 'median'], [...namesOf('number'), ...strangers]),
    ...over(['max', 'min'], [...namesOf('number'), ...namesOf('time'), ...strangers]),
  ];
  const shape = z.object({
    select: oneOf(selects),
    where: z.array(z.union(conditions)).max(MOST_CONDITIONS),
    group_by: oneOf(all).nullable(),
  });
  return {
    messages: [
      { role: 'system', content: INSTRUCTION },
      { role: 'user', content: `Fields:\n${text}\n\nQuestion: ${question}` },
    ],
    schema: shapedAs(shape).schema,
    problemsWith: shapedAs(REPLY).problemsWith,
  };
}
