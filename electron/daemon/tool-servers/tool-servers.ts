import { join } from 'node:path';
import { lineOf } from '../../contract/command-line.ts';
import { HomeswarmError } from '../../contract/errors.ts';
import { getOrCreate } from '../../contract/maps.ts';
import { clip } from '../../contract/text.ts';
import { SERVER_LIMITS, targetOf, type ServerSpec, type ServerStatus } from '../../contract/tool-server.ts';
import { checkSpec } from '../../platform/client-configs/check-spec.ts';
import { Orphans } from '../../platform/processes/orphans.ts';
import type { StoreDeps } from '../store/deps.ts';
import type { Grants } from '../workspace/grants/grants.ts';
import { NeedsGrant } from '../workspace/grants/needs-grant.ts';
import { ServerSet } from './server-set.ts';
import { ToolServer, type ServerDeps } from './tool-server.ts';

const SHOWN_ARGUMENTS = 2000;

type Source = ServerStatus['source'];

/** The value of the grant that a server needs when a client registers it. */
export const grantValueOf = ({ command = '', args = [] }: ServerSpec): string => lineOf([command, ...args]);

/** The MCP servers whose tools agents can use. */
export class ToolServers {
  /** Those that are stored. */
  readonly registered: ServerSet;
  readonly #opened = new Set<ServerSet>();
  readonly #common = new Map<string, ServerSet>();
  readonly #shared: ServerDeps;

  constructor(private readonly deps: StoreDeps & { grants: Grants }) {
    const { home, database, vault, events, logger } = deps;
    const orphans = new Orphans(join(home, 'tool-servers.json'), logger);
    this.#shared = { logger, orphans, onChange: () => events.emit({ type: 'changed', topic: 'servers' }) };
    const rows = database.all<{ name: string; source: Source; sealed: string }>(
      'SELECT name, source, sealed_spec AS sealed FROM tool_servers ORDER BY rowid',
    );
    this.registered = new ServerSet(
      rows.map(({ name, source, sealed }) =>
        this.#stored(JSON.parse(vault.open(sealed) ?? '{}') as ServerSpec, name, source),
      ),
    );
  }

  /** The registered servers and a caller's own, as sealed JSON, which hide those of the same name. */
  including(sealed?: string): ServerSet {
    const own = JSON.parse((sealed && this.deps.vault.open(sealed)) ?? '[]') as ServerSpec[];
    return new ServerSet([...this.registered.all, ...this.common(own).all]);
  }

  /** Like `open`, but all who name the same servers get the same ones, and none of them closes these. */
  common(specs: ServerSpec[]): ServerSet {
    return getOrCreate(this.#common, JSON.stringify(specs), () => this.open(specs));
  }

  /**
   * Servers that are not stored and need no grant, because the user wrote them down. Each starts when its tools are
   * first asked for. They end with `close`, or with the daemon.
   */
  open(specs: ServerSpec[]): ServerSet {
    specs.forEach(checkSpec);
    const servers = specs.map((spec) => new ToolServer(spec, 'user', this.#shared));
    const set: ServerSet = new ServerSet(servers, () => this.#opened.delete(set));
    this.#opened.add(set);
    return set;
  }

  /** Stores a server in the place of any of its name. It does not start it. */
  async save(spec: ServerSpec, source: Source): Promise<ToolServer> {
    const { name } = spec;
    const { names } = this.registered;
    const before = this.#find(name)?.spec;
    checkSpec(spec);
    if (names.length >= SERVER_LIMITS.servers && !names.includes(name))
      throw new HomeswarmError('too_large', `There may be ${SERVER_LIMITS.servers} tool servers. Remove one first.`);
    if (before && targetOf(before) !== targetOf(spec)) this.#forgetLeave(name);
    this.deps.database.run('INSERT OR REPLACE INTO tool_servers VALUES (?, ?, ?)', name, source, this.#sealed(spec));
    const server = this.#stored(spec, name, source);
    await this.registered.replace(name, server);
    this.#shared.onChange();
    return server;
  }

  /** Starts a server that is not stored, and ends it once it has listed its tools or failed. */
  async test(spec: ServerSpec, signal: AbortSignal): Promise<ServerStatus> {
    const set = this.open([spec]);
    const end = (): Promise<void> => set.close();
    signal.addEventListener('abort', () => void end());
    await set.tools();
    const [status] = set.status();
    await end();
    return status!;
  }

  /** Stores a client's server. The tools that the user keeps from agents stay so. */
  register(spec: ServerSpec): Promise<ToolServer> {
    this.refuseUsersOwn(spec.name, spec);
    const { onlyTools, exceptTools } = this.#find(spec.name)?.spec ?? {};
    return this.save({ ...spec, onlyTools, exceptTools }, 'tool');
  }

  /** Throws unless a client may remove this server, or put `next` in its place. */
  refuseUsersOwn(name: string, next?: ServerSpec): void {
    const server = this.#find(name);
    if (!server) return;
    const { source, spec } = server;
    const isNarrowed = spec.onlyTools !== undefined || Boolean(spec.exceptTools?.length);
    if (source === 'tool' && (!isNarrowed || (next && targetOf(next) === targetOf(spec)))) return;
    const problem = `The user ${source === 'user' ? 'added' : 'narrowed'} the tool server ${name}, so no client may change it.`;
    throw new HomeswarmError('refused', `${problem} The user can remove it with: homeswarm servers remove ${name}`);
  }

  /** Gives some of a server's tools to agents, or keeps them back. The server goes on running. */
  async offer(name: string, tools: string[], isOffered: boolean): Promise<ToolServer> {
    const server = this.registered.get(name);
    if (!server.status().tools) await server.tools();
    const { tools: offered = [], withheld = [] } = server.status();
    const known = [...offered, ...withheld].map((tool) => tool.name);
    const unknown = tools.find((tool) => !known.includes(tool));
    if (unknown !== undefined)
      throw new HomeswarmError('not_found', `${name} has no tool ${unknown}. It has: ${clip(known.join(', '), 1000)}.`);
    const changed = (list: string[], adds: boolean): string[] => [
      ...list.filter((tool) => !tools.includes(tool)),
      ...(adds ? new Set(tools) : []),
    ];
    const { onlyTools, exceptTools = [] } = server.spec;
    const spec = {
      ...server.spec,
      onlyTools: onlyTools && changed(onlyTools, isOffered),
      exceptTools: changed(exceptTools, !isOffered && !onlyTools),
    };
    if (this.#find(name) !== server)
      throw new HomeswarmError('unavailable', `${name} was replaced meanwhile. Try again.`);
    this.deps.database.run('UPDATE tool_servers SET sealed_spec = ? WHERE name = ?', this.#sealed(spec), name);
    server.spec = spec;
    this.#shared.onChange();
    return server;
  }

  /** Whether there was one. */
  async remove(name: string): Promise<boolean> {
    if (this.#find(name)) this.#forgetLeave(name);
    const existed = this.deps.database.run('DELETE FROM tool_servers WHERE name = ?', name) > 0;
    await this.registered.replace(name);
    this.#shared.onChange();
    return existed;
  }

  /** Ends the servers whose grant was revoked. */
  stopUngranted(): void {
    for (const server of this.registered.all)
      if (server.isRunning && !this.#mayRun(server.spec, server.source)) void server.stop();
  }

  async close(): Promise<void> {
    await Promise.all([this.registered, ...this.#opened].map((set) => set.close()));
  }

  #find(name: string): ToolServer | undefined {
    return this.registered.all.find(({ spec }) => spec.name === name);
  }

  /** All of it, since arguments and addresses hold keys as often as variables do. */
  #sealed(spec: ServerSpec): string {
    return this.deps.vault.seal(JSON.stringify(spec));
  }

  /** Leave was given to a program's tools, and must not pass to another program that takes its name. */
  #forgetLeave(name: string): void {
    const { grants } = this.deps;
    for (const { kind, value, client = null } of grants.list())
      if (kind === 'tool' && value.split('__')[0] === name) grants.revoke(kind, value, { client });
  }

  #stored(spec: ServerSpec, name: string, source: Source): ToolServer {
    const check = (): void => {
      if (!spec.name)
        throw new HomeswarmError('failed', `The tool server ${name} was stored with another secret.key. Add it again.`);
      if (!this.#mayRun(spec, source))
        throw new NeedsGrant(`The tool server ${name} is no longer allowed to start.`, {
          kind: 'server',
          value: grantValueOf(spec),
        });
    };
    const permit: ServerDeps['permit'] = (tool, input, context) => {
      const asker = { ...context, detail: clip(JSON.stringify(input), SHOWN_ARGUMENTS) };
      return this.deps.grants.require('tool', tool, asker, 'Its server does not mark this tool as read-only.');
    };
    return new ToolServer({ ...spec, name }, source, { ...this.#shared, check, permit });
  }

  #mayRun(spec: ServerSpec, source: Source): boolean {
    return source === 'user' || this.deps.grants.has('server', grantValueOf(spec));
  }
}
