import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import type { Caller } from '../../contract/caller.ts';
import { createMcpServer, meansCancel, type McpFront } from '../../contract/mcp-server.ts';
import { patienceFor } from '../../contract/patience.ts';
import { toolsOf, type ToolCatalogue } from '../../contract/tool-listing.ts';
import { idFor } from '../ids.ts';
import { readJsonBody } from './guard.ts';

const SESSION_HEADER = 'mcp-session-id';

interface RpcMessage {
  method?: string;
  params?: { requestId?: unknown; reason?: unknown; clientInfo?: { name?: unknown } };
}

/** Under `homeswarm as …`: the tools of the replaced server, and its settings. */
export interface StandIn {
  toolNames: string[];
  dropIn: NonNullable<Caller['dropIn']>;
}

export type McpRoute = (request: IncomingMessage, response: ServerResponse, url: URL) => Promise<void>;

/**
 * Streamable HTTP at /mcp, with `?toolsets=`. It keeps no sessions, so clients outlast a restart. A 2025 client still
 * gets a session id, which carries its name and lets its cancel, sent as a request of its own, find the call.
 */
export function createMcpRoute(catalogue: ToolCatalogue, runAs: McpFront['runAs'], standIn?: StandIn): McpRoute {
  const toolsIn = (url: URL): string[] =>
    standIn?.toolNames ?? toolsOf(catalogue, url.searchParams.get('toolsets') ?? 'core');
  const keyOf = (session: string, requestId: unknown): string => idFor(JSON.stringify([session, requestId]));

  const handler = toNodeHandler(
    createMcpHandler(({ requestInfo, era }) => {
      const session = era === 'legacy' ? requestInfo!.headers.get(SESSION_HEADER) : null;
      return createMcpServer({
        catalogue,
        toolNames: toolsIn(new URL(requestInfo!.url)),
        standsInFor: standIn?.dropIn.name,
        hangingUpCancels: era === 'modern',
        // The client's work does not depend on the ledger.
        onListed: (text) => void runAs({ folders: [] })('tools.listed', { text }).catch(() => undefined),
        runAs,
        identify(named, { mcpReq }) {
          const client =
            named ??
            (Buffer.from(session?.split('.')[1] ?? '', 'base64url')
              .toString()
              .slice(0, 200) ||
              undefined);
          const key = session ? keyOf(session, mcpReq.id) : randomUUID();
          const manner = standIn
            ? { dropIn: standIn.dropIn, searchPath: process.env.PATH }
            : { patienceSeconds: patienceFor(client) };
          // A remote client's own folders are on another machine, so it has only those that the user allowed.
          return Promise.resolve({ key, client, folders: [], ...manner });
        },
      });
    }),
  );

  return async (request, response, url) => {
    toolsIn(url);
    const body = request.method === 'POST' ? await readJsonBody(request) : undefined;
    const { method, params } = (body ?? {}) as RpcMessage;
    const session = request.headers[SESSION_HEADER];
    if (method === 'initialize') {
      const name = typeof params?.clientInfo?.name === 'string' ? params.clientInfo.name.slice(0, 100) : '';
      response.setHeader(SESSION_HEADER, `${randomUUID()}.${Buffer.from(name).toString('base64url')}`);
    } else if (method === 'notifications/cancelled' && typeof session === 'string' && meansCancel(params?.reason)) {
      await runAs({ folders: [] })('calls.cancel', { key: keyOf(session, params?.requestId) });
    }
    await handler(request, response, body);
  };
}
