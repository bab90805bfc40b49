import { distance } from 'fastest-levenshtein';
import type * as z from 'zod';
import { HomeswarmError } from './errors.ts';
import { formatCount, head } from './text.ts';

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
    const known = Object.keys(schema.shape);
    const unknown = issue.keys.slice(0, 10).map((key) => head(key, 64));
    const meant = new Set(unknown.flatMap((key) => nearest(key, known) ?? []));
    const hint = meant.size > 0 ? `, probably meant as ${[...meant].join(', ')}` : '';
    return `unknown parameter ${unknown.join(', ')} (it takes: ${known.join(', ') || 'none'})${hint}`;
  });
  throw new HomeswarmError('invalid', `Invalid input to ${name}: ${problems.join('; ')}.`, {
    plain: { text: inPlainWords(schema, input) },
  });
}

const TYPES: Record<string, string> = { int: 'a whole number', number: 'a number', string: 'text', array: 'a list' };
const PARTS: Record<string, string> = { string: ' characters', array: ' items' };

/** The first fault, for someone who filled in a form. A schema's own words go before these. */
function inPlainWords(schema: z.ZodObject, input: unknown): string {
  const { path, message } = schema.safeParse(input, { error: plainIssue }).error!.issues[0]!;
  const field = Object.keys(input ?? {}).length > 1 && path.findLast((key) => typeof key === 'string');
  return `${field ? `The ${field.replace(/_|(?=[A-Z])/g, ' ').toLowerCase()}` : 'It'} ${message}.`;
}

function plainIssue(issue: z.core.$ZodRawIssue): string {
  if (issue.code === 'invalid_type')
    return issue.input === undefined ? 'is missing' : `must be ${TYPES[issue.expected] ?? 'of another kind'}`;
  if (issue.code === 'unrecognized_keys') return `has no place for ${head(issue.keys.join(', '), 64)}`;
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return 'is not one that can be used here';
  const parts = PARTS[issue.origin];
  if (parts && issue.code === 'too_small' && issue.minimum === 1) return 'must not be empty';
  const [limit, within, beyond] =
    issue.code === 'too_small' ? [issue.minimum, 'at least', 'more than'] : [issue.maximum, 'at most', 'less than'];
  return `must ${parts ? 'have' : 'be'} ${issue.inclusive ? within : beyond} ${formatCount(Number(limit))}${parts ?? ''}`;
}

/** The name that `given` is a slip for, if any is close enough. */
function nearest(given: string, names: string[]): string | undefined {
  const away = (name: string): number => distance(given.toLowerCase(), name.toLowerCase());
  return names.filter((name) => away(name) <= Math.ceil(name.length / 3)).sort((a, b) => away(a) - away(b))[0];
}
