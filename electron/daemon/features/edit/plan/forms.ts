// What the model is asked under a schema, where its commands do not spell a change.
import * as z from 'zod';
import { taught, type Lesson } from '../../../inference/lesson.ts';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import type { Ask } from '../model.ts';
import { fixedPartsOf } from '../replies/by-example.ts';
import { wordsOf } from '../replies/merge.ts';
import { hasTerm, isDistinctive } from '../sites/file.ts';
import { COMMENTS_LESSON, CONDITION_LESSON, IMPORTS_LESSON, REACH_LESSON, STEP_LESSONS } from './examples.ts';
import { grounded } from './ground.ts';
import { fileNamesIn, type Ground } from './named.ts';
import { clausesOf } from './spans.ts';
import { STEPS, type Step, type StepOf } from './step.ts';

/** Beside its code, as in "Use A instead of B". */
const WORDS_OF_A_BARE_REQUEST = 3;

const CONDITION_FORM = z.object({ only: z.string().max(100) });
const COMMENTS_FORM = z.object({ comments: z.enum(['change', 'keep', 'not mentioned']) });
const REACH_FORM = z.object({ means: z.enum(['all', 'some']) });
const IMPORTS_FORM = z.object({ imports: z.enum(['remove', 'keep', 'not mentioned']) });

export async function formFor(ask: Ask, kind: keyof typeof STEP_LESSONS, text: string, ground: Ground): Promise<Step> {
  const request = kind === 'rename' || kind === 'remove' ? withNamesMarked(text) : text;
  return grounded({ kind, ...(await fill(ask, request, STEP_LESSONS[kind], STEPS[kind])) } as Step, ground);
}

/** A model may leave out of its commands that a rename is to spare the comments. It is asked where one has the name. */
export async function withKeptText(ask: Ask, step: Step, { instruction, texts }: Ground): Promise<Step> {
  if (step.kind !== 'rename' || clausesOf(instruction).length === 1) return step;
  const comments = texts.flatMap((text) => text.match(/(^\s*\*|\/[/*]|#).*/gm) ?? []).join('\n');
  if (!step.names.some(({ old }) => hasTerm(comments, old))) return step;
  const { comments: wish } = await fill(ask, instruction, COMMENTS_LESSON, COMMENTS_FORM);
  return wish === 'keep' ? { ...step, except: [...step.except, 'comments'] } : step;
}

/** Plain swaps need no model at their sites, and a plain swap of names is a rename. */
export async function withReach(ask: Ask, instruction: string, step: Step): Promise<Step> {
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
  // An example's arguments may have become letters in the swaps.
  const bare = (text: string): string => text.replace(/\([^()]*\)/g, '()');
  const isQuoted = (code: string): boolean => bare(only).includes(fixedPartsOf(bare(code))[0] ?? code);
  const isTheRequest = step.swaps.some((swap) => isQuoted(swap.old) && isQuoted(swap.new));
  if (isByName || besideSwaps(isTheRequest ? bare(only) : only).length <= (isTheRequest ? WORDS_OF_A_BARE_REQUEST : 0))
    return undefined;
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
const withNamesMarked = (instruction: string): string =>
  instruction.replace(/`[^`]*`|"[^"]*"|(?<=^|\s)[\w$]+(?=[,.;:]?(\s|$))/g, (word) =>
    /^[\w$]/.test(word) && isDistinctive(word) ? `\`${word}\`` : word,
  );

async function fill<Form extends z.ZodObject>(
  ask: Ask,
  request: string,
  lesson: Lesson<object>,
  form: Form,
): Promise<z.output<Form>> {
  return JSON.parse(await ask({ messages: taught(lesson, request), ...shapedAs(form) })) as z.output<Form>;
}
