import * as z from 'zod';

export interface Command<Input extends z.ZodObject, Output, Update> {
  input: Input;
  /** Never set: it only carries the types of the result and of the updates that come before it. */
  types?: { output: Output; update: Update };
}

/** `command<Output, Update>()({ …input fields })`. Unknown fields are refused, never dropped. */
export function command<Output = void, Update = never>(): <Shape extends z.ZodRawShape>(
  shape: Shape,
) => Command<z.ZodObject<Shape, z.core.$strict>, Output, Update> {
  return (shape) => ({
    input: z.strictObject(shape),
  });
}
