import * as z from 'zod';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import type { Ask } from '../model.ts';
import { isDistinctive } from '../sites/choose-mentions.ts';
import {
  ACTION_LESSON,
  ACTIONS,
  FATE_LESSON,
  IMPORTS_LESSON,
  STEP_LESSONS,
  type Action,
  type Lesson,
} from './examples.ts';
import { STEPS, type FormOf, type Kind, type Step } from './step.ts';

const ACTION_NAMES = Object.keys(ACTIONS) as Action[];
const ACTION_FORM = z.object({ does: z.enum(ACTION_NAMES), also: z.enum(['nothing', ...ACTION_NAMES]) });
const FATE_FORM = z.object({ it: z.enum(['is removed', 'stays']) });
const IMPORTS_FORM = z.object({ imports: z.enum(['remove', 'keep', 'not mentioned']) });

/** Has the model say once what an instruction asks for: first one or two kinds of change, then the particulars of each. */
export async function planSteps(ask: Ask, instruction: string, onlyComments: boolean): Promise<Step[]> {
  const { does, also } = await fill(ask, instruction, ACTION_LESSON, ACTION_FORM);
  const kinds = (also === 'nothing' ? [does] : [does, also]).map((action): Kind =>
    onlyComments && /^(change|types|spacing)$/.test(ACTIONS[action]) ? 'reword' : ACTIONS[action],
  );
  const steps: Step[] = [];
  for (const kind of new Set(kinds)) {
    const request = kind === 'rename' || kind === 'remove' ? withNamesMarked(instruction) : instruction;
    const form = await fill(ask, request, STEP_LESSONS[kind], STEPS[kind]);
    if ('targets' in form) form.targets = await withoutKept(ask, request, form.targets);
    steps.push({ kind, ...form, ...('swaps' in form && { find: form.swaps.map(({ old }) => old) }) } as Step);
  }
  return steps;
}

type Targets = FormOf<'remove'>['targets'];

/** A model also lists what the request only names in order to spare it. */
async function withoutKept(ask: Ask, request: string, targets: Targets): Promise<Targets> {
  const isNamed = ({ what, find }: Targets[number]): boolean => what !== 'import' && find !== '';
  if (targets.filter(isNamed).length < 2) return targets;
  const meant: Targets = [];
  for (const target of targets)
    if (!isNamed(target) || (await fill(ask, `${request}\n${target.find}`, FATE_LESSON, FATE_FORM)).it !== 'stays')
      meant.push(target);
  return meant.length > 0 ? meant : targets.slice(0, 1);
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
  { rule, examples }: Lesson<object>,
  form: Form,
): Promise<z.output<Form>> {
  // The lesson comes first, so that a server reads it once for all jobs.
  const messages = [
    { role: 'system' as const, content: rule },
    ...examples.flatMap(([example, filled]) => [
      { role: 'user' as const, content: example },
      { role: 'assistant' as const, content: JSON.stringify(filled) },
    ]),
    { role: 'user' as const, content: request },
  ];
  return JSON.parse(await ask({ messages, ...shapedAs(form) })) as z.output<Form>;
}
