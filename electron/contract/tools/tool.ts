import * as z from 'zod';
import { jsonSchema, references } from '../commands/tasks.ts';
import { fromJsonParameter } from '../sprawl.ts';

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  /** Read by the calling model, and paid for in every one of its conversations. */
  description: string;
  input: Input;
  /** It changes nothing, so clients may run it without asking. */
  readOnly?: boolean;
  /** Claude Code puts it in the first request and not behind its tool search. */
  alwaysLoad?: boolean;
}

export function tool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  traits: Pick<Tool, 'readOnly' | 'alwaysLoad'> = {},
): Tool<z.ZodObject<Shape, z.core.$strict>> {
  return { description, input: z.strictObject(shape), ...traits };
}

const asList = (value: unknown): unknown => {
  const parsed = fromJsonParameter(value);
  return typeof value === 'string' && !Array.isArray(parsed) ? [value] : parsed;
};

export const filesParameter = z.preprocess(asList, references);
export const objectParameter = z.preprocess(fromJsonParameter, jsonSchema);
export const count = z.number().min(1).transform(Math.trunc);
export const offset = z.number().min(0).transform(Math.trunc).default(0).describe('Where to continue a long result');
export const backend = z.string().optional();
export const task_id = z.string();

export const samplingParameters = {
  max_tokens: count.optional(),
  temperature: z.number().min(0).max(2).optional(),
  top_p: z.number().min(0).max(1).optional(),
};
