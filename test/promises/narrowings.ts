import { isDeepStrictEqual } from 'node:util';

export interface Schema {
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  [keyword: string]: unknown;
}

const FLOORS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const CEILINGS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];
/** Whether a change to one of these accepts more cannot be told, so any change counts. */
const EXACT = ['pattern', 'format', 'multipleOf', 'const', 'prefixItems', 'allOf', 'not', '$ref', '$defs'];
const NESTED = ['items', 'additionalProperties', 'propertyNames'];

function branchesOf(schema: Schema): Schema[] | undefined {
  const types = Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : undefined;
  return schema.anyOf ?? schema.oneOf ?? types;
}

/** Each way in which input that `before` accepted may be refused by `after`. */
export function narrowings(before: Schema | boolean = true, after: Schema | boolean = true, path = ''): string[] {
  if (before === false || after === true) return [];
  if (after === false) return [`${path} is no longer allowed`];
  const was = before === true ? {} : before;
  const [oldBranches, newBranches] = [branchesOf(was), branchesOf(after)];
  if (oldBranches) return oldBranches.flatMap((branch) => narrowings(branch, after, path));
  if (newBranches) {
    return newBranches.map((branch) => narrowings(was, branch, path)).sort((a, b) => a.length - b.length)[0]!;
  }

  const changed = (keyword: string) =>
    `${path}: ${keyword} went from ${JSON.stringify(was[keyword]) ?? 'none'} to ${JSON.stringify(after[keyword])}`;
  const growth = (keyword: string, none: number) => Number(after[keyword] ?? none) - Number(was[keyword] ?? none);
  const sameType = !after.type || after.type === was.type || (was.type === 'integer' && after.type === 'number');
  if (!sameType) return [changed('type')];
  const choices = was.enum ?? ('const' in was ? [was.const] : undefined);
  return [
    ...FLOORS.filter((keyword) => growth(keyword, -Infinity) > 0).map(changed),
    ...CEILINGS.filter((keyword) => growth(keyword, Infinity) < 0).map(changed),
    ...EXACT.filter((keyword) => keyword in after && !isDeepStrictEqual(was[keyword], after[keyword])).map(changed),
    ...(after.enum && !choices ? [changed('enum')] : []),
    ...(choices ?? []).flatMap((choice) => (after.enum?.includes(choice) === false ? `${path} lost ${choice}` : [])),
    ...(after.required ?? []).flatMap((name) =>
      was.required?.includes(name) ? [] : `${path}/${name} became required`,
    ),
    ...NESTED.flatMap((keyword) => narrowings(was[keyword] as Schema, after[keyword] as Schema, `${path}/*`)),
    ...Object.entries(was.properties ?? {}).flatMap(([name, schema]) => {
      const now = after.properties?.[name];
      return now ? narrowings(schema, now, `${path}/${name}`) : `${path}/${name} was removed`;
    }),
  ];
}
