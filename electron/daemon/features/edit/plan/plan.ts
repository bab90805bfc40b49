import * as z from 'zod';
import { literalPattern } from '../../../../contract/text.ts';
import { taught, type Lesson } from '../../../inference/lesson.ts';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import type { Ask } from '../model.ts';
import { wordsOf } from '../replies/merge.ts';
import { isDistinctive } from '../sites/choose-mentions.ts';
import { hasTerm } from '../sites/file.ts';
import { combined, type Plan } from './combine.ts';
import {
  ACTION_LESSON,
  ACTIONS,
  ADDITION_LESSON,
  CLAUSE_LESSON,
  CONDITION_LESSON,
  IMPORTS_LESSON,
  REACH_LESSON,
  STEP_LESSONS,
  SUBJECTS,
  type Action,
} from './examples.ts';
import { grounded } from './ground.ts';
import { codeNamesIn, fileNamesIn, isDefined, isIn, isNameIn, isPlanned, wordsToFind, type Ground } from './named.ts';
import { clausesOf } from './spans.ts';
import { STEPS, type Kind, type Step, type StepOf, type Swap } from './step.ts';

/** Beside its code, as in "Use A instead of B". */
const WORDS_OF_A_BARE_REQUEST = 3;

const ACTION_NAMES = Object.keys(ACTIONS) as Action[];
const ACTION_FORM = z.object({
  about: z.enum(SUBJECTS),
  does: z.enum(ACTION_NAMES),
  also: z.enum(['nothing', ...ACTION_NAMES]),
});
const ADDITION_FORM = z.object({ adds: z.enum(['code', 'comment']) });
const CLAUSE_FORM = z.object({ wants: z.enum(['change', 'keep']) });
const CONDITION_FORM = z.object({ only: z.string().max(100) });
const REACH_FORM = z.object({ means: z.enum(['all', 'some']) });
const IMPORTS_FORM = z.object({ imports: z.enum(['remove', 'keep', 'not mentioned']) });

/** Has the model say once what an instruction asks for: first one or two kinds of change, then the particulars of each. */
export async function planOf(ask: Ask, ground: Ground, given?: Action): Promise<Plan> {
  const { instruction, texts, onlyComments } = ground;
  const known = given ?? (isBareRename(ground) ? 'rename' : undefined);
  const { does, also } = known
    ? { does: known, also: 'nothing' as const }
    : await fill(ask, instruction, ACTION_LESSON, ACTION_FORM);
  const kinds = (also === 'nothing' || (also === 'add type hints' && !ground.takesTypes) ? [does] : [does, also]).map(
    (action): Kind => (onlyComments && /^(change|types|spacing)$/.test(ACTIONS[action]) ? 'reword' : ACTIONS[action]),
  );
  const planned: Step[] = [];
  for (const kind of new Set(kinds)) {
    const step = await stepOf(ask, kind, ground);
    if (step.kind !== planned[0]?.kind) planned.push(step);
  }
  planned[0] = await withFurtherPairs(ask, planned[0]!, planned, ground);
  const unplanned: string[] = [];
  for (const name of codeNamesIn(instruction, texts))
    if (!isPlanned(name, planned) && !(await isSpared(ask, instruction, name))) unplanned.push(name);
  // The import that a change needs is easier to see than the change.
  if (unplanned.length > 0 && planned.every((step) => step.kind === 'insert' && step.where === 'imports')) {
    const change = await stepOf(ask, 'change', ground);
    if (unplanned.some((name) => isPlanned(name, [change]))) planned.unshift(change);
  }
  const plan = combined(planned, instruction);
  const steps: Step[] = [];
  for (const step of plan.steps) {
    const meant = await withoutSpared(
      ask,
      ground,
      withScopes(withLikeCalls(step, unplanned, ground), unplanned, ground),
    );
    const reaching = withNeighbours(await withReach(ask, instruction, meant), ground);
    steps.push(
      reaching.kind === 'remove' ? { ...reaching, clues: cluesIn(plan.steps, unplanned, instruction) } : reaching,
    );
  }
  return { ...plan, steps, overlooked: unplanned.filter((name) => !isPlanned(name, steps)) };
}

/** In "old_name => new_name", a model sees no request at all. */
function isBareRename({ instruction, texts }: Ground): boolean {
  const pairs = [...instruction.matchAll(/(?<![\w$.(])([\w$]+)`? ?(?:[=-]>|→) ?`?([\w$]+)(?![\w$(]|\.\w)/g)];
  const names = pairs.flatMap(([, old, next]) => [old!, next!]);
  return (
    pairs.length > 0 &&
    names.every(isDistinctive) &&
    pairs.every(([, old]) => isIn(texts, old!)) &&
    codeNamesIn(instruction, texts).every((name) => names.includes(name))
  );
}

async function stepOf(ask: Ask, kind: Kind, ground: Ground): Promise<Step> {
  const { instruction, onlyComments } = ground;
  const request =
    kind === 'rename' || kind === 'remove'
      ? withNamesMarked(instruction)
      : kind === 'reword'
        ? await withoutKept(ask, instruction)
        : instruction;
  const step = grounded({ kind, ...(await fill(ask, request, STEP_LESSONS[kind], STEPS[kind])) } as Step, ground);
  if (step.kind === 'rename' && !step.names.some(({ old }) => isIn(ground.texts, old))) {
    const marked = withNamesMarked(instruction, (word) => isDistinctive(word) || isNameIn(ground.texts, word));
    if (marked !== request)
      return grounded({ kind: 'rename', ...(await fill(ask, marked, STEP_LESSONS.rename, STEPS.rename)) }, ground);
  }
  // Free words for each function are its documentation, however the request calls them.
  const isForFunctions =
    step.kind === 'insert' &&
    !step.text &&
    step.find.every((name) => isDefined(ground.texts, name)) &&
    (step.in.length > 0 || /^(before|body)$/.test(step.where));
  const documents =
    isForFunctions &&
    (onlyComments || (await fill(ask, instruction, ADDITION_LESSON, ADDITION_FORM)).adds === 'comment');
  return documents ? stepOf(ask, 'document', ground) : step;
}

/** Of two replacements or renames, a model often sees only the first. A clause that names other code is read on its own. */
async function withFurtherPairs(ask: Ask, first: Step, planned: Step[], ground: Ground): Promise<Step> {
  const { instruction, texts } = ground;
  let step = first;
  for (const clause of step.kind === 'change' || step.kind === 'rename' ? clausesOf(instruction).slice(1) : []) {
    const names =
      step.kind === 'change' ? codeNamesIn(clause, texts) : wordsToFind(clause).filter((word) => isNameIn(texts, word));
    const isOpen = names.length > 0 && !names.some((name) => isPlanned(name, [step, ...planned]));
    if (!isOpen || (await fill(ask, clause, CLAUSE_LESSON, CLAUSE_FORM)).wants === 'keep') continue;
    const other = await stepOf(ask, step.kind as Kind, { ...ground, instruction: clause });
    const isOwn = ({ old, new: next }: Swap): boolean =>
      names.some((name) => hasTerm(old, name)) && isIn(texts, old) && hasTerm(clause, next);
    if (step.kind === 'change' && other.kind === 'change') {
      const own = other.swaps.filter(isOwn);
      step = { ...step, swaps: [...step.swaps, ...own], find: [...step.find, ...own.map(({ old }) => old)] };
    } else if (step.kind === 'rename' && other.kind === 'rename' && other.names.some(isOwn)) {
      if ((await fill(ask, clause, ACTION_LESSON, ACTION_FORM)).does !== 'rename') continue;
      const what = other.what === step.what ? step.what : 'any';
      step = { ...step, what, names: [...step.names, ...other.names.filter(isOwn)] };
    }
  }
  return step;
}

/** Told to leave the strings alone, a model plans to change the strings. */
async function withoutKept(ask: Ask, instruction: string): Promise<string> {
  const [first, ...others] = instruction.split(/(?<=[.!?])\s+|(?<=。)/);
  const wanted = [first];
  for (const sentence of others)
    if ((await fill(ask, sentence, CLAUSE_LESSON, CLAUSE_FORM)).wants === 'change') wanted.push(sentence);
  return wanted.join(' ');
}

/** A model also lists what the request names only in order to spare it. It can tell that of a clause, but not of the whole. */
async function isSpared(ask: Ask, instruction: string, name: string): Promise<boolean> {
  const clauses = clausesOf(instruction);
  const at = clauses.findIndex((clause) => hasTerm(clause, name, hasTerm(instruction, name) ? '' : 'i'));
  return at > 0 && (await fill(ask, clauses[at]!, CLAUSE_LESSON, CLAUSE_FORM)).wants === 'keep';
}

/** Those of the files that the request names in order to leave them alone. */
export async function sparedFiles(ask: Ask, instruction: string, labels: string[]): Promise<string[]> {
  const spared: string[] = [];
  for (const name of new Set(fileNamesIn(instruction).split(' '))) {
    const named = labels.filter((label) => name && `/${label}`.endsWith(`/${name}`));
    if (named.length > 0 && named.length < labels.length && (await isSpared(ask, instruction, name)))
      spared.push(...named);
  }
  return spared;
}

async function withoutSpared(ask: Ask, { instruction, texts }: Ground, step: Step): Promise<Step> {
  if (step.kind === 'spacing') return step;
  const terms = step.kind === 'remove' ? step.targets.map(({ find }) => find) : step.kind === 'change' ? step.find : [];
  const addsToAll = step.kind === 'document' || step.kind === 'types';
  const defined = addsToAll ? wordsToFind(instruction).filter((word) => isDefined(texts, word)) : [];
  const spared: string[] = [];
  for (const name of new Set([...step.in, ...terms.slice(1), ...defined].filter(Boolean)))
    if (await isSpared(ask, instruction, name)) spared.push(name);
  const isMeant = (name: string, at: number): boolean => at === 0 || !spared.includes(name);
  const meant = { ...step, spared, in: step.in.filter((name) => !spared.includes(name)) };
  if (meant.kind === 'change') return { ...meant, find: meant.find.filter(isMeant) };
  return meant.kind === 'remove'
    ? { ...meant, targets: meant.targets.filter(({ find }, at) => isMeant(find, at)) }
    : meant;
}

/** Of several functions whose calls are to change alike, a model often lists the first alone. */
function withLikeCalls(step: Step, names: string[], { instruction, texts }: Ground): Step {
  if (step.kind !== 'change' || step.swaps.length > 0) return step;
  const isCalled = (name: string): boolean => isIn(texts, `${name.replace(/\($/, '')}(`);
  const clause = clausesOf(instruction).find((each) => step.find.some((term) => isCalled(term) && hasTerm(each, term)));
  return { ...step, find: [...step.find, ...names.filter((name) => isCalled(name) && hasTerm(clause ?? '', name))] };
}

/** Where comments or types are to be added, the functions and classes that the request names are the ones meant. */
function withScopes(step: Step, names: string[], { texts }: Ground): Step {
  if (step.kind !== 'document' && step.kind !== 'types') return step;
  return { ...step, in: [...step.in, ...names.filter((name) => isDefined(texts, name))] };
}

/** The imports that are to go, and the names, quotations and routes for which no step accounts. */
const cluesIn = (steps: Step[], unplanned: string[], instruction: string): string[] => [
  ...steps
    .flatMap((step) => (step.kind === 'remove' ? step.targets : []))
    .flatMap(({ what, find }) => (what === 'import' && find) || []),
  ...unplanned,
  ...(instruction.match(/(?<=\s)\/[\w/:-]+|(?<=\s['"])[^'"\n]+(?=['"])/g) ?? []),
];

/** A change that joins or reorders two lines must see both. */
function withNeighbours(step: Step, { instruction, texts }: Ground): Step {
  if (step.kind !== 'change' || step.swaps.length > 0) return step;
  // Names that stand side by side in the request are to change alike, each on its own.
  const isListed = (name: string): boolean =>
    step.find.some((term) => {
      const [one, other] = [name, term.replace(/\($/, '')].map(literalPattern);
      return (
        one !== other && new RegExp(`${one}\\S* (\\S+ )?\\W?${other}|${other}\\S* (\\S+ )?\\W?${one}`).test(instruction)
      );
    });
  const isOther = (name: string): boolean =>
    !isIn([...step.in, ...(step.spared ?? [])], name) && !(isIn(step.find, name) && isListed(name));
  return { ...step, beside: codeNamesIn(instruction, texts).filter(isOther) };
}

/** Plain swaps need no model at their sites, and a plain swap of names is a rename. */
async function withReach(ask: Ask, instruction: string, step: Step): Promise<Step> {
  if (step.kind !== 'change' || step.swaps.length === 0) return step;
  const condition = await conditionOf(ask, instruction, step);
  if (condition) return { ...step, condition };
  const isName = (text: string): boolean => /^[\w$]+$/.test(text) && isDistinctive(text);
  const areNames = step.swaps.every((swap) => isName(swap.old) && isName(swap.new));
  return areNames && step.find.every((term) => step.swaps.some(({ old }) => old === term))
    ? { kind: 'rename', names: step.swaps, what: 'any', in: step.in, except: ['comments', 'strings'] }
    : { ...step, isPlain: true };
}

/** The words that limit the swaps to some places, unless they are names that code goes by. */
async function conditionOf(ask: Ask, instruction: string, step: StepOf<'change'>): Promise<string | undefined> {
  const inSwaps = step.swaps.map((swap) => `${swap.old} ${swap.new}`).join(' ');
  const besideSwaps = (text: string): string[] =>
    wordsOf(text).filter((word) => !wordsOf(inSwaps).includes(word) && !(word.length > 4 && inSwaps.includes(word)));
  if (besideSwaps(instruction).length <= WORDS_OF_A_BARE_REQUEST) return undefined;
  const { only } = await fill(ask, instruction, CONDITION_LESSON, CONDITION_FORM);
  const isByName = [...step.in, ...(step.spared ?? [])].some((name) => hasTerm(only, name)) || fileNamesIn(only) !== '';
  const isTheRequest = step.swaps.some((swap) => only.includes(swap.old) && only.includes(swap.new));
  if (isByName || besideSwaps(only).length <= (isTheRequest ? WORDS_OF_A_BARE_REQUEST : 0)) return undefined;
  return (await fill(ask, only, REACH_LESSON, REACH_FORM)).means === 'some' ? only : undefined;
}

export async function hasCondition(ask: Ask, instruction: string): Promise<boolean> {
  const { only } = await fill(ask, instruction, CONDITION_LESSON, CONDITION_FORM);
  return only.trim() !== '' && (await fill(ask, only, REACH_LESSON, REACH_FORM)).means === 'some';
}

export async function asksToRemoveImports(ask: Ask, instruction: string): Promise<boolean> {
  return (await fill(ask, instruction, IMPORTS_LESSON, IMPORTS_FORM)).imports === 'remove';
}

/** Amid prose, a small model takes a word for a name only if it stands out. */
const withNamesMarked = (instruction: string, isName = isDistinctive): string =>
  instruction.replace(/`[^`]*`|"[^"]*"|(?<=^|\s)[\w$]+(?=[,.;:]?(\s|$))/g, (word) =>
    /^[\w$]/.test(word) && isName(word) ? `\`${word}\`` : word,
  );

async function fill<Form extends z.ZodObject>(
  ask: Ask,
  request: string,
  lesson: Lesson<object>,
  form: Form,
): Promise<z.output<Form>> {
  return JSON.parse(await ask({ messages: taught(lesson, request), ...shapedAs(form) })) as z.output<Form>;
}
