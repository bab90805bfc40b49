import * as z from 'zod';
import { shapedAs } from '../../../inference/replies/own-schema.ts';
import type { Ask } from '../model.ts';
import { KIND_EXAMPLES, STEP_EXAMPLES } from './examples.ts';
import { STEPS, type Kind, type Step } from './step.ts';

const IN_COMMENTS: Kind[] = ['rename', 'remove', 'document', 'reword', 'insert'];

/** Has the model say once what an instruction asks for: first which kinds of change, then the particulars of each. */
export async function planSteps(ask: Ask, instruction: string, onlyComments: boolean): Promise<Step[]> {
  async function fill<Shape extends z.ZodObject>(examples: string, shape: Shape): Promise<z.output<Shape>> {
    const messages = [
      { role: 'system' as const, content: examples },
      { role: 'user' as const, content: instruction },
    ];
    return JSON.parse(await ask({ messages, ...shapedAs(shape) })) as z.output<Shape>;
  }
  const allowed = onlyComments ? IN_COMMENTS : (Object.keys(STEPS) as Kind[]);
  const { kinds } = await fill(KIND_EXAMPLES, z.object({ kinds: z.array(z.enum(allowed)).min(1).max(3) }));
  const steps: Step[] = [];
  for (const kind of new Set(kinds)) steps.push({ kind, ...(await fill(STEP_EXAMPLES[kind], STEPS[kind])) } as Step);
  return steps;
}
