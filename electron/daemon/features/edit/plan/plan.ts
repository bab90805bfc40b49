import * as z from 'zod';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import type { Ask } from '../model.ts';
import { ACTION_LESSON, ACTIONS, STEP_LESSONS, type Action, type Lesson } from './examples.ts';
import { STEPS, type Kind, type Step } from './step.ts';

const ACTION_NAMES = Object.keys(ACTIONS) as Action[];
const ACTION_FORM = z.object({ does: z.enum(ACTION_NAMES), also: z.enum(['nothing', ...ACTION_NAMES]) });

/** Has the model say once what an instruction asks for: first one or two kinds of change, then the particulars of each. */
export async function planSteps(ask: Ask, instruction: string, onlyComments: boolean): Promise<Step[]> {
  async function fill<Form extends z.ZodObject>(
    { rule, examples }: Lesson<object>,
    form: Form,
  ): Promise<z.output<Form>> {
    // The lesson comes first, so that a server reads it once for all jobs.
    const messages = [
      { role: 'system' as const, content: rule },
      ...examples.flatMap(([request, filled]) => [
        { role: 'user' as const, content: request },
        { role: 'assistant' as const, content: JSON.stringify(filled) },
      ]),
      { role: 'user' as const, content: instruction },
    ];
    return JSON.parse(await ask({ messages, ...shapedAs(form) })) as z.output<Form>;
  }
  const { does, also } = await fill(ACTION_LESSON, ACTION_FORM);
  const kinds = (also === 'nothing' ? [does] : [does, also]).map((action): Kind =>
    onlyComments && /^(change|types|spacing)$/.test(ACTIONS[action]) ? 'reword' : ACTIONS[action],
  );
  const steps: Step[] = [];
  for (const kind of new Set(kinds)) steps.push({ kind, ...(await fill(STEP_LESSONS[kind], STEPS[kind])) } as Step);
  return steps;
}
