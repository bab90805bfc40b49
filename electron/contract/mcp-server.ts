import {
  CLIENT_INFO_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  Server,
  type CallToolRequest,
  type CallToolResult,
  type Implementation,
  type InputRequiredResult,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Caller } from './caller.ts';
import { messageOf } from './errors.ts';
import { HOOK_TOOL } from './large-reads.ts';
import { getPrompt, listPrompts } from './prompts.ts';
import type { ToolCatalogue, ToolResult } from './tool-listing.ts';
import { VERSION } from './version.ts';
import type { Dispatch } from './wire.ts';

const INSTRUCTIONS =
  "Homeswarm runs work on the user's own models, at no cost. Before reading a long file or log, or writing long " +
  'routine text, delegate it: pass paths, never pasted contents. Do short or subtle work yourself. ' +
  'An error means that the work was not done.';

export interface McpFront {
  catalogue: ToolCatalogue;
  toolNames: string[];
  /** The tool that it stands in for. It then has that name, and no tool but those that it lists. */
  standsInFor?: string;
  /** A client has listed the tools, which shows that it is really connected. `text` is what its model is given. */
  onListed?(text: string): void;
  /** Answers the client's hooks, which call a tool that is not listed. */
  answerHook?(input: Record<string, unknown>): Promise<string>;
  /** Over HTTP in the 2026 protocol, closing the stream is how a client cancels. */
  hangingUpCancels?: boolean;
  /** Describes the caller of a tool, or has the client send the call again with what is missing. */
  identify(client: string | undefined, context: ServerContext, server: Server): Promise<Caller | InputRequiredResult>;
  /** Makes a call, where the user can be asked for what it lacks. */
  asking?(
    call: (caller: Caller) => Promise<ToolResult>,
    caller: Caller,
    context: ServerContext,
    server: Server,
  ): Promise<ToolResult | InputRequiredResult>;
  runAs(this: void, caller: Caller): Dispatch;
}

/** The MCP face of the command table, the same over stdio and HTTP and in both protocol eras. */
export function createMcpServer(front: McpFront): Server {
  const { catalogue, toolNames, standsInFor } = front;
  const hasPrompts = !standsInFor && toolNames.includes('ask_files');
  const server = new Server(
    { name: standsInFor ?? 'homeswarm', version: VERSION },
    {
      capabilities: { tools: {}, ...(hasPrompts && { prompts: {} }) },
      instructions: standsInFor ? undefined : INSTRUCTIONS,
    },
  );
  if (hasPrompts) {
    server.setRequestHandler('prompts/list', () => ({ prompts: listPrompts() }));
    server.setRequestHandler('prompts/get', ({ params }, context) =>
      getPrompt(params.name, params.arguments, clientOf(context, server)),
    );
  }
  server.setRequestHandler('tools/list', () => {
    const tools = toolNames.map((name) => catalogue.listings[name]!);
    // A client keeps annotations to itself, so its model pays for none.
    const shown = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    front.onListed?.(JSON.stringify(shown) + (standsInFor ? '' : INSTRUCTIONS));
    return { tools };
  });
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    if (params.name === HOOK_TOOL && front.answerHook)
      return { content: [{ type: 'text', text: await front.answerHook(params.arguments ?? {}) }] };
    if (!Object.hasOwn(catalogue.listings, params.name) || (standsInFor && !toolNames.includes(params.name))) {
      const remedy = `${standsInFor ? 'tools/list' : 'more_tools'} lists them.`;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool "${params.name}". ${remedy}`);
    }
    const caller = await front.identify(clientOf(context, server), context, server);
    return 'folders' in caller ? callTool(params, front, caller as Caller, context, server) : caller;
  });
  return server;
}

function clientOf({ mcpReq: request }: ServerContext, server: Server): string | undefined {
  const envelope = request.envelope as Record<string, Implementation | undefined> | undefined;
  return (envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name.slice(0, 200);
}

/** A client that gave up or went away has not asked for the work to be thrown away. */
export const meansCancel = (reason: unknown): boolean =>
  !(reason instanceof SdkError) && !(typeof reason === 'string' && /timed? ?out/i.test(reason));

async function callTool(
  { name, arguments: input }: CallToolRequest['params'],
  front: McpFront,
  caller: Caller,
  context: ServerContext,
  server: Server,
): Promise<CallToolResult | InputRequiredResult> {
  const request = context.mcpReq;
  const { signal } = request;
  const progressToken = request._meta?.progressToken;
  let progress = 0;
  const onUpdate = ({ message }: { message: string }): void => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message };
    request.notify({ method: 'notifications/progress', params }).catch(ignoreClosedConnection);
  };

  // The call is cancelled by its key before we stop listening, so the daemon can tell that from a lost connection.
  const listening = new AbortController();
  const onAbort = (): void => {
    if (!caller.key || !(front.hangingUpCancels || meansCancel(signal.reason))) return listening.abort();
    front
      .runAs({ folders: [] })('calls.cancel', { key: caller.key })
      .catch(ignoreClosedConnection)
      .finally(() => listening.abort());
  };
  signal.addEventListener('abort', onAbort);
  try {
    signal.throwIfAborted();
    const options = { onUpdate, signal: listening.signal };
    const call = (as: Caller): Promise<ToolResult> =>
      front.runAs(as)('tools.call', { name, arguments: input }, options) as Promise<ToolResult>;
    const result = await (front.asking?.(call, caller, context, server) ?? call(caller));
    if (!('texts' in result)) return result;
    const { texts, isError } = result as ToolResult;
    return { content: texts.map((text) => ({ type: 'text', text })), ...(isError && { isError }) };
  } catch (error) {
    return { content: [{ type: 'text', text: messageOf(error) }], isError: true };
  } finally {
    signal.removeEventListener('abort', onAbort);
  }
}

function ignoreClosedConnection(): void {
  // Nobody is left to tell.
}
