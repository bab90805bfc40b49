// The steps for the commands of one kind. Where code cannot read them, the model fills in a form.
import type { Ask } from '../model.ts';
import { hasTerm } from '../sites/file.ts';
import { withRemovalsJoined } from './combine.ts';
import { scopesOf, subjectsOf, type Command } from './command.ts';
import { formFor } from './forms.ts';
import { grounded } from './ground.ts';
import { isIn, type Ground } from './named.ts';
import { describesTarget, removalIn, renameIn, swapsIn, translationIn } from './read.ts';
import { documentationIn, typesIn } from './selection.ts';
import { namesOf } from './spared.ts';
import type { Kind, Step, StepOf, Swap } from './step.ts';

export interface Reading {
  steps: Step[];
  /** The commands of which nothing could be made. */
  unread?: Command[];
  /** The command that the steps are only a guess at. */
  guess?: string;
}

interface Request {
  commands: Command[];
  kept: Command[];
  ground: Ground;
  /** They are what the instruction is mainly about, so a form for all of it would describe them. */
  isMain: boolean;
}

export async function stepsFor(ask: Ask, kind: Kind, request: Request): Promise<Reading> {
  const { commands, kept, ground } = request;
  switch (kind) {
    case 'rename':
      return renames(ask, request);
    case 'remove':
      return removals(ask, request);
    case 'document':
      return { steps: documentationIn(commands, kept, ground).map((step) => grounded(step, ground)) };
    case 'types':
      return { steps: [grounded(typesIn(commands, kept, ground), ground)] };
    case 'reword':
      return { steps: [await rewording(ask, request)] };
    case 'change':
      return { steps: [spelledChange(request) ?? (await formFor(ask, kind, ground.instruction, ground))] };
    default:
      return { steps: [await formFor(ask, kind, ground.instruction, ground)] };
  }
}

async function renames(ask: Ask, { commands, ground, isMain }: Request): Promise<Reading> {
  const steps: StepOf<'rename'>[] = [];
  const unread: Command[] = [];
  for (const command of commands) {
    const step = grounded(renameIn(command), ground);
    const last = steps.at(-1);
    if (!step.names.some(({ old }) => isIn(ground.texts, old))) unread.push(command);
    // Names that change places must change at once.
    else if (last?.what === step.what && last.in.join() === step.in.join()) last.names.push(...step.names);
    else steps.push(step);
  }
  if (steps.length > 0 || !isMain) return { steps, unread };
  const filled = (await formFor(ask, 'rename', ground.instruction, ground)) as StepOf<'rename'>;
  // A name that the model has put together must be the same in both its readings.
  const said = [ground.instruction, ...commands.map(({ line }) => line)];
  const isSaid = (pair: Swap): boolean =>
    isIn(said, pair.new) || commands.flatMap(subjectsOf).includes(pair.new.replace(pair.old, ''));
  return { steps: [{ ...filled, names: filled.names.filter(isSaid) }] };
}

async function removals(ask: Ask, { commands, kept, ground, isMain }: Request): Promise<Reading> {
  const given: StepOf<'remove'>[] = [];
  const unread: Command[] = [];
  for (const command of commands) {
    const step = removalIn(command, ground);
    if (step && grounded(step, ground).targets.some(({ find }) => !find || isIn(ground.texts, find))) given.push(step);
    else unread.push(command);
  }
  // A target is grounded again beside the others, which may show that it is only their place.
  const steps = withRemovalsJoined(given).map((step) => grounded(step, ground));
  const hasCode = steps.some(({ targets }) => targets.some(({ what }) => what !== 'import'));
  if (!isMain || (steps.length > 0 && (unread.length === 0 || (hasCode && !unread.includes(commands[0]!)))))
    return { steps, unread };
  const filled = (await formFor(ask, 'remove', ground.instruction, ground)) as StepOf<'remove'>;
  // Neither what a command takes something out of is to go, nor what one keeps.
  const targets = filled.targets.filter(
    ({ what, find }) =>
      !(what === 'definition' && commands.flatMap(scopesOf).includes(find)) &&
      (!namesOf(kept).includes(find) || namesOf(commands).includes(find)),
  );
  if (targets.every(({ what }) => what === 'import') && targets.length < filled.targets.length)
    return { steps: [], unread: commands };
  // A command describes some of the places, and the form takes all that have a word.
  const guess = filled.if ? undefined : commands.find(describesTarget)?.line;
  return { steps: [{ ...filled, targets }], guess };
}

async function rewording(ask: Ask, { commands, kept, ground }: Request): Promise<Step> {
  const [first, ...others] = commands.flatMap((command) => translationIn(command) ?? []);
  if (first)
    return grounded(others.every(({ what }) => what === first.what) ? first : { ...first, what: 'both' }, ground);
  // Told to leave the strings alone, a model plans to change the strings.
  const text = kept.length > 0 ? commands.map(({ line }) => line).join('. ') : ground.instruction;
  return formFor(ask, 'reword', text, ground);
}

/** Undefined unless the commands are all replacements of code. Of a request in words, a model may keep just two of the words. */
function spelledChange({ commands, ground }: Request): Step | undefined {
  const all = commands.map(swapsIn);
  const swaps = all.flatMap((step) => step.swaps);
  const isCode = (text: string): boolean => /[^\p{L}\s-]|\p{Ll}\p{Lu}.*\p{Lu}/u.test(text);
  const isSpelled = (command: Command): boolean =>
    subjectsOf(command).every((text) => swaps.some((swap) => hasTerm(`${swap.old} ${swap.new}`, text)));
  if (ground.areData || swaps.length === 0 || !swaps.every(({ old }) => isCode(old)) || !commands.every(isSpelled))
    return undefined;
  const step = grounded({ ...all[0]!, swaps }, ground);
  return step.swaps.length === swaps.length ? step : undefined;
}
