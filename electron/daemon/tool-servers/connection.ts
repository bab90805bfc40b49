import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, McpError, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
// `z.core` as a value would bundle all of zod's locales.
import { $ZodError } from 'zod/v4/core';
import { HomeswarmError, messageOf, systemCodeOf } from '../../contract/errors.ts';
import { clip, formatCount, formatDuration } from '../../contract/text.ts';
import { SERVER_LIMITS, type ServerSpec, type ServerStatus } from '../../contract/tool-server.ts';
import { VERSION } from '../../contract/version.ts';
import { whatBroke } from '../hosts/unreachable.ts';
import { StdioTransport } from './stdio-transport.ts';
import type { Watcher } from './watcher.ts';

const PING_MS = 3000;
const GOODBYE_MS = 1000;

// Looser than the SDK's, whose client would also compile the server's schemas, regular expressions and all.
const toolPage = z.object({
  tools: z
    .array(
      z.object({
        name: z.string(),
        description: z.string().nullish(),
        inputSchema: z.record(z.string(), z.unknown()).nullish(),
        annotations: z.object({ readOnlyHint: z.unknown().optional() }).nullish(),
      }),
    )
    .max(SERVER_LIMITS.messageItems),
  nextCursor: z.string().nullish(),
});

export type RemoteTool = z.output<typeof toolPage>['tools'][number];

const resultItem = z.object({
  type: z.string(),
  text: z.string().nullish(),
  uri: z.string().nullish(),
  resource: z.object({ uri: z.string().nullish(), text: z.string().nullish() }).nullish(),
});

const callResult = z.object({
  content: z.array(resultItem).max(SERVER_LIMITS.messageItems).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});

/** A model gets text, and is told of anything else so that it does not take the result for empty. */
function textOf({ content, structuredContent }: z.output<typeof callResult>): string {
  const texts = (content ?? []).map(({ type, text, uri, resource }) => {
    const place = uri ?? resource?.uri;
    return text ?? resource?.text ?? (place ? `[${type}: ${place}]` : `[${type} content, which cannot be shown]`);
  });
  return texts.join('\n') || (structuredContent ? JSON.stringify(structuredContent) : 'The tool returned nothing.');
}

/** The server has forgotten the session, so it did not run the call. */
export class SessionExpired extends Error {}

/** One session with a server, from its handshake to its end. It is never opened again. */
export class Connection {
  kind: ServerStatus['transport'];
  tools: RemoteTool[] = [];
  /** Why it ended. */
  cause?: string;
  /** The same without the words of a library or the system. */
  plainCause?: string;
  readonly #client = new Client({ name: 'homeswarm', version: VERSION });
  readonly #ended = new AbortController();
  #transport?: Transport;
  #closed?: Promise<void>;
  /** Absent when the server has to be asked. */
  #listing?: Promise<RemoteTool[]>;

  constructor(
    private readonly spec: ServerSpec,
    private readonly watcher: Watcher,
  ) {
    this.kind = spec.url ? (spec.transport ?? 'http') : 'stdio';
    this.#client.setNotificationHandler(ToolListChangedNotificationSchema, () => void (this.#listing = undefined));
  }

  get pid(): number | undefined {
    return this.#transport instanceof StdioTransport ? this.#transport.pid : undefined;
  }

  /** When it fails, `cause` says why. */
  async open(): Promise<void> {
    const { startSeconds = SERVER_LIMITS.startSeconds } = this.spec;
    const late = `did not answer within ${formatDuration(startSeconds)}`;
    const timer = setTimeout(() => this.#lose(late), startSeconds * 1000);
    try {
      await this.#unlessEnded(this.#shakeHands().then(() => (this.#listing = this.#listTools())));
    } catch (error) {
      this.#lose(causeOf(error), plainCauseOf(error));
    } finally {
      clearTimeout(timer);
    }
  }

  currentTools(): Promise<RemoteTool[]> {
    return (this.#listing ??= this.#listTools().catch((error: unknown) => {
      this.#listing = undefined;
      const cause = this.cause ?? causeOf(error);
      throw new HomeswarmError('unavailable', `The tool server ${this.spec.name}, asked for its tools, ${cause}.`);
    }));
  }

  async call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<string> {
    const { name: server, timeoutSeconds = SERVER_LIMITS.callSeconds } = this.spec;
    // The SDK never takes its listener off a signal, and would cancel finished calls when the task ends.
    const options = { signal: AbortSignal.any([signal]), timeout: timeoutSeconds * 1000 };
    const params = { name, arguments: input };
    const request = this.#client.request({ method: 'tools/call', params }, callResult, options);
    const result = await this.#unlessEnded(request).catch(async (error: unknown) => {
      signal.throwIfAborted();
      if (error instanceof StreamableHTTPError && error.code === 404) {
        this.#lose('ended the session');
        throw new SessionExpired(`The tool server ${server} ended the session.`);
      }
      if (isTimeout(error)) {
        await this.#endIfHung();
        throw new HomeswarmError('unavailable', `${name} gave no answer within ${formatDuration(timeoutSeconds)}.`);
      }
      if (!this.cause && error instanceof McpError) throw new HomeswarmError('failed', clip(error.message, 2000));
      this.#lose(causeOf(error), plainCauseOf(error));
      throw new HomeswarmError('unavailable', `The tool server ${server} ${this.cause}.`);
    });
    if (result.isError) throw new HomeswarmError('failed', textOf(result));
    return textOf(result);
  }

  /** Safe to repeat. Settles when no process of the server is left. */
  close(): Promise<void> {
    this.cause ??= 'was stopped';
    this.#ended.abort();
    return (this.#closed ??= this.#hangUp());
  }

  async #shakeHands(): Promise<void> {
    const { spec, kind } = this;
    const watcher = { ...this.watcher, lost: (cause: string) => this.#lose(cause) };
    this.#transport =
      kind === 'stdio'
        ? new StdioTransport(spec, watcher)
        : (await import('./http-transport.ts')).httpTransport(spec, kind, watcher);
    if (this.cause) return;
    try {
      // `open` has the time limit.
      await this.#client.connect(this.#transport, { timeout: 2 ** 31 - 1 });
    } catch (error) {
      const speaksOnlySse = error instanceof StreamableHTTPError && [400, 404, 405].includes(error.code!);
      if (!speaksOnlySse || spec.transport || this.cause) throw error;
      this.kind = 'sse';
      await this.#client.close();
      await this.#shakeHands();
    }
  }

  async #listTools(): Promise<RemoteTool[]> {
    if (!this.#client.getServerCapabilities()?.tools) return [];
    const tools: RemoteTool[] = [];
    let cursor: string | null | undefined;
    do {
      const request = this.#client.request({ method: 'tools/list', params: cursor ? { cursor } : {} }, toolPage);
      const page = await this.#unlessEnded(request);
      if (tools.length + page.tools.length > SERVER_LIMITS.toolsOfOneServer)
        throw new Error(`it lists more than ${formatCount(SERVER_LIMITS.toolsOfOneServer)} tools`);
      tools.push(...page.tools);
      cursor = page.tools.length > 0 ? page.nextCursor : undefined;
    } while (cursor);
    return (this.tools = tools);
  }

  /** A server that still answers is only slow at this one call, and others may be using it. */
  async #endIfHung(): Promise<void> {
    const answers = await this.#unlessEnded(this.#client.ping({ timeout: PING_MS })).then(
      () => true,
      (error: unknown) => error instanceof McpError && !isTimeout(error),
    );
    if (!answers) this.#lose('stopped answering');
  }

  #lose(cause: string, plainCause = cause): void {
    if (this.cause) return;
    this.cause = cause;
    this.plainCause = plainCause;
    void this.close();
    this.watcher.lost(cause);
  }

  #unlessEnded<Result>(work: Promise<Result>): Promise<Result> {
    const signal = AbortSignal.any([this.#ended.signal]);
    return new Promise((resolve, reject) => {
      const fail = (): void => reject(new Error(this.cause));
      if (signal.aborted) fail();
      signal.addEventListener('abort', fail);
      void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', fail));
    });
  }

  async #hangUp(): Promise<void> {
    const transport = this.#transport;
    if (transport instanceof StreamableHTTPClientTransport) {
      // Closing aborts the request.
      const timer = setTimeout(() => void transport.close(), GOODBYE_MS);
      await transport.terminateSession().catch(() => undefined);
      clearTimeout(timer);
    }
    await transport?.close();
  }
}

const isTimeout = (error: unknown): boolean =>
  error instanceof McpError && error.code === Number(ErrorCode.RequestTimeout);

function plainCauseOf(error: unknown): string {
  const isWorded = error instanceof HomeswarmError || error instanceof $ZodError || Number(systemCodeOf(error)) >= 400;
  return isWorded ? causeOf(error) : (whatBroke(error) ?? 'did not answer as an MCP server does');
}

function causeOf(error: unknown): string {
  if (error instanceof HomeswarmError) return `could not be started: ${error.message.replace(/\.$/, '')}`;
  if (error instanceof $ZodError && error.issues[0]?.code === 'too_big')
    return `sent more than ${formatCount(SERVER_LIMITS.messageItems)} items in one message`;
  if (error instanceof $ZodError || (error instanceof StreamableHTTPError && error.code === -1))
    return 'answered with something that is not MCP';
  const code: unknown = systemCodeOf(error);
  if (code === 401 || code === 403) return `refused the request with status ${code}. Check the key in its headers`;
  if (code === 'UND_ERR_SOCKET' || code === 'ECONNRESET') return 'closed the connection';
  if (typeof code === 'string') return `cannot be reached (${code})`;
  if (typeof code === 'number' && code >= 400) return `answered with status ${code}`;
  return `failed: ${clip(messageOf(error), 300)}`;
}
