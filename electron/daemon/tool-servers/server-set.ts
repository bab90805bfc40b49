import { HomeswarmError, messageOf } from '../../contract/errors.ts';
import type { ServerStatus } from '../../contract/tool-server.ts';
import type { AgentTool } from '../agent/tools/tool.ts';
import type { ToolServer } from './tool-server.ts';

export interface OfferedTools {
  tools: AgentTool[];
  /** One for each server that could not be reached. */
  notes: string[];
}

/** Tool servers by name. */
export class ServerSet {
  readonly #servers = new Map<string, ToolServer>();

  constructor(
    servers: ToolServer[],
    private readonly onClose?: () => void,
  ) {
    for (const server of servers) this.#servers.set(server.spec.name, server);
  }

  get names(): string[] {
    return [...this.#servers.keys()];
  }

  get all(): ToolServer[] {
    return [...this.#servers.values()];
  }

  get(name: string): ToolServer {
    const server = this.#servers.get(name);
    if (server) return server;
    const known = this.names.length > 0 ? `There are: ${this.names.join(', ')}.` : 'There is none.';
    const remedy = 'The user can add one with `homeswarm servers add`.';
    throw new HomeswarmError('not_found', `unknown MCP server "${name}". ${known}`, {
      remedy,
      plain: { text: `There is no tool server named ${name}.`, mend: 'open_servers' },
    });
  }

  /** The tools of the named servers, or of all. An unknown name is refused. It waits `seconds` at most. */
  async tools(names: string[] = [], seconds?: number): Promise<OfferedTools> {
    const servers = names.length > 0 ? [...new Set(names)].map((name) => this.get(name)) : this.all;
    const results = await Promise.allSettled(servers.map((server) => server.tools(seconds)));
    return {
      tools: results.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])),
      notes: results.flatMap((result) => (result.status === 'rejected' ? messageOf(result.reason) : [])),
    };
  }

  status(): ServerStatus[] {
    return this.all.map((server) => server.status());
  }

  /** Puts a server in the place of its namesake, or leaves the place empty. Settles when the old one has ended. */
  async replace(name: string, server?: ToolServer): Promise<void> {
    const old = this.#servers.get(name);
    if (server) this.#servers.set(name, server);
    else this.#servers.delete(name);
    await old?.close();
  }

  /** Safe to repeat. Settles when no process is left. */
  async close(): Promise<void> {
    await Promise.all(this.all.map((server) => server.close()));
    this.onClose?.();
  }
}
