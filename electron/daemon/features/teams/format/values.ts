import { HomeswarmError } from '../../../../contract/errors.ts';
import { isRecord } from '../../../../contract/record.ts';

/** @limit {characters} What aliases expand to, and again what variables fill in */
export const MOST_CHARACTERS = 8 * 2 ** 20;

export type Path = (string | number)[];
export type Environment = Record<string, string>;

/** A copy in which every string, but no key, has been through `change`. */
export function mapStrings<Value>(value: Value, change: (text: string, path: Path) => string, path: Path = []): Value {
  if (typeof value === 'string') return change(value, path) as Value;
  if (Array.isArray(value)) return value.map((item: unknown, at) => mapStrings(item, change, [...path, at])) as Value;
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, mapStrings(item, change, [...path, key])]);
  return Object.fromEntries(entries) as Value;
}

/** A key with nothing after it counts as absent. */
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isRecord(value)) return value;
  const present = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(present.map(([key, item]) => [key, withoutNulls(item)]));
}

/** Windows spells its variables in any case. */
export function variableOf(environment: Environment, name: string): string | undefined {
  if (Object.hasOwn(environment, name)) return environment[name];
  if (process.platform !== 'win32') return undefined;
  const key = Object.keys(environment).find((known) => known.toUpperCase() === name.toUpperCase());
  return key === undefined ? undefined : environment[key];
}

export interface VariableUse {
  name: string;
  path: Path;
  /** Unset, and with no default. */
  missing: boolean;
}

/** Fills in `${VAR}` and `${VAR:=default}`, once. Anything else, such as `$VAR` and `${VAR:-x}`, is a shell's. */
export function interpolate(data: unknown, environment: Environment): { data: unknown; uses: VariableUse[] } {
  const uses: VariableUse[] = [];
  let added = 0;
  const filled = mapStrings(data, (text, path) =>
    text.replace(/\$\{([^${}:]+)(?::=([^}]{0,4096}))?\}/g, (whole, name: string, fallback?: string) => {
      const value = variableOf(environment, name) ?? fallback;
      if ((added += value?.length ?? 0) > MOST_CHARACTERS) {
        const cause = "The file's variables fill in over 8 MB of text";
        throw new HomeswarmError('too_large', `${cause}. Shorten ${name}, or use it less often.`);
      }
      uses.push({ name, path, missing: value === undefined });
      return value ?? whole;
    }),
  );
  return { data: filled, uses };
}
