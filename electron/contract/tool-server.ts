import * as z from 'zod';
import { lineOf } from './command-line.ts';
import type { Plain } from './plain.ts';

export const SERVER_LIMITS = {
  /** @limit Stored servers */
  servers: 100,
  /** @limit Arguments of one server */
  arguments: 1000,
  /** @limit {bytes} A server's command, variables, headers and other settings, as JSON */
  specBytes: 2 ** 20,
  /** @limit Tools of one server */
  toolsOfOneServer: 1000,
  /** @limit {bytes} One message from a server */
  messageBytes: 8 * 2 ** 20,
  /** @limit Items in one result */
  messageItems: 100_000,
  /** @limit Servers in one import */
  importedAtOnce: 1000,
  callSeconds: 120,
  startSeconds: 60,
  /** @limit {seconds} The longest time limit that you can set */
  mostSeconds: 86_400,
} as const;

/** Stands for a key wherever one would be shown. */
export const HIDDEN = '[hidden]';

/** Its tools are called `<server>__<tool>`, so the name itself has no double underscore. */
export const serverName = z
  .string()
  .regex(
    /^(?!.*(__|_$))[a-z\d][\w.-]{0,63}$/i,
    'must be up to 64 letters, digits, dots, dashes and single underscores',
  );

const variables = z.record(z.string(), z.string());
const toolNames = z.array(z.string()).max(SERVER_LIMITS.toolsOfOneServer);
const seconds = z.number().positive().max(SERVER_LIMITS.mostSeconds);

/** Either `command` or `url`. */
export const serverFields = {
  name: serverName,
  command: z.string().min(1).optional(),
  args: z.array(z.string()).max(SERVER_LIMITS.arguments).optional(),
  env: variables.optional(),
  /** The user's home folder if left out. */
  cwd: z.string().optional(),
  url: z.string().optional(),
  /** If left out, Streamable HTTP is tried and then SSE. */
  transport: z.enum(['http', 'sse']).optional(),
  headers: variables.optional(),
  /** Agents get only these of its tools, by the server's own names. */
  onlyTools: toolNames.optional(),
  exceptTools: toolNames.optional(),
  /** For one tool call. */
  timeoutSeconds: seconds.optional(),
  startSeconds: seconds.optional(),
};

/** How to reach a tool MCP server. */
export type ServerSpec = z.output<z.ZodObject<typeof serverFields>> & {
  /** The PATH of whoever named it. */
  searchPath?: string;
};

/** It holds no key: of variables and headers it has the names alone. */
export interface ServerStatus {
  name: string;
  /** One that a client registered through a `tool` runs only while its grant lasts. */
  source: 'user' | 'tool';
  transport: 'stdio' | 'http' | 'sse';
  command?: string;
  args?: string[];
  cwd?: string;
  url?: string;
  variableNames: string[];
  headerNames: string[];
  timeoutSeconds: number;
  /** An `idle` one starts when a task needs it. */
  state: 'idle' | 'starting' | 'connected' | 'failed';
  pid?: number;
  problem?: string;
  failure?: Plain;
  /** The end of what it wrote to stderr. */
  log?: string;
  /** Those that agents get, as of its last connection. */
  tools?: ServerTool[];
  /** Those that the user keeps from agents. */
  withheld?: ServerTool[];
}

export interface ServerTool {
  name: string;
  description?: string;
  /** Its server says that it changes nothing, so agents need no leave to call it. */
  readOnly?: boolean;
}

/** A server in a client's config. */
export interface FoundServer {
  /** As it is called here. */
  name: string;
  /** The client's id, or the path that was given. */
  from: string;
  /** The config that holds it. */
  file: string;
  /** Its command line or URL, without keys. */
  target: string;
  /** Why it is not imported. */
  problem?: string;
  failure?: Plain;
}

/** A command line or a URL, for people to read. */
export const targetOf = ({ url, command = '', args = [] }: Pick<ServerStatus, 'url' | 'command' | 'args'>): string =>
  url ?? lineOf([command, ...args]);

/** Also one that lacks its scheme, so that it is refused as a URL and not looked for as a program. */
export const looksLikeUrl = (target: string): boolean => /^\s*(\w+:\/\/|[\w.-]+:\d+(\/|$))/.test(target);
