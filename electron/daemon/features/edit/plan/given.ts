import * as z from 'zod';
import { HomeswarmError } from '../../../../contract/errors.ts';
import { refuseBadPattern } from '../../../../contract/parameters.ts';
import { namesBroughtBy } from '../sites/imports.ts';
import { piecesIn } from '../sites/pattern.ts';
import { importsLast, withRemovalsJoined } from './combine.ts';
import { describeStep } from './describe.ts';
import { STEPS, type Step, type StepOf } from './step.ts';

/** @limit `steps` of one edit */
const MOST_STEPS = 50;
/** @limit {characters} `find` or `to` in a step of an edit */
const LONGEST_TEXT = 4000;

const WHAT = {
  rename: STEPS.rename.shape.what.options,
  replace: ['code', 'strings', 'comments', 'text'],
  remove: ['definition', 'import', 'call', 'argument', 'comment', 'docstring', 'line'],
  insert: STEPS.insert.shape.where.options,
  document: [...STEPS.document.shape.what.element.options, 'field'],
  types: STEPS.types.shape.what.options,
  translate: ['prose', 'comments', 'docstrings', 'strings', 'text'],
  rewrite: ['line', 'block', 'comments', 'docstrings', 'strings', 'text'],
} as const;

type Verb = keyof typeof WHAT;

const NEEDED: Partial<Record<Verb, ('what' | 'find' | 'to')[]>> = {
  rename: ['find', 'to'],
  replace: ['find', 'to'],
  remove: ['what'],
  insert: ['what', 'to'],
  translate: ['to'],
};

const givenStep = z.strictObject({
  do: z.enum(Object.keys(WHAT) as Verb[]),
  what: z.string().optional(),
  find: z.string().max(LONGEST_TEXT).optional(),
  to: z.string().max(LONGEST_TEXT).optional(),
  in: z.array(z.string()).optional(),
  except: z.array(z.string()).optional(),
  match: z.string().optional(),
});

export const givenSteps = z.array(givenStep).max(MOST_STEPS);

type Given = z.output<typeof givenStep>;
/** Its `what` is one that its verb takes. */
type Checked = { [Own in Verb]: Omit<Given, 'do' | 'what'> & { do: Own; what?: (typeof WHAT)[Own][number] } }[Verb];

/** Whether code alone can do a step. */
export const isMechanical = ({ kind, typed }: Step): boolean =>
  /^(rename|replace|remove|insert)$/.test(kind) || Boolean(typed);

/** Steps speak for themselves, unless a model is to rewrite something. */
export function requestOf(instruction?: string, given: Given[] = []): { instruction: string; steps?: Step[] } {
  const steps = given.length > 0 ? stepsOf(given) : undefined;
  if (instruction !== undefined) return { instruction, steps };
  if (!steps || given.some((step) => step.do === 'rewrite'))
    throw new HomeswarmError('invalid', 'instruction is missing.', { remedy: 'Say in words what is to change.' });
  return { instruction: steps.map((step) => describeStep(step, false)).join('; '), steps };
}

/** The caller's own plan, which no model has to read out of an instruction. */
function stepsOf(given: Given[]): Step[] {
  const steps: Step[] = [];
  given.forEach((each, at) => {
    refuseFaulty(each, `Step ${at + 1}`);
    const step = { ...stepOf(each), match: each.match || undefined, isGiven: true };
    const last = steps.at(-1);
    // Most languages write both alike, and no text is to be translated twice.
    if (step.kind === 'reword' && last?.kind === 'reword' && areHalves(step, last)) last.what = 'both';
    else steps.push(step);
  });
  const added = steps.filter(addsImport);
  // An import whose name another one brings is moved, so it goes although the name is in use.
  const others = withRemovalsJoined(steps)
    .filter((step) => !addsImport(step))
    .map((step) =>
      step.kind === 'remove' ? { ...step, reimported: added.flatMap(({ text }) => namesBroughtBy(text)) } : step,
    );
  return [...importsLast(others), ...added];
}

export const addsImport = (step: Step): step is StepOf<'insert'> => step.kind === 'insert' && step.where === 'imports';

const areHalves = (one: StepOf<'reword'>, other: StepOf<'reword'>): boolean =>
  [one.what, other.what].sort().join() === 'comments,docstrings' &&
  JSON.stringify({ ...one, what: '' }) === JSON.stringify({ ...other, what: '' });

function refuseFaulty(step: Given, name: string): asserts step is Checked {
  const refuse = (problem: string, remedy: string): never => {
    throw new HomeswarmError('invalid', `${name} (${step.do}) ${problem}.`, { remedy });
  };
  const choices: readonly string[] = WHAT[step.do];
  if (step.what && !choices.includes(step.what))
    refuse(`cannot have what "${step.what}"`, `Use ${choices.join(', ')}.`);
  for (const key of NEEDED[step.do] ?? [])
    if (key === 'to' && step.do === 'replace' ? step.to === undefined : !step[key]?.trim())
      refuse(`has no ${key}`, key === 'what' ? `Give one of ${choices.join(', ')}.` : 'Give it.');
  const needsPlace = step.do === 'remove' ? /^(definition|call|argument|line)$/ : /^(before|after)$/;
  if (needsPlace.test(step.what ?? '') && !step.find?.trim() && !step.match && !step.in?.length)
    refuse('does not say where', 'Give find or match.');
  refuseBadPattern(`match of ${name.toLowerCase()}`, step.match);
  if (step.do !== 'replace') return;
  const old = piecesIn(step.find!);
  if (old[0]!.hole === 'any' || old.every(({ hole }) => hole))
    refuse('would match anywhere', 'Start find with some code or with $A, and give it some fixed text.');
  const count = (pieces: typeof old, text: string): number => pieces.filter((piece) => piece.text === text).length;
  const next = piecesIn(step.to!);
  const unknown = next.find(({ hole, text }) => hole && count(old, text) < (text === '$$$' ? count(next, text) : 1));
  if (unknown) refuse(`has ${unknown.text} in to, but not in find`, 'Give each hole the same name in both.');
}

/** A declaration is known by its name alone, without `()` or Ruby's `?`. */
const declaredName = (name: string): string => name.replace(/[?!]?(\(\))?$/, '');

function stepOf({ do: verb, what, find = '', to = '', in: scopes = [], except = [] }: Checked): Step {
  const limits = { in: scopes.map(declaredName), spared: except.map(declaredName) };
  const terms = find.trim() ? [find.trim()] : [];
  const which = except.includes('private') ? ('only public' as const) : ('all' as const);
  // Where comments or types are added, what is to be found is a definition.
  const named = { ...limits, in: [...scopes, ...terms].map(declaredName), which };
  switch (verb) {
    case 'rename': {
      const kept = (['comments', 'strings'] as const).filter((each) => except.includes(each));
      return {
        kind: verb,
        names: [{ old: find.trim(), new: to.trim() }],
        what: what ?? 'any',
        ...limits,
        except: kept,
      };
    }
    case 'replace':
      return { kind: verb, find, to, place: what, ...limits };
    case 'remove':
      return { kind: verb, targets: [{ what: what!, find: find.trim() }], if: '', ...limits };
    case 'insert':
      return { kind: verb, where: what!, find: terms, text: to, ...limits };
    case 'document':
      if (what === 'field') return { kind: verb, what: [], fields: terms, ...limits, which };
      return { kind: verb, what: what ? [what] : ['function', 'class'], ...named };
    case 'types': {
      if (!to && find.trim() === 'return') return { kind: verb, what: 'returns', ...limits, which };
      const typed = { name: find.trim() || 'return', type: to.trim() };
      return { kind: verb, what: what ?? 'all', ...named, ...(to && { in: limits.in, typed }) };
    }
    case 'translate': {
      const own = what ?? 'prose';
      return { kind: 'reword', what: own === 'prose' ? 'both' : own, find: terms, language: to, ...limits };
    }
    case 'rewrite': {
      const own = what ?? 'line';
      return own === 'line' || own === 'block'
        ? { kind: 'change', swaps: [], find: terms, span: own, ...limits }
        : { kind: 'reword', what: own, find: terms, language: '', ...limits };
    }
  }
}
