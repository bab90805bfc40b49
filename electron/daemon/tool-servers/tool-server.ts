import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { describeError, errorFrom, HomeswarmError, messageOf, plainOf } from '../../contract/errors.ts';
import type { Plain } from '../../contract/plain.ts';
import { clip } from '../../contract/text.ts';
import {
  HIDDEN,
  SERVER_LIMITS,
  type ServerSpec,
  type ServerStatus,
  type ServerTool,
} from '../../contract/tool-server.ts';
import type { Logger } from '../../platform/log.ts';
import type { Orphans } from '../../platform/processes/orphans.ts';
import type { AgentTool, ToolContext } from '../agent/tools/tool.ts';
import { shownTarget, withoutKeys } from '../workspace/grants/redact.ts';
import type { Connection, RemoteTool } from './connection.ts';

/** @limit {milliseconds} How long an idle server keeps running */
const IDLE_MS = 30 * 60_000;
// A server that hangs at its start must not hold up every task, so it rests for some multiple of what it cost.
const REST_FACTOR = 5;
const KEPT_LOG_CHARACTERS = 4000;
const QUOTED_LOG_LINES = 4;
const SHORTEST_KEY = 8;

export interface ServerDeps {
  logger: Logger;
  orphans: Orphans;
  onChange(): void;
  /** Throws when the server may not be started now. */
  check?(): void;
  /** Resolves when an agent may call this tool, which is not marked read-only. Without it, every tool may be called. */
  permit?(tool: string, input: object, context: ToolContext): Promise<void>;
}

/** A tool MCP server. It starts when it is needed, starts again after a fault, and stops when long idle. */
export class ToolServer {
  #connection?: Connection;
  #starting?: Promise<Connection>;
  #closing: Promise<unknown> = Promise.resolve();
  #problem?: HomeswarmError;
  #retryAt = 0;
  #log = '';
  #calls = 0;
  #idleTimer?: NodeJS.Timeout;
  #removed = false;

  constructor(
    public spec: ServerSpec,
    readonly source: ServerStatus['source'],
    private readonly deps: ServerDeps,
  ) {}

  get isRunning(): boolean {
    return this.#connection !== undefined && !this.#connection.cause;
  }

  /** Named `<server>__<tool>`. Throws when the server cannot be reached, or goes on starting after `seconds`. */
  async tools(seconds?: number): Promise<AgentTool[]> {
    const listing = this.#use((connection) => connection.currentTools());
    const tools = await (seconds === undefined
      ? listing
      : Promise.race([listing, sleep(seconds * 1000, undefined, { ref: false })]));
    if (!tools)
      throw new HomeswarmError('unavailable', `The tool server ${this.spec.name} is still starting. Ask again.`);
    return this.#offered(tools).map((tool) => this.#agentTool(tool));
  }

  /** Tries at once, even if it has just failed. What goes wrong is in the status. */
  async restart(seconds?: number): Promise<void> {
    await this.stop();
    this.#retryAt = 0;
    await this.tools(seconds).catch(() => undefined);
  }

  /** Until it is next needed. Settles when none of its processes is left. */
  async stop(): Promise<void> {
    clearTimeout(this.#idleTimer);
    if (this.#connection) this.#release(this.#connection);
    await Promise.allSettled([this.#starting, this.#closing]);
    this.deps.onChange();
  }

  /** For good. */
  close(): Promise<void> {
    this.#removed = true;
    return this.stop();
  }

  status(): ServerStatus {
    const { name, cwd, url, transport, env = {}, headers = {}, timeoutSeconds } = this.spec;
    const connection = this.#connection;
    const problem = this.#problem ?? this.#mistypedTools();
    return {
      name,
      source: this.source,
      transport: connection?.kind ?? (url ? (transport ?? 'http') : 'stdio'),
      ...shownTarget(this.spec),
      cwd,
      variableNames: Object.keys(env),
      headerNames: Object.keys(headers),
      timeoutSeconds: timeoutSeconds ?? SERVER_LIMITS.callSeconds,
      state: this.#starting ? 'starting' : this.isRunning ? 'connected' : this.#problem ? 'failed' : 'idle',
      pid: this.isRunning ? connection?.pid : undefined,
      problem: problem && messageOf(problem),
      failure: problem ? plainOf(problem) : undefined,
      log: this.#shown(this.#log).trim() || undefined,
      tools: connection && this.#offered(connection.tools).map(briefly),
      withheld: connection?.tools.filter(({ name }) => !this.#offers(name)).map(briefly),
    };
  }

  #offered(tools: RemoteTool[]): RemoteTool[] {
    return tools.filter(({ name }) => this.#offers(name));
  }

  #offers(name: string): boolean {
    const { onlyTools, exceptTools } = this.spec;
    return (onlyTools?.includes(name) ?? true) && !exceptTools?.includes(name);
  }

  /** An agent keeps the list that it started with, so the user's later choices are held against each call. */
  #refuseWithheld(name: string): void {
    if (this.#removed)
      throw new HomeswarmError('unavailable', `The tool server ${this.spec.name} was removed or replaced.`);
    if (!this.#offers(name)) throw new HomeswarmError('refused', `The user keeps ${name} from agents. Do without it.`);
  }

  /** A slip in `exceptTools` would leave agents the very tool that was to be kept from them. */
  #mistypedTools(): string | undefined {
    const { onlyTools = [], exceptTools = [] } = this.spec;
    const names = this.#connection?.tools.map(({ name }) => name) ?? [];
    const unknown = [...onlyTools, ...exceptTools].filter((name) => !names.includes(name));
    if (names.length === 0 || unknown.length === 0) return undefined;
    return `Its filter names ${unknown.join(', ')}, but its tools are: ${clip(names.join(', '), 1000)}.`;
  }

  #agentTool({ name, description, inputSchema, annotations }: RemoteTool): AgentTool {
    const parameters = { type: 'object', properties: {}, ...inputSchema, $schema: undefined };
    const fullName = `${this.spec.name}__${name}`;
    const hasEffects = annotations?.readOnlyHint !== true;
    return {
      name: fullName,
      description: description ?? '',
      parameters,
      hasEffects,
      run: async (input, context) => {
        const { signal } = context;
        this.#refuseWithheld(name);
        if (hasEffects) await this.deps.permit?.(fullName, input, context);
        this.#refuseWithheld(name);
        const call = (): Promise<string> => this.#use((connection) => connection.call(name, input, signal));
        const { SessionExpired } = await import('./connection.ts');
        return call().catch((error: unknown) => {
          if (error instanceof SessionExpired) return call();
          throw error;
        });
      },
    };
  }

  async #use<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    this.#calls++;
    clearTimeout(this.#idleTimer);
    try {
      return await work(await this.#connected());
    } finally {
      if (--this.#calls === 0) this.#idleTimer = setTimeout(() => void this.stop(), IDLE_MS).unref();
    }
  }

  #connected(): Connection | Promise<Connection> {
    if (this.#starting) return this.#starting;
    if (this.isRunning) return this.#connection!;
    if (Date.now() < this.#retryAt) throw this.#problem!;
    this.#starting = this.#start().finally(() => {
      this.#starting = undefined;
      this.deps.onChange();
    });
    this.deps.onChange();
    return this.#starting;
  }

  async #start(): Promise<Connection> {
    const { name } = this.spec;
    const { orphans } = this.deps;
    // The last process may hold a port or a lock that the next one needs.
    const [loaded] = await Promise.all([import('./connection.ts'), orphans.reaped, this.#closing]);
    if (this.#removed) throw new HomeswarmError('unavailable', `The tool server ${name} was removed or replaced.`);
    try {
      this.deps.check?.();
    } catch (error) {
      this.#problem = errorFrom(describeError(error));
      throw error;
    }
    this.#problem = undefined;
    this.#log = '';
    const connection = (this.#connection = new loaded.Connection(this.spec, {
      started: (pid) => void orphans.remember(pid),
      log: (text) => (this.#log = (this.#log + text).slice(-KEPT_LOG_CHARACTERS)),
      lost: (cause) => this.#onLost(connection, cause),
    }));
    const start = Date.now();
    await connection.open();
    if (connection.cause) {
      if (this.#problem) this.#retryAt = Date.now() + (Date.now() - start) * REST_FACTOR;
      throw this.#problem ?? new HomeswarmError('unavailable', `The tool server ${name} ${connection.cause}.`);
    }
    // Again, because a wrapper script has by now become the real program.
    if (connection.pid) await orphans.remember(connection.pid);
    this.deps.logger.info({ server: name, tools: connection.tools.length }, 'tool server connected');
    return connection;
  }

  #onLost(connection: Connection, cause: string): void {
    const lines = this.#shown(this.#log)
      .split('\n')
      .filter((line) => line.trim());
    const lastWords = lines.slice(-QUOTED_LOG_LINES).map((line) => clip(line.trimEnd(), 240));
    const sentence = this.#shown(`The tool server ${this.spec.name} ${cause}.`);
    const message = lastWords.length > 0 ? [`${sentence} It last wrote:`, ...lastWords].join('\n') : sentence;
    const text = this.#shown(`The tool server ${this.spec.name} ${connection.plainCause}.`);
    const plain: Plain = {
      text,
      mend: 'edit_server',
      subject: this.spec.name,
      detail: lastWords.join('\n') || undefined,
    };
    this.#problem = new HomeswarmError('unavailable', message, { plain });
    this.deps.logger.warn({ server: this.spec.name, cause: text }, 'tool server lost');
    this.#release(connection);
    this.deps.onChange();
  }

  #release(connection: Connection): void {
    this.#closing = connection.close().then(() => connection.pid && this.deps.orphans.forget(connection.pid));
  }

  /** Servers print their settings, keys and all. */
  #shown(text: string): string {
    const values = Object.values({ ...this.spec.env, ...this.spec.headers });
    const keys = values.map((value) => value.replace(/^Bearer /i, '')).filter(({ length }) => length >= SHORTEST_KEY);
    return withoutKeys(keys.reduce((shown, key) => shown.replaceAll(key, HIDDEN), stripVTControlCharacters(text)));
  }
}

const briefly = ({ name, description, annotations }: RemoteTool): ServerTool => ({
  name,
  readOnly: annotations?.readOnlyHint === true,
  description: clip(description ?? '', 300),
});
