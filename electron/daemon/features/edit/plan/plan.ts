import type { Ask } from '../model.ts';
import { combined, type Plan } from './combine.ts';
import type { Command } from './command.ts';
import { formFor, withKeptText, withReach } from './forms.ts';
import { codeNamesIn, isIn, isPlanned, type Ground } from './named.ts';
import { describesTarget, tidiesImports } from './read.ts';
import { isForStatements } from './selection.ts';
import { isContested, sparedNames, withoutSpared } from './spared.ts';
import type { Kind, Step } from './step.ts';
import { stepsFor, type Reading } from './steps.ts';
import { withLikeCalls, withNeighbours } from './widen.ts';

/** It says how something is to be written. A model that writes at a site sees the whole instruction. */
const MANNER = /^(ensure|make sure|follow|specify|explain|mention|include|say|start|all|the|§)/;
/** It asks that the rest of the code suit a change, which a change of code sees to. */
const CONSEQUENCE =
  /^(update|adjust|fix|rename|ensure) (\w+ ){0,2}(comment|call|caller|use|usage|reference|import)s?\b/;

/** The steps for the commands in which the model has restated an instruction. */
export async function planOf(ask: Ask, commands: Command[], ground: Ground): Promise<Plan> {
  const { instruction, texts } = ground;
  const kept = commands.filter(({ kind }) => kind === 'keep');
  const { steps: read, unread = [], guess } = await readingOf(ask, commands, kept, ground);
  const spared = sparedNames(kept);
  const unplanned = codeNamesIn(instruction, texts).filter((name) => !isPlanned(name, read) && !isIn(spared, name));
  // The import that a change needs is easier to see than the change.
  if (
    unplanned.length > 0 &&
    read.length > 0 &&
    read.every((step) => step.kind === 'insert' && step.where === 'imports')
  ) {
    const change = await formFor(ask, 'change', instruction, ground);
    if (unplanned.some((name) => isPlanned(name, [change]))) read.unshift(change);
  }
  const plan = combined(read);
  const steps: Step[] = [];
  for (const step of plan.steps) {
    const meant = withoutSpared(withLikeCalls(await withKeptText(ask, step, ground), unplanned, ground), kept, ground);
    const reaching = withNeighbours(await withReach(ask, instruction, meant), ground);
    steps.push(
      reaching.kind === 'remove' && !reaching.clues?.length
        ? { ...reaching, clues: cluesIn(plan.steps, unplanned, instruction) }
        : reaching,
    );
  }
  return {
    ...plan,
    steps,
    dropsImports: commands.some(tidiesImports),
    unread: unread.filter((command) => steps.length === 0 || !isCovered(command, steps)).map(({ line }) => line),
    guess: guess ?? kept.find((command) => steps.some((step) => isContested(step, command, ground)))?.line,
    overlooked: unplanned.filter((name) => !isPlanned(name, steps)),
  };
}

async function readingOf(ask: Ask, all: Command[], kept: Command[], ground: Ground): Promise<Reading> {
  const changes = all.filter((command) => command.kind !== 'keep' && !tidiesImports(command));
  if (changes.length === 0) {
    const removal = all.find(({ kind }) => kind === 'remove');
    if (removal?.pieces.length === 0)
      return { steps: [{ kind: 'remove', targets: [{ what: 'import', find: '' }], in: [], if: '' }] };
    return { steps: [await formFor(ask, removal ? 'remove' : 'change', ground.instruction, ground)] };
  }
  const [steps, unread]: [Step[], Command[]] = [[], []];
  let guess: string | undefined;
  const kinds = changes.map((command) => kindOf(command, ground));
  for (const kind of new Set(kinds)) {
    const own = changes.filter((_, at) => kinds[at] === kind);
    const isMain = kind === kinds[0];
    const commands = own.filter((command) => isMain || (steps.length > 0 && standsAlone(command, steps, ground)));
    const reading = commands.length > 0 ? await stepsFor(ask, kind, { commands, kept, ground, isMain }) : undefined;
    steps.push(...(reading?.steps ?? []));
    guess ??= reading?.guess;
    unread.push(...own.filter((command) => !commands.includes(command) || reading?.unread?.includes(command)));
  }
  return { steps, unread, guess };
}

function kindOf(command: Command, { onlyComments, takesTypes, defined }: Ground): Kind {
  const { kind, pieces, words } = command;
  if (
    kind === 'document' &&
    takesTypes &&
    !onlyComments &&
    / to (the )?(parameter|argument|return value)s?\b/.test(words)
  )
    return 'types';
  if (kind === 'document' && isForStatements(command)) return 'insert';
  if (kind === 'types' && (onlyComments || !takesTypes)) return onlyComments ? 'document' : 'insert';
  if (kind === 'insert' && takesTypes && pieces[0]?.text.startsWith('->')) return 'types';
  // Free words for a function are its documentation, however the request calls them.
  if (onlyComments && kind === 'insert' && pieces.every(({ text }) => defined.has(text))) return 'document';
  return onlyComments && /^(change|spacing)$/.test(kind) ? 'reword' : (kind as Kind);
}

const adds = ({ kind }: Step | Command): boolean => kind === 'document' || kind === 'types';

const isWrittenByModel = (step: Step): boolean =>
  adds(step) || step.kind === 'reword' || (step.kind === 'change' && !step.isPlain);

/** A model also makes a command of a passing word, as of "and its comment". A real one names something of its own. */
function standsAlone(command: Command, earlier: Step[], { texts }: Ground): boolean {
  // A request for comments or types explains itself in words that pass for a second one, which would change code.
  if (earlier.every(adds) && command.kind !== 'rename') return adds(command);
  if (command.kind === 'remove' && /^\w+ imports? §/.test(command.words)) return earlier[0]!.kind !== 'rename';
  return command.pieces.some(
    ({ text, isAsked, isScope }) =>
      isAsked &&
      !isScope &&
      !isPlanned(text, earlier) &&
      (command.kind === 'insert' || isIn(texts, text.replace(/\(.*/, ''))),
  );
}

/** Whether the steps do what a command asks, though none was made of it. The caller is told of any other. */
function isCovered(command: Command, steps: Step[]): boolean {
  const { kind, pieces, words } = command;
  if (MANNER.test(words) && steps.some(isWrittenByModel)) return true;
  if (CONSEQUENCE.test(words) && !steps.every(adds) && pieces.every(({ text }) => isPlanned(text, steps))) return true;
  if (kind === 'insert' && /\bimport\b/.test(words) && steps.every(adds)) return true;
  if (kind === 'rename') return pieces.some(({ text, before }) => isPlanned(text, steps) && !before.endsWith(' to '));
  const removesDefinition = (step: Step): boolean =>
    step.kind === 'remove' && step.targets.some(({ what }) => what === 'definition');
  return (
    kind === 'remove' &&
    !describesTarget(command) &&
    (pieces.some(({ text }) => isPlanned(text, steps)) ||
      (/^\w+ (its |their |the )?(doc )?comments?( §)?$/.test(words) && steps.some(removesDefinition)))
  );
}

/** The imports that are to go, and the names, quotations and routes for which no step accounts. */
const cluesIn = (steps: Step[], unplanned: string[], instruction: string): string[] => [
  ...steps
    .flatMap((step) => (step.kind === 'remove' ? step.targets : []))
    .flatMap(({ what, find }) => (what === 'import' && find) || []),
  ...unplanned,
  ...(instruction.match(/(?<=\s)\/[\w/:-]+|(?<=\s['"])[^'"\n]+(?=['"])|\b\w+(-\w+)+/g) ?? []),
];
