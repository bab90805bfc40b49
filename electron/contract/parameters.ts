import * as z from 'zod';
import { HomeswarmError, messageOf } from './errors.ts';
import { LIMITS } from './limits.ts';

export const filledText = z.string().regex(/\S/, 'must not be empty');
export const filesParameter = z.array(filledText.max(LIMITS.pathLength)).max(LIMITS.references);
export const someFiles = filesParameter.min(1);
/** An empty one counts as left out, since a strict schema lets a model write nothing else there. */
export const objectParameter = z
  .record(z.string(), z.unknown())
  .transform((value) => (Object.keys(value).length > 0 ? value : undefined));
export const count = z.number().min(1).transform(Math.trunc);
export const offset = z.number().min(0).transform(Math.trunc).default(0).describe('Where to continue a long result');
export const backend = z.string().optional();
export const task_id = z.string();

export const samplingParameters = {
  max_tokens: count.optional(),
  temperature: z.number().min(0).max(2).optional(),
  top_p: z.number().min(0).max(1).optional(),
};

export interface Sampling {
  maxTokens?: number;
  temperature?: number;
  topP?: number;
}

export const samplingOf = ({
  max_tokens,
  temperature,
  top_p,
}: z.output<z.ZodObject<typeof samplingParameters>>): Sampling => ({
  maxTokens: max_tokens,
  temperature,
  topP: top_p || undefined,
});

export const patternParameter = z.string().max(1000).optional();

export function refuseBadPattern(name: string, pattern?: string): void {
  try {
    if (pattern) new RegExp(pattern);
  } catch (error) {
    const cause = `${name} is no regular expression (${messageOf(error)}).`;
    throw new HomeswarmError('invalid', `${cause} Put \\ before a sign that is meant as it stands.`);
  }
}
