import { parseDocument } from 'yaml';
import * as z from 'zod';
import { HomeswarmError } from '../../contract/errors.ts';
import { validate } from '../../contract/validate.ts';
import { badSyntax, parseJsonSettings, readSettingsFile } from '../settings-file.ts';

/** Go reads a key in any case and takes null for a missing value. */
const asGoReads = (value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key.toLowerCase(), each ?? undefined]))
    : value;

const text = z.string().default('');
const listOf = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>[]> =>
  z
    .array(z.preprocess(asGoReads, z.object(shape)))
    .max(100)
    .default([]);

const configSchema = z.object({
  backends: listOf({ name: text, base_url: text, model: text, api_key: text }),
  mcp_servers: listOf({
    name: text,
    command: text,
    args: z.array(z.string()).default([]),
    env: z.record(z.string(), z.string()).optional(),
  }),
  store_path: text,
});

export type Config = z.output<typeof configSchema>;

export function readConfig(path: string, format = /\.json$/i.test(path) ? 'json' : 'yaml'): Config {
  const parse = new Map([
    ['yaml', fromYaml],
    ['json', parseJsonSettings],
  ]).get(format.toLowerCase());
  if (!parse) throw new HomeswarmError('invalid', `-config-format is "${format}". Use yaml or json.`);
  return validate(configSchema, asGoReads(parse(readSettingsFile(path), path) ?? {}), path);
}

function fromYaml(source: string, path: string): unknown {
  // Every value here is text, so `model: 3.10` and `args: [--port, 8080]` stay as they were written.
  const document = parseDocument(source, {
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    prettyErrors: false,
  });
  const [error] = document.errors;
  if (error) throw badSyntax(path, source, error.pos[0], `YAML: ${error.message}`);
  return document.toJS();
}
