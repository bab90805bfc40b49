import { literalPattern } from '../../../../contract/text.ts';
import type { Item } from '../../../workspace/reading/items.ts';
import type { AskJob } from '../job.ts';
import { fieldOf, hasLines, pieceName } from './columns.ts';
import { count } from './count.ts';
import { fieldAfter, fieldBefore, messageOfRecord, rawReader, type Field } from './fields.ts';
import { pick } from './pick.ts';
import { commonestFirst, profileOf, type Profile } from './profile.ts';
import { isLoose, knownFilterOf } from './resolve.ts';
import type { Setting } from './setting.ts';
import type { Choice, Column } from './sql/choice.ts';
import { subjectOf } from './subject.ts';
import { sharesWord } from './traces.ts';

const SAMPLED_LINES = 200;
const LINE_CHARACTERS = 400;
const SHOWN_CHARACTERS = 240;
const GAP = String.raw`[\s|]`;
const VALUE = String.raw`[^\s|"'()[\]<>=,;]*[^\s|"'()[\]<>=,;:.]`;
const EXAMPLES = `Copy the wanted part of the line.
10:02 web3 sync[41]: sent 87 kB to ann
Wanted: host, for "Which host logs most?" {"part":"web3"}
10:07 job 12 ran 340 s
Wanted: elapsed, for "How long on average?" {"part":"340"}`;

const lineOf = ({ text }: Item): string => text.split('\n', 1)[0]!.slice(0, LINE_CHARACTERS);

/** Every way to find a value of this line in others too, the surest first. */
function placesOf(line: string, { 0: value, index }: RegExpExecArray): Field[] {
  const [before, after] = [line.slice(0, index), line.slice(index + value.length)];
  const key = /(?<![\w.-])([A-Za-z][A-Za-z_.]*)(?:"? ?: ?| = |=| )[[("'<]?$/.exec(before)?.[1];
  const [, ...unit] =
    (/^\d/.test(value) && /^ ([a-z]{2,})\b(?: (?:\([^)]{0,20}\) )?([a-z]{4,})\b)?/i.exec(after)) || [];
  const units = [unit.slice(0, 1), ...(unit[1] ? [unit] : [])].filter((each) => each.length > 0);
  const words = before.trimStart().split(new RegExp(`${GAP}+`));
  const lead = literalPattern(words.pop()!).replace(/\d+/g, String.raw`\d+`);
  const position = String.raw`^\s*(?:[^\s|]+${GAP}+){${words.length}}${lead}(${VALUE})`;
  return [
    ...(key ? [{ ...fieldAfter(key, true), name: `word after "${key}"` }] : []),
    ...units.map((each) => ({ ...fieldBefore(each), name: `figure before "${each.join(' ')}"` })),
    { name: `word ${words.length + 1} of the line`, from: 'pattern', key: position, type: 'text' },
  ];
}

/** What varies among lines like the example, by its value there. */
function variablesIn(sample: Item[], example: Item, { wording }: Setting): Map<string, Profile> {
  const line = lineOf(example);
  const variables = new Map<string, Profile>();
  for (const found of line.matchAll(new RegExp(VALUE, 'g'))) {
    const [best] = placesOf(line, found)
      .filter((field) => rawReader(field)(example) === found[0])
      .flatMap((field) => profileOf(field, sample, wording) ?? [])
      .filter(({ share }) => share >= 0.5);
    if (best && best.distinct > 1 && !variables.has(found[0])) variables.set(found[0], best);
  }
  return variables;
}

/** The columns that the model made up for a value inside the lines, and whether each is used as a number. */
function madeUp({ where, measure, groupBy }: Choice, setting: Setting): { column: Column; isFigure: boolean }[] {
  const used = [
    ...(measure ? [{ column: measure.column, isFigure: measure.kind !== 'distinct' }] : []),
    ...(groupBy ? [{ column: groupBy, isFigure: false }] : []),
    ...where
      .flat()
      .flatMap((each) => (isLoose(each, setting) || each.op === 'null' ? [] : { column: each.column, isFigure: true })),
  ];
  return used.filter(({ column }) => !column.part && !fieldOf(column, setting));
}

/** The question's words often stand beside the value, as `took` and `ms` do. Only otherwise is the model asked. */
async function pointedAt(
  job: AskJob,
  column: Column,
  example: Item,
  variables: [string, Profile][],
): Promise<Profile | undefined> {
  const line = lineOf(example);
  const words = line.replace(/\([^()]* [^()]*\) /g, '').split(/[\s=|]+/);
  const named = column.isPiece ? subjectOf(job.question).join(' ') : column.name;
  const wordsBeside = (value: string): number => {
    const at = words.findIndex((word) => word.match(new RegExp(VALUE, 'g'))?.some((each) => each === value));
    const [before = '', , after = '', next = ''] = at < 0 ? [] : ['', ...words].slice(at);
    // A figure's unit follows it, and "bytes sent" is not "bytes received".
    const unit = /^\d/.test(value) && sharesWord(after, named) ? [after, next] : [];
    return [before, ...unit].filter((word) => sharesWord(word, named)).length;
  };
  // A program's id stands beside its name, which the question may well have.
  const [best, rival] = variables
    .filter(([, { field }]) => !column.isPiece || !field.key!.startsWith('^'))
    .sort(([a], [b]) => wordsBeside(b) - wordsBeside(a));
  if (best && wordsBeside(best[0]) > (rival ? wordsBeside(rival[0]) : 0)) return best[1];
  const wanted = column.isPiece ? job.question : `${column.name.replaceAll('_', ' ')}, for "${job.question}"`;
  const poll = { examples: EXAMPLES, key: 'part', options: variables.map(([value]) => value) };
  const picked = await pick(job, poll, `${line.slice(-SHOWN_CHARACTERS)}\nWanted: ${wanted}`);
  return variables.find(([value]) => value === picked)?.[1];
}

/**
 * A log names few of its values. For one that the query needs, the model points at it in a line that the query is about,
 * and code finds the same place in the others.
 */
export async function withPointedField(job: AskJob, choice: Choice, setting: Setting): Promise<Setting> {
  const [wanted] = hasLines(setting.survey) ? madeUp(choice, setting) : [];
  if (!wanted) return setting;
  const { column, isFigure } = wanted;
  const where = knownFilterOf(choice.where, setting);
  const { kept } = await count(job, { where }, [], SAMPLED_LINES);
  const [usual] = commonestFirst(kept.map(({ text }) => messageOfRecord(text)));
  const example = kept.find(({ text }) => messageOfRecord(text) === usual![0]);
  if (!example) return setting;
  // Among all lines, any figure would do for one that the log does not have.
  const mayBeMeant = ({ field }: Profile): boolean =>
    !isFigure ||
    (field.type === 'number' &&
      (where.some(({ field }) => field.type === 'text' && field.name !== 'level') ||
        sharesWord(field.key!, column.name)));
  const variables = [...variablesIn(kept, example, setting)].filter(([, profile]) => mayBeMeant(profile));
  if (variables.length === 0) return setting;
  const found = await pointedAt(job, column, example, variables);
  if (!found) return setting;
  const profile = { ...found, isPointedAt: true };
  return {
    ...setting,
    survey: { ...setting.survey, fields: [...setting.survey.fields, profile] },
    columns: new Map(setting.columns).set(column.isPiece ? pieceName(column.name) : column.name, profile),
  };
}
