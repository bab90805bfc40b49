import type * as z from 'zod';
import { HomeswarmError } from './errors.ts';

/** Parses the input of a command or tool, or says in one message everything that is wrong with it. */
export function validate<Schema extends z.ZodObject>(schema: Schema, input: unknown, name: string): z.output<Schema> {
  let parsed;
  try {
    parsed = schema.safeParse(input);
  } catch (error) {
    // zod passes a list's faults as arguments, of which the stack holds some 100,000.
    if (!(error instanceof RangeError)) throw error;
    throw new HomeswarmError('invalid', `Invalid input to ${name}: a long list is all wrong. Check its items' type.`);
  }
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, 10).map((issue) => {
    if (issue.code !== 'unrecognized_keys' || issue.path.length > 0) {
      return `${issue.path.join('.') || 'input'}: ${issue.message.replace(/^Invalid input: /, '')}`;
    }
    const known = Object.keys(schema.shape).join(', ') || 'none';
    return `unknown parameter ${issue.keys.join(', ')} (it takes: ${known})`;
  });
  throw new HomeswarmError('invalid', `Invalid input to ${name}: ${problems.join('; ')}.`);
}
