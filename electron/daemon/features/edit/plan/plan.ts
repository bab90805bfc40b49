import type { Ask } from '../model.ts';
import { hasTerm } from '../sites/file.ts';
import { combined, type Plan } from './combine.ts';
import { subjectsOf, type Command } from './command.ts';
import { formFor, withReach } from './forms.ts';
import { grounded } from './ground.ts';
import { codeNamesIn, isIn, isPlanned, type Ground } from './named.ts';
import { removalIn, renameIn, swapsIn, tidiesImports, translationIn } from './read.ts';
import { documentationIn, typesIn } from './selection.ts';
import { isContested, sparedNames, withoutSpared } from './spared.ts';
import { withLikeCalls, withNeighbours } from './widen.ts';
import type { Kind, Step, StepOf } from './step.ts';

interface Reading {
  steps: Step[];
  /** The commands of which nothing could be made. */
  unread: Command[];
}

/** The steps for the commands in which the model has restated an instruction. */
export async function planOf(ask: Ask, commands: Command[], ground: Ground): Promise<Plan> {
  const { instruction, texts } = ground;
  const kept = commands.filter(({ kind }) => kind === 'keep');
  const changes = commands.filter((command) => command.kind !== 'keep' && !tidiesImports(command));
  const dropsImports = commands.some(tidiesImports);
  if (changes.length === 0 && commands.some(({ kind, pieces }) => kind === 'remove' && pieces.length === 0))
    return { steps: [{ kind: 'remove', targets: [{ what: 'import', find: '' }], in: [], if: '' }] };

  const reading: Reading = { steps: [], unread: [] };
  const kinds = changes.map((command) => kindOf(command, ground));
  for (const kind of new Set<Kind>(
    kinds.length > 0 ? kinds : [commands.find(tidiesImports)?.kind === 'remove' ? 'remove' : 'change'],
  )) {
    const own = changes.filter((_, at) => kinds[at] === kind);
    const isFirst = reading.steps.length === 0;
    const real = isFirst ? own : own.filter((command) => standsAlone(command, reading.steps, ground));
    const { steps, unread } = isFirst || real.length > 0 ? await read(ask, kind, real, kept, ground, isFirst) : NOTHING;
    reading.steps.push(...steps);
    reading.unread.push(
      ...unread,
      ...own.filter((command) => !real.includes(command) && isLost(command, reading.steps)),
    );
  }

  const spared = sparedNames(kept);
  const unplanned = codeNamesIn(instruction, texts).filter(
    (name) => !isPlanned(name, reading.steps) && !isIn(spared, name),
  );
  // The import that a change needs is easier to see than the change.
  if (unplanned.length > 0 && reading.steps.every((step) => step.kind === 'insert' && step.where === 'imports')) {
    const change = await formFor(ask, 'change', instruction, ground);
    if (unplanned.some((name) => isPlanned(name, [change]))) reading.steps.unshift(change);
  }
  const plan = combined(reading.steps);
  const steps: Step[] = [];
  for (const step of plan.steps) {
    const meant = withoutSpared(withLikeCalls(step, unplanned, ground), kept, ground);
    const reaching = withNeighbours(await withReach(ask, instruction, meant), ground);
    steps.push(
      reaching.kind === 'remove' ? { ...reaching, clues: cluesIn(plan.steps, unplanned, instruction) } : reaching,
    );
  }
  return {
    ...plan,
    steps,
    dropsImports,
    unread: reading.unread.map(({ line }) => line),
    contested: kept.find((command) => steps.some((step) => isContested(step, command, ground)))?.line,
    overlooked: unplanned.filter((name) => !isPlanned(name, steps)),
  };
}

const NOTHING: Reading = { steps: [], unread: [] };

function kindOf({ kind, pieces }: Command, { onlyComments, takesTypes, defined }: Ground): Kind {
  if (kind === 'types' && (onlyComments || !takesTypes)) return onlyComments ? 'document' : 'insert';
  // Free words for a function are its documentation, however the request calls them.
  if (onlyComments && kind === 'insert' && pieces.every(({ text }) => defined.has(text))) return 'document';
  return onlyComments && /^(change|spacing)$/.test(kind) ? 'reword' : (kind as Kind);
}

/** A model also makes a command of a passing word, as of "and its comment". A real one names something of its own. */
function standsAlone(command: Command, earlier: Step[], { texts }: Ground): boolean {
  const adds = (kind: string): boolean => kind === 'document' || kind === 'types';
  // A request for comments or types explains itself in words that pass for a second one, which would change code.
  if (earlier.every(({ kind }) => adds(kind)) && command.kind !== 'rename') return adds(command.kind);
  if (command.kind === 'remove' && /^\w+ imports? §/.test(command.words)) return true;
  return command.pieces.some(
    ({ text, isAsked, isScope }) =>
      isAsked &&
      !isScope &&
      !isPlanned(text, earlier) &&
      (command.kind === 'insert' || isIn(texts, text.replace(/\(.*/, ''))),
  );
}

/** It asks for a change of its own without saying where, so the caller is told. */
const isLost = ({ kind, pieces, words }: Command, steps: Step[]): boolean =>
  /^(remove|rename|types)$/.test(kind) &&
  !pieces.some(({ text, before }) => isPlanned(text, steps) && !(kind === 'rename' && before.endsWith(' to '))) &&
  !(/^\w+ (its |their |the )?(doc )?comments?( §)?$/.test(words) && steps.some(removesDefinition));

/** Its comment goes with it. */
const removesDefinition = (step: Step): boolean =>
  step.kind === 'remove' && step.targets.some(({ what }) => what === 'definition');

async function read(
  ask: Ask,
  kind: Kind,
  commands: Command[],
  kept: Command[],
  ground: Ground,
  isFirst: boolean,
): Promise<Reading> {
  switch (kind) {
    case 'rename':
      return renames(ask, commands, ground, isFirst);
    case 'remove':
      return removals(ask, commands, ground, isFirst);
    case 'document':
      return { steps: documentationIn(commands, kept, ground).map((step) => grounded(step, ground)), unread: [] };
    case 'types':
      return { steps: [grounded(typesIn(commands, kept, ground), ground)], unread: [] };
    case 'reword': {
      // Told to leave the strings alone, a model plans to change the strings.
      const request = kept.length > 0 ? commands.map(({ line }) => line).join('. ') : ground.instruction;
      const [first, ...others] = commands.flatMap((command) => translationIn(command) ?? []);
      const step = first && {
        ...first,
        what: others.some(({ what }) => what !== first.what) ? ('both' as const) : first.what,
      };
      return {
        steps: [step ? grounded(step, ground) : await formFor(ask, kind, request, ground)],
        unread: [],
      };
    }
    case 'change':
      return { steps: [await change(ask, commands, ground)], unread: [] };
    default:
      return { steps: [await formFor(ask, kind, ground.instruction, ground)], unread: [] };
  }
}

async function renames(ask: Ask, commands: Command[], ground: Ground, isFirst: boolean): Promise<Reading> {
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
  if (steps.length > 0 || !isFirst) return { steps, unread: unread.filter((command) => isLost(command, steps)) };
  const filled = (await formFor(ask, 'rename', ground.instruction, ground)) as StepOf<'rename'>;
  // A name that the model has put together must be the same in both its readings.
  const said = [ground.instruction, ...commands.map(({ line }) => line)];
  return { steps: [{ ...filled, names: filled.names.filter((pair) => isIn(said, pair.new)) }], unread: [] };
}

async function removals(ask: Ask, commands: Command[], ground: Ground, isFirst: boolean): Promise<Reading> {
  const given: StepOf<'remove'>[] = [];
  const unread: Command[] = [];
  for (const command of commands) {
    const step = removalIn(command, ground);
    const last = given.at(-1);
    if (!step || !grounded(step, ground).targets.some(({ find }) => !find || isIn(ground.texts, find)))
      unread.push(command);
    // What one removal still sees in use, the next may be about to remove.
    else if (last?.in.join() === step.in.join()) last.targets.push(...step.targets);
    else given.push(step);
  }
  const steps = given.map((step) => grounded(step, ground));
  const hasCode = steps.some(({ targets }) => targets.some(({ what }) => what !== 'import'));
  if (!isFirst || (steps.length > 0 && (unread.length === 0 || (hasCode && !unread.includes(commands[0]!)))))
    return { steps, unread: unread.filter((command) => isLost(command, steps)) };
  return { steps: [await formFor(ask, 'remove', ground.instruction, ground)], unread: [] };
}

/** Replacements that the commands spell need no form. */
async function change(ask: Ask, commands: Command[], ground: Ground): Promise<Step> {
  const all = commands.map(swapsIn);
  const swaps = all.flatMap((step) => step.swaps);
  const step = grounded({ ...(all[0] ?? swapsIn(NO_COMMAND)), swaps }, ground);
  const isCovered = (command: Command, at: number): boolean =>
    all[at]!.swaps.length > 0 ||
    subjectsOf(command).every((text) => swaps.some((swap) => hasTerm(`${swap.old} ${swap.new}`, text)));
  const isSpelled = swaps.length > 0 && step.swaps.length === swaps.length && commands.every(isCovered);
  return isSpelled ? step : formFor(ask, 'change', ground.instruction, ground);
}

const NO_COMMAND: Command = { kind: 'change', line: '', words: '', pieces: [] };

/** The imports that are to go, and the names, quotations and routes for which no step accounts. */
const cluesIn = (steps: Step[], unplanned: string[], instruction: string): string[] => [
  ...steps
    .flatMap((step) => (step.kind === 'remove' ? step.targets : []))
    .flatMap(({ what, find }) => (what === 'import' && find) || []),
  ...unplanned,
  ...(instruction.match(/(?<=\s)\/[\w/:-]+|(?<=\s['"])[^'"\n]+(?=['"])|\b\w+(-\w+)+/g) ?? []),
];
