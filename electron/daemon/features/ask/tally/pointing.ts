import type { Item } from '../../../workspace/reading/items.ts';
import type { AskJob } from '../job.ts';
import { fieldOf, hasLines, pieceName } from './columns.ts';
import { count } from './count.ts';
import { rawReader } from './fields.ts';
import { converted, unitOf } from './numbers.ts';
import { pick } from './pick.ts';
import { isLoose, knownFilterOf } from './resolve.ts';
import type { Setting } from './setting.ts';
import { slotsIn, type Slot } from './slots.ts';
import type { Choice, Column } from './sql/choice.ts';
import { subjectOf } from './subject.ts';
import { sharesWord } from './traces.ts';

const SAMPLED_LINES = 200;
const SHOWN_CHARACTERS = 240;
/** A field that fewer of the lines in question have is another message's. */
const LEAST_SHARE = 0.1;
const EXAMPLES = `Copy the wanted part of the line.
10:02 web3 sync[41]: sent 87 kB to ann
Wanted: host, for "Which host logs most?" {"part":"web3"}
10:07 job 12 ran 340 s
Wanted: elapsed, for "How long on average?" {"part":"340"}`;

interface Use {
  column: Column;
  as: 'amount' | 'extreme' | 'group';
}

function usesIn({ where, measure, groupBy }: Choice, setting: Setting): Use[] {
  const as = measure?.kind === 'distinct' ? 'group' : /^m(ax|in)$/.test(measure?.kind ?? '') ? 'extreme' : 'amount';
  const compared = where.flat().filter((each) => !isLoose(each, setting) && each.op !== 'null');
  const uses: Use[] = [
    ...(measure ? [{ column: measure.column, as } as const] : []),
    ...(groupBy ? [{ column: groupBy, as: 'group' } as const] : []),
    ...compared.map(({ column }) => ({ column, as: 'extreme' }) as const),
  ];
  return uses.filter(({ column }) => !column.part && !column.by);
}

const unitsIn = ({ wording }: Setting): string[] => [
  ...wording.asked.flatMap((word) => unitOf(word) ?? []),
  ...wording.figures.flatMap(({ readings }) => readings[0]?.unit ?? []),
];

/** The model made the column up, or took one that says nothing of these lines. */
function isFalseLead({ column, as }: Use, lines: Item[], setting: Setting): boolean {
  const field = fieldOf(column, setting);
  if (!field) return true;
  if (field.type === 'time') return as === 'amount' || (Boolean(column.isPiece) && unitsIn(setting).length > 0);
  if (field.from !== 'pattern' && field.name !== 'component') return false;
  const values = lines.flatMap((line) => rawReader(field)(line) ?? []);
  const isAsked = sharesWord(column.name, setting.wording.words.join(' '));
  if (as === 'group' && !isAsked && values.length > 1 && new Set(values).size === 1) return true;
  // Among all lines, a rare field may well be meant.
  return values.length < (field.isGuess ? lines.length * LEAST_SHARE : 1);
}

/** The question's words or its unit often stand beside the value, as `took` and `ms` do. Only otherwise is the model asked. */
async function pointedAt(job: AskJob, name: string | undefined, slots: Slot[]): Promise<Slot | undefined> {
  // A program's id stands beside its name, which the question may well have.
  const [best, rival] = slots.filter(({ isUnnamed }) => !isUnnamed).sort((a, b) => b.support - a.support);
  if (best && (best.support > (rival?.support ?? 0) || (slots.length === 1 && best.profile.field.unit))) return best;
  const { line } = best?.support ? best : slots[0]!;
  const own = slots.filter((slot) => slot.line === line);
  const wanted = name ? `${name}, for "${job.question}"` : job.question;
  const poll = { examples: EXAMPLES, key: 'part', options: [...new Set(own.map(({ value }) => value))] };
  const picked = await pick(job, poll, `${line.slice(-SHOWN_CHARACTERS)}\nWanted: ${wanted}`);
  return own.find(({ value }) => value === picked);
}

async function slotFor(
  job: AskJob,
  use: Use,
  lines: Item[],
  isOfEvent: boolean,
  setting: Setting,
): Promise<Slot | undefined> {
  const { column, as } = use;
  const [isKnown, isAsked] = [fieldOf(column, setting), sharesWord(column.name, setting.wording.words.join(' '))];
  const name = column.isPiece || (isKnown && !isAsked) ? undefined : column.name.replaceAll('_', ' ');
  const all = slotsIn(lines, name ?? subjectOf(job.question).join(' '), setting.wording);
  if (as === 'group') return all.length > 0 ? pointedAt(job, name, all) : undefined;
  const figures = all.filter(({ profile, isProcessId }) => profile.field.type === 'number' && !isProcessId);
  const isInUnit = ({ profile: { field } }: Slot): boolean =>
    unitsIn(setting).some((unit) => field.unit && converted(1, unit, field.unit) !== undefined);
  // Among all lines, any figure would do for one that the log does not have.
  const meant = (figures.some(isInUnit) ? figures.filter(isInUnit) : figures).filter(
    (slot) =>
      slot.support > 0 || (isOfEvent && !(isKnown && isAsked && !isInUnit(slot) && unitsIn(setting).length > 0)),
  );
  return meant.length > 0 ? pointedAt(job, name, meant) : undefined;
}

/** A log names few of its values. One that the query needs is found in the lines that the query is about. */
export async function withPointedField(job: AskJob, choice: Choice, setting: Setting): Promise<Setting> {
  for (const use of hasLines(setting.survey) ? usesIn(choice, setting) : []) {
    const { column } = use;
    const known = fieldOf(column, setting);
    if (known && (known.name === 'match' || (known.type === 'time' && use.as !== 'amount' && !column.isPiece)))
      continue;
    const others = choice.where.filter((clause) => clause.every((each) => each.column !== column));
    const where = knownFilterOf(others, setting);
    const { kept } = await count(job, { where }, [], SAMPLED_LINES);
    if (kept.length === 0 || (known && where.length === 0) || !isFalseLead(use, kept, setting)) continue;
    const isOfEvent = where.some(({ field }) => field.type === 'text' && field.name !== 'level');
    const found = await slotFor(job, use, kept, isOfEvent, setting);
    if (!found) continue;
    const profile = { ...found.profile, isPointedAt: true };
    return {
      ...setting,
      survey: { ...setting.survey, fields: [...setting.survey.fields, profile] },
      columns: new Map(setting.columns).set(column.isPiece ? pieceName(column.name) : column.name, profile),
    };
  }
  return setting;
}
