import type { Schema } from '../narrowings.ts';

export const GENERATED = '<!-- Generated from the definitions by `npm run record:reference`. Edit those. -->';

export const code = (text: string) => `\`${text}\``;
/** Outside backticks, a description is plain text. */
export const prose = (text: string) =>
  text.replace(/`[^`]*`|[<*]|\b_|_\b/g, (part) => (part.length > 1 ? part : `\\${part}`));
export const sentence = (text: string) => prose(text.replace(/^[a-z](?=[a-z]*\b[ ,])/, (first) => first.toUpperCase()));

export const fence = (text: string) => `\`\`\`text\n${text}\n\`\`\``;

export function table(head: string[], rows: string[][]) {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  const used = (cells: string[]) => cells.filter((_, column) => rows.some((row) => row[column]));
  return rows.length === 0 ? '' : [head, head.map(() => '-'), ...rows].map(used).map(line).join('\n');
}

function alternatives(schema: Schema): Schema[] {
  const branches = schema.anyOf ?? schema.oneOf;
  if (branches) return branches.flatMap(alternatives);
  return Array.isArray(schema.type) ? schema.type.map((type: string) => ({ ...schema, type })) : [schema];
}

function typeOf(schema: Schema) {
  const types = [...new Set(alternatives(schema).map(describeType))].filter((type) => type !== 'null').join(' or ');
  // A team file's text also takes what YAML reads as a number or a boolean.
  return types.replace('string or number or boolean', 'string');
}

function describeType(schema: Schema): string {
  if ('const' in schema) return code(String(schema.const));
  if (schema.enum) return schema.enum.map((choice) => code(String(choice))).join(', ');
  const bounds = { minimum: 'from', exclusiveMinimum: 'over', maximum: 'up to', maxLength: 'up to', maxItems: 'up to' };
  const units: Record<string, string> = { maxLength: ' characters', maxItems: ' items' };
  const limits = Object.entries(bounds).flatMap(([keyword, words]) =>
    keyword in schema ? `${words} ${(schema[keyword] as number).toLocaleString('en-US')}${units[keyword] ?? ''}` : [],
  );
  const item = (schema.items as Schema | undefined)?.type;
  return [typeof item === 'string' ? `list of ${item}s` : (schema.type ?? 'any'), limits.join(' ')]
    .filter(Boolean)
    .join(', ');
}

/** The properties of an object's schema, a row each. `meanings` adds to their own descriptions. */
export function propertyTable(
  kind: string,
  { properties = {}, required = [] }: Schema,
  meanings: Record<string, string> = {},
) {
  const rows = Object.entries(properties).map(([name, schema]) => [
    code(name),
    typeOf(schema),
    required.includes(name) ? 'Required' : 'default' in schema ? code(JSON.stringify(schema.default)) : '',
    prose(meanings[name] ?? String(schema.description ?? '')),
  ]);
  return table([kind, 'Type', 'Default', 'Meaning'], rows);
}
