import { statSync } from 'node:fs';
import { HomeswarmError, messageOf } from '../../contract/errors.ts';
import { formatBytes } from '../../contract/text.ts';
import { serverRoot } from '../../platform/address.ts';
import { parseEnvFile } from '../../platform/env-file.ts';
import { absolutePath } from '../../platform/terminal/options.ts';
import { LOOPBACK, type Address } from '../listener.ts';
import { MAX_SETTINGS_BYTES, readSettingsFile } from '../settings-file.ts';
import type { StreamSetup } from './setup.ts';
import { serverAt, serversIn } from './tool-servers.ts';

/** Each variable with its default. The comments go into docs/settings-reference.md. */
const VARIABLES = {
  /** A model at `OLLAMA_BASE_URL`, or without that any backend. Left out, the default backend. */
  OLLAMA_MODEL: undefined,
  /** Ollama, llama-server or any OpenAI-style server, which is added to your hosts. Left out, all of your hosts. */
  OLLAMA_BASE_URL: undefined,
  /** A tool server, over SSE or Streamable HTTP. The default is used only if it answers. Empty for none. */
  MCP_SERVER_URL: 'http://localhost:8006/sse',
  /** A file with `mcpServers`, or any MCP client's config. Programs run in the file's folder. */
  MCP_CONFIG: undefined,
  /** The only tools that can be called, with commas between them. */
  MCP_ALLOWED_TOOLS: undefined,
  /** Sent ahead of every conversation. */
  SYSTEM_PROMPT: '',
  /** Rounds of the agent for one prompt. */
  MAX_STEPS: 30,
  /** The longest reply. A prompt can only lower it. */
  MAX_TOKENS: 4096,
  /** For one answer, with any wait for a slot. */
  MAX_SECONDS: 600,
  /** Sockets and open `POST /chat` calls together. Past it: close code 1013, or status 503. */
  MAX_CONNECTIONS: 256,
  /** The address to listen on. Left out, loopback. */
  SERVER_HOST: undefined,
  /** 0 picks a free port. */
  SERVER_PORT: 8000,
  /** Guards `/ws`, `POST /chat`, `/history` and `/info`. */
  SERVER_TOKEN: undefined,
  /** The sites whose pages may connect. `*` lets in every page that a browser opens. */
  CORS_ORIGINS: 'http://localhost:3000,http://localhost:5173',
} as const;

type Name = keyof typeof VARIABLES;
type Variables = Record<string, string | undefined>;

export interface StreamSettings {
  setup: StreamSetup;
  /** What /info gives as the tool server. */
  serverUrl: string;
  address: Address;
  origins: string[];
  token?: string;
  maxTokens: number;
  maxSeconds: number;
  maxConnections: number;
}

/** The variables of the file under those of the environment, as python-dotenv has it. */
export function readVariables(chosenFile: string | undefined, environment: Variables): Variables {
  const path = chosenFile ?? absolutePath('.env');
  // A folder of that name is a Python virtualenv.
  const isThere = statSync(path, { throwIfNoEntry: false })?.isDirectory() === false;
  const source = chosenFile || isThere ? readSettingsFile(path) : '';
  const written: Variables = {};
  let room = MAX_SETTINGS_BYTES;
  const fill = (_: string, name: string, fallback: string = ''): string => {
    const value = environment[name] ?? written[name.toUpperCase()] ?? fallback;
    if ((room -= value.length) >= 0) return value;
    const problem = `${path} fills in more than ${formatBytes(MAX_SETTINGS_BYTES)} of variables`;
    throw new HomeswarmError('too_large', `${problem}. Check those that use ${name}.`);
  };
  for (const [name, value] of Object.entries(parseEnvFile(source)))
    written[name.toUpperCase()] = value.replace(/\$\{(\w+)(?::-([^{}]*))?\}/g, fill);
  refuseLostValues(source, path, written);
  return { ...written, ...environment };
}

/** dotenv skips a line that it cannot read and ends a value at any #, which could leave the server open. */
function refuseLostValues(source: string, path: string, written: Variables): void {
  const ours = new RegExp(`^\\s*(?:export |set |\\$env:)?(${Object.keys(VARIABLES).join('|')})\\b(.*)`, 'i');
  for (const [index, line] of source.split('\n').entries()) {
    const [, name, rest = ''] = ours.exec(line) ?? [];
    if (!name) continue;
    const remedy = `Write it as ${name}="value".`;
    const refuse = (problem: string): Error =>
      new HomeswarmError('invalid', `Line ${index + 1} of ${path} ${problem}. ${remedy}`);
    if (written[name.toUpperCase()] === undefined) throw refuse('sets nothing');
    if (/^\s*=\s*[^\s'"`#]*#/.test(rest) && !/^\s*=\s+#/.test(rest)) throw refuse('has a # that would end its value');
  }
}

export function settingsFrom(variables: Variables): StreamSettings {
  // `set NAME="value"` on Windows keeps the quotes.
  const text = (name: Name): string | undefined => variables[name]?.trim().replace(/^"(.*)"$/s, '$1') || undefined;
  const read = <Value>(name: Name, parse: (value: string) => Value): Value | undefined => {
    const value = text(name);
    try {
      return value === undefined ? undefined : parse(value);
    } catch (error) {
      throw new HomeswarmError('invalid', `${name}: ${messageOf(error)}`);
    }
  };
  const count = (name: Name, least: number, most: number): number | undefined =>
    read(name, (value) => {
      if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
      throw new Error(`"${value}" is not a whole number from ${least} to ${most}.`);
    });

  // Most likely it was to come from a variable that is not set.
  if (variables.SERVER_TOKEN !== undefined && !text('SERVER_TOKEN')) {
    throw new HomeswarmError('invalid', 'SERVER_TOKEN: it is empty. Give a token, or leave it out to have none.');
  }
  const named = [
    ...(read('MCP_SERVER_URL', (url) => [serverAt(url)]) ?? []),
    ...(read('MCP_CONFIG', (path) => serversIn(path, variables)) ?? []),
  ];
  const twice = named.find(({ name }, index) => named.findIndex((other) => other.name === name) < index);
  if (twice) throw new HomeswarmError('invalid', `MCP_CONFIG: the name "${twice.name}" is taken. Rename that server.`);
  const triesUsual =
    variables.MCP_SERVER_URL === undefined &&
    !text('MCP_CONFIG') &&
    !/^off$/i.test(variables.HOMESWARM_DISCOVERY ?? '');
  const servers = triesUsual ? [serverAt(VARIABLES.MCP_SERVER_URL)] : named;
  return {
    setup: {
      model: text('OLLAMA_MODEL'),
      url: read('OLLAMA_BASE_URL', serverRoot),
      servers,
      serversOptional: triesUsual,
      allowedTools: read('MCP_ALLOWED_TOOLS', listOf),
      systemPrompt: text('SYSTEM_PROMPT') ?? VARIABLES.SYSTEM_PROMPT,
      maxSteps: count('MAX_STEPS', 1, 1000) ?? VARIABLES.MAX_STEPS,
    },
    serverUrl: servers.find(({ url }) => url)?.url ?? '',
    address: { host: text('SERVER_HOST') ?? LOOPBACK, port: count('SERVER_PORT', 0, 65_535) ?? VARIABLES.SERVER_PORT },
    origins:
      variables.CORS_ORIGINS === undefined ? listOf(VARIABLES.CORS_ORIGINS) : (read('CORS_ORIGINS', originsOf) ?? []),
    token: text('SERVER_TOKEN'),
    maxTokens: count('MAX_TOKENS', 1, 1_000_000) ?? VARIABLES.MAX_TOKENS,
    maxSeconds: count('MAX_SECONDS', 1, 86_400) ?? VARIABLES.MAX_SECONDS,
    maxConnections: count('MAX_CONNECTIONS', 1, 10_000) ?? VARIABLES.MAX_CONNECTIONS,
  };
}

/** Separated by commas, or written as a JSON list, which is how pydantic wants it. */
const listOf = (value: string): string[] => value.replace(/^\[(.*)\]$/s, '$1').match(/[^\s,"']+/g) ?? [];

/** As a browser sends them: in lower case, and without a last slash or a default port. */
function originsOf(value: string): string[] {
  return listOf(value).map((entry) => {
    const url = URL.parse(entry);
    if (entry === '*' || entry === 'null') return entry;
    if (url?.host && url.pathname.length <= 1 && !entry.includes('*')) return `${url.protocol}//${url.host}`;
    throw new Error(`"${entry}" is not an origin. Write each like http://localhost:3000, with commas between them.`);
  });
}
