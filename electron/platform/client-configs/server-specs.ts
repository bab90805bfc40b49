import { resolve, sep } from 'node:path';
import { homedir } from 'node:os';
import * as z from 'zod';
import { HomeswarmError } from '../../contract/errors.ts';
import { refuseHugeJson } from '../../contract/json-limits.ts';
import { SERVER_LIMITS, type ServerSpec } from '../../contract/tool-server.ts';
import { validate } from '../../contract/validate.ts';
import { parseEnvFile } from '../env-file.ts';
import { expandTilde } from '../home.ts';
import { readConfig } from './config-file.ts';
import { isTable, type Table } from './format.ts';
import type { Entry } from './server-entries.ts';

/** @limit {bytes} The `envFile` of a server that is imported */
const ENV_FILE_BYTES = 2 ** 20;
const PLACEHOLDER = /\$\{([^}]+)\}|\{((?:env|file):[^}]+)\}/g;

type Environment = Record<string, string | undefined>;
type Values = Record<string, string>;

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const text = z.string().nullish();
const list = z.array(scalar).nullish();
const values = z.record(z.string(), scalar).nullish();
const number = z.coerce.number().nullish();

/** Every client's words for the same things. */
const entrySchema = z.object({
  ...{ command: z.union([z.string(), z.array(scalar)]).nullish(), args: list, cwd: text, type: text },
  ...{ env: values, environment: values, envFile: text, env_vars: list },
  ...{ url: text, serverUrl: text, httpUrl: text },
  ...{ headers: values, http_headers: values, env_http_headers: values, bearer_token_env_var: text },
  ...{ includeTools: list, enabled_tools: list, excludeTools: list, disabled_tools: list, disabledTools: list },
  ...{ timeout: number, timeoutMs: number, tool_timeout_sec: number, startup_timeout_sec: number },
});

/** A name that tools can be called by. */
export const usableName = (name: string): string =>
  name
    .replace(/[^\w.-]+|_{2,}/g, '-')
    .slice(-64)
    .replace(/^[^a-z\d]+|[^a-z\d]+$/gi, '') || `server-${Buffer.from(name).toString('hex').slice(0, 12)}`;

/** The entry as our own, with its placeholders filled. Throws when it cannot work outside its client. */
export function specOf({ name, fields, project }: Entry, environment: Environment): ServerSpec {
  refuseHugeJson(fields);
  const entry = validate(entrySchema, flattened(fields), 'its entry');
  const fill = filler({ ...environment, userHome: homedir(), workspaceFolder: project, pathSeparator: sep });
  const filled = (...tables: (Values | null | undefined)[]): Values =>
    Object.fromEntries(
      tables
        .flatMap((table) => Object.entries(table ?? {}))
        // Gemini CLI needs no braces.
        .map(([key, value]) => [key, fill(value.replace(/^(Bearer )?\$([A-Z_][A-Z\d_]*)$/, '$1${$2}'))]),
    );
  const common = {
    name: usableName(name),
    onlyTools: entry.includeTools ?? entry.enabled_tools ?? undefined,
    exceptTools: entry.excludeTools ?? entry.disabled_tools ?? entry.disabledTools ?? undefined,
    timeoutSeconds: ifLonger(entry.tool_timeout_sec ?? secondsOf(entry.timeoutMs ?? entry.timeout), 'callSeconds'),
    startSeconds: ifLonger(entry.startup_timeout_sec, 'startSeconds'),
  };

  const url = entry.httpUrl ?? entry.serverUrl ?? entry.url;
  if (url) {
    const { bearer_token_env_var: token } = entry;
    const named = Object.entries(entry.env_http_headers ?? {}).map(([key, variable]) => [key, `\${${variable}}`]);
    if (token) named.push(['Authorization', `Bearer \${${token}}`]);
    const headers = filled(entry.headers, entry.http_headers, Object.fromEntries(named) as Values);
    return { ...common, url: fill(url), transport: entry.type?.toLowerCase() === 'sse' ? 'sse' : undefined, headers };
  }

  const [command, ...args] = [entry.command ?? '', entry.args ?? []].flat().map(fill);
  if (!command) throw new HomeswarmError('invalid', 'It has neither a command nor a URL.');
  const inProject = (path: string): string => resolve(project ?? homedir(), expandTilde(fill(path)));
  const passedOn = Object.entries(environment).filter(([key]) => entry.env_vars?.includes(key));
  const env = {
    ...(Object.fromEntries(passedOn) as Values),
    ...(entry.envFile && variablesIn(inProject(entry.envFile))),
    ...filled(entry.env, entry.environment),
  };
  const cwd = entry.cwd ? inProject(entry.cwd) : project;
  return {
    ...common,
    command: expandTilde(command.trim()),
    args,
    env,
    cwd,
    searchPath: environment.PATH ?? environment.Path,
  };
}

/** Cline may nest an entry in `transport`, and Zed used to in `command`. */
function flattened(fields: unknown): unknown {
  if (!isTable(fields)) return fields;
  const { transport, command } = fields;
  const nested: Table = isTable(command) ? { ...command, command: command.path } : {};
  return { ...fields, ...(isTable(transport) && transport), ...nested };
}

const filler =
  (known: Environment) =>
  (template: string): string =>
    template.replace(PLACEHOLDER, (placeholder, braced?: string, bare?: string) => {
      const [, name = '', fallback] = /^(?:env:)?(.*?)(?::-(.*))?$/s.exec((braced ?? bare)!)!;
      const value = Object.hasOwn(known, name) ? (known[name] ?? fallback) : fallback;
      if (value !== undefined) return value;
      const problem = `It needs ${placeholder}.`;
      if (!/^[A-Z\d_]+$/.test(name))
        throw new HomeswarmError('invalid', `${problem} Only its client knows that, so add this server by hand.`);
      const remedy = `Run \`homeswarm servers import\` in a shell where ${name} is set.`;
      throw new HomeswarmError('invalid', problem, {
        reason: 'unset_variable',
        remedy,
        plain: { text: 'It takes a value from your terminal, so add this server by hand.' },
      });
    });

function variablesIn(path: string): Values {
  const content = readConfig(path, ENV_FILE_BYTES);
  if (content === undefined) throw new HomeswarmError('not_found', `Its file of variables, ${path}, is missing.`);
  return parseEnvFile(content);
}

/** Some clients count in seconds, up to an hour, and the others in milliseconds. */
const secondsOf = (limit?: number | null): number => ((limit ?? 0) > 3600 ? limit! / 1000 : (limit ?? 0));

const ifLonger = (seconds: number | null | undefined, usual: 'callSeconds' | 'startSeconds'): number | undefined =>
  seconds && seconds > SERVER_LIMITS[usual] ? Math.min(seconds, SERVER_LIMITS.mostSeconds) : undefined;
