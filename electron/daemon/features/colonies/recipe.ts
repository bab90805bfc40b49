import * as z from 'zod';
import type { Role } from '../../../contract/colony.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import { parseJson } from '../../../contract/json.ts';
import { backend } from '../../../contract/parameters.ts';
import { validate } from '../../../contract/validate.ts';
import { unfenced } from '../../inference/replies/fences.ts';
import type { Strict } from '../../operations/operation.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { SwarmReport } from './report.ts';
import type { Swarm, SwarmRunDeps } from './swarm.ts';

/** @limit Items in a list */
const MOST_ITEMS = 500;

/** Who does the work: a stored colony, a new one that stays, or members who are there for this task alone. */
export type Staffing = { id: string } | { type: string } | { roles: Role[] };

export interface Preparation<Input> {
  title: string;
  staffing: Staffing;
  /** Nothing can be done without this role's model, so the call is refused when it has none. */
  needs?: Role;
  input: Input;
}

export interface RecipeContext {
  deps: SwarmRunDeps;
  workspace: Workspace;
}

/** One swarm tool. What `prepare` gives is stored, and `run` starts again from it after a restart. */
export interface Recipe<Input, Shape extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  readOnly?: boolean;
  /** With this, its input and result are stored encrypted, as they may hold keys. It gives what the window shows. */
  inClear?(input: Input): unknown;
  input: Shape;
  prepare(given: z.output<Strict<Shape>>, place: RecipeContext): Preparation<Input> | Promise<Preparation<Input>>;
  run(input: Input, swarm: Swarm): Promise<SwarmReport>;
}

export const recipe =
  <Input>() =>
  <Shape extends z.ZodRawShape>(definition: Recipe<Input, Shape>): Recipe<Input, Shape> =>
    definition;

/** Listed as a string that holds JSON. A real array is taken too. */
export const listParameter = z.preprocess(
  (value) => (Array.isArray(value) ? JSON.stringify(value) : value),
  z.string(),
);

/** An item of a list, for which plain text can stand: the text is then its `field`. */
export const objectOrText = <Item extends z.ZodType>(field: string, item: Item): z.ZodType<z.output<Item>> =>
  z.preprocess((given) => (typeof given === 'string' ? { [field]: given } : given), item);

export const runParameters = { backend, max_minutes: z.number().nonnegative().optional() };

export const several = (count: number, role: Role): Role[] => Array.from({ length: count }, () => role);

export const clamp = (count: number, least: number, most: number): number => Math.min(Math.max(count, least), most);

/** The items of a list parameter. `fromText` gives them when the text is not JSON; without it, that is refused. */
export function itemsOf<Item extends z.ZodType>(
  name: string,
  text: string,
  item: Item,
  fromText?: (text: string) => unknown[],
): z.output<Item>[] {
  const json = (/^\s*```json/i.test(text) ? unfenced(text) : text).trim().replace(/^(\/\/[^\n]*\n)+(?=\[)/, '');
  const parsed = parseJson(json);
  // A list with a typing error must not be sent to a model, or run, as one item.
  const isPlain = (parsed === undefined || typeof parsed !== 'object') && !/^(\[\s*["'{]|\{\s*["']|$)/.test(json);
  const items = isPlain ? fromText?.(typeof parsed === 'string' ? parsed : text) : parsed && [parsed].flat();
  if (!Array.isArray(items)) throw new HomeswarmError('invalid', `${name} is not valid JSON. Give a JSON array.`);
  if (items.length > MOST_ITEMS) {
    throw new HomeswarmError('too_large', `${name} has ${items.length} items. Send at most ${MOST_ITEMS} at once.`);
  }
  return validate(z.object({ [name]: z.array(item) }), { [name]: items }, name)[name]!;
}
