import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { CommandName } from '../api/commands.ts';
import type { Connection } from '../api/connection.ts';
import type { StartDaemon } from '../api/launch.ts';
import type { Caller } from '../contract/caller.ts';
import { CLIENT_MARKER, isClientId } from '../contract/client.ts';
import { LIMITS } from '../contract/limits.ts';
import { createMcpServer, type McpFront } from '../contract/mcp-server.ts';
import { patienceFor } from '../contract/patience.ts';
import { catalogue } from '../daemon/main/listings.ts';
import { connectedFile, recordConnection } from '../platform/connected-clients.ts';
import { homeFolder } from '../platform/home.ts';
import { clientDataOf } from './client-data.ts';
import { FolderQuestions } from './folder-questions.ts';
import type { ReadHook } from './large-reads/hook.ts';
import { Project } from './project.ts';
import { ToolListCost } from './tool-list-cost.ts';

// Claude Code's desktop app gives up on a call at about a minute, well before its terminal does.
const DESKTOP_PATIENCE_SECONDS = 50;

export interface BridgeOptions {
  toolNames: string[];
  workspace: string[];
  patience?: number;
  /** Calls then block to their end, as those of the replaced tool do. */
  dropIn?: Caller['dropIn'];
  launch?: StartDaemon;
  /** Adds what one kind of installation needs. */
  extend?: (front: McpFront) => McpFront;
}

/** Serves MCP on stdio. Starting has no side effects: the daemon is first needed by a tool call. */
export function startBridge({ toolNames, workspace, patience, dropIn, launch, extend }: BridgeOptions): void {
  let connection: Promise<Connection> | undefined;
  const connect = async (): Promise<Connection> =>
    new (await import('../api/connection.ts')).Connection(homeFolder(), launch);
  let hook: Promise<ReadHook> | undefined;
  const loadHook = async (): Promise<ReadHook> => new (await import('./large-reads/hook.ts')).ReadHook(homeFolder());
  const project = new Project(workspace);
  const listCost = new ToolListCost(homeFolder());
  const countList = (): void => void setImmediate(() => void listCost.count());
  if (process.env.CLAUDE_CODE_ENTRYPOINT?.includes('desktop')) patience ??= DESKTOP_PATIENCE_SECONDS;

  const front: McpFront = {
    catalogue,
    toolNames,
    standsInFor: dropIn?.name,
    onListed(text) {
      announceConnection(homeFolder());
      listCost.listed(text);
      // Set-up lists the tools too, to see that an entry works. It leaves out the marker and calls nothing.
      if (process.env[CLIENT_MARKER]) countList();
    },
    answerHook: async (input) => (await (hook ??= loadHook())).answer(input).finally(countList),
    runAs: (caller) => async (name, input, options) =>
      (await (connection ??= connect()))
        .runAs(caller)(name as CommandName, input as never, options as never)
        .finally(countList),
    asking: (...call) => questions.around(...call),
    async identify(client, context, server) {
      const folders = await project.folders(context, server);
      if (!Array.isArray(folders)) return folders;
      const patienceSeconds = dropIn ? undefined : (patience ?? patienceFor(client));
      const surroundings = { folders, searchPath: process.env.PATH, clientData: clientDataOf(client) };
      return { key: crypto.randomUUID(), client, ...surroundings, patienceSeconds, dropIn };
    },
  };
  const questions = new FolderQuestions(front.runAs);
  // The transport closes on a message over its limit, so leave room to refuse one with a reason.
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: 4 * LIMITS.requestBytes });
  serveStdio(
    () => {
      const server = createMcpServer(extend?.(front) ?? front);
      server.setNotificationHandler('notifications/roots/list_changed', () => project.rootsChanged());
      return server;
    },
    { transport, onerror: (error) => console.error(`homeswarm: ${error.message}`) },
  );
}

/** Records that the client named in our entry has really connected. The answer to it goes out first. */
function announceConnection(home: string): void {
  const id = process.env[CLIENT_MARKER];
  if (!id || !isClientId(id)) return;
  setImmediate(() => recordConnection(connectedFile(home, id), new Date().toISOString()));
}
