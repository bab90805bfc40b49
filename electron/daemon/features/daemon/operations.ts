import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { isAbsolute, resolve } from 'node:path';
import * as z from 'zod';
import { SIGN_IN_MINUTES, type DaemonIdentity, type StartedBy } from '../../../contract/daemon.ts';
import { HomeswarmError, plainOf } from '../../../contract/errors.ts';
import type { DaemonEvent, LogEntry } from '../../../contract/events.ts';
import { VERSION } from '../../../contract/version.ts';
import { expandTilde } from '../../../platform/home.ts';
import { isDirectory } from '../../../platform/paths.ts';
import type { Backends } from '../../hosts/backends.ts';
import type { Hosts } from '../../hosts/hosts.ts';
import { operationsUsing } from '../../operations/operation.ts';
import type { Scheduler } from '../../scheduler/scheduler.ts';
import type { StoreDeps } from '../../store/deps.ts';
import type { OverheadStore } from '../../store/overheads.ts';
import type { TaskStore } from '../../store/tasks.ts';
import type { Grants } from '../../workspace/grants/grants.ts';

interface Deps extends StoreDeps {
  taskStore: TaskStore;
  overheads: OverheadStore;
  grants: Grants;
  hosts: Hosts;
  backends: Backends;
  scheduler: Scheduler;
  control: DaemonControl;
}

export interface DaemonControl {
  startedBy: StartedBy;
  startedAt: number;
  /** Moves to a free port, unless the user chose one. */
  leavePort(): Promise<void>;
  issueSignInCode(): string;
  url(): string;
  recentLog(): LogEntry[];
  stop(replace: boolean): Promise<void>;
}

export const mcpToken = ({ vault, settings }: StoreDeps): string => vault.token(`mcp:${settings.current.mcpTokenSalt}`);
export const inferenceToken = ({ vault, settings }: StoreDeps): string =>
  vault.token(`v1:${settings.current.v1TokenSalt}`);

const { command, streaming } = operationsUsing<Deps>();

const identityOf = ({ startedBy }: DaemonControl): DaemonIdentity => ({
  version: VERSION,
  pid: process.pid,
  startedBy,
});

/** Not in the schema, which must go on reading whatever is stored. */
function refuseBadAddresses(changes: Record<string, unknown>): void {
  for (const name of ['proxy', 'hfEndpoint', 'llamaMirror', 'kmkbUrl']) {
    const address = changes[name];
    if (typeof address === 'string' && address.includes('://') && !URL.canParse(address))
      throw new HomeswarmError('invalid', 'That address has a wrong name or port. A port is at most 65535.');
  }
}

export const daemonCommands = {
  'daemon.hello': command({}, (_, { control }) => identityOf(control)),
  'daemon.status': command(
    {},
    async (_, { control, home, settings, taskStore, overheads, backends, hosts, scheduler }) => ({
      ...identityOf(control),
      url: control.url(),
      home,
      uptimeSeconds: Math.round((Date.now() - control.startedAt) / 1000),
      paused: settings.current.paused,
      hosts: (await hosts.probed()).map(scheduler.statusOf),
      defaultBackend: backends.best({})?.name,
      whyNoModel: backends.best({}) ? undefined : plainOf(backends.whyNone({})),
      ...taskStore.totals(overheads.totals()),
    }),
  ),
  /** With `replace`, running tasks get time to finish and open calls move to the next daemon. */
  'daemon.stop': command({ replace: z.boolean().default(false) }, ({ replace }, { control }) => control.stop(replace)),
  /** Where remote MCP clients connect, with a token that lasts and can grant nothing. */
  'daemon.mcpEndpoint': command({ renew: z.boolean().default(false) }, ({ renew }, call) => {
    const { control, settings } = call;
    if (renew) settings.set({ mcpTokenSalt: randomUUID() });
    return { url: `${control.url()}/mcp`, token: mcpToken(call) };
  }),
  /** The same for /v1 and /metrics. Its token cannot call tools either. */
  'daemon.v1Endpoint': command({ renew: z.boolean().default(false) }, ({ renew }, call) => {
    const { control, settings } = call;
    if (renew) settings.set({ v1TokenSalt: randomUUID() });
    return { url: `${control.url()}/v1`, token: inferenceToken(call) };
  }),
  /** A link that signs one browser in to the window, once. */
  // A browser sends no fragment to a server, so the code stays out of logs and referrers.
  'daemon.signInLink': command({}, (_, { control }) => ({
    url: `${control.url()}/#/sign-in/${control.issueSignInCode()}`,
    minutes: SIGN_IN_MINUTES,
  })),
  /** While a `window` follows, work that needs a grant waits for the user. */
  'events.follow': streaming<DaemonEvent>()(
    { window: z.boolean().default(false) },
    async ({ window }, { signal, update, events, grants }) => {
      const stopListening = events.on(update);
      const leave = window ? grants.requests.attend() : undefined;
      update({ type: 'connected' });
      if (!signal.aborted) await once(signal, 'abort');
      stopListening();
      leave?.();
    },
  ),
  'logs.recent': command({}, (_, { control }) => control.recentLog()),
  'settings.get': command({}, (_, { settings }) => settings.current),
  'settings.set': command({ changes: z.record(z.string(), z.unknown()) }, ({ changes }, { settings }) => {
    refuseBadAddresses(changes);
    return settings.set(changes);
  }),
  'settings.addModelFolder': command({ folder: z.string().max(4096) }, ({ folder }, { settings }) => {
    const path = expandTilde(folder);
    if (!isAbsolute(path) || !isDirectory(path))
      throw new HomeswarmError('invalid', `${folder} is not a folder. Give the full path of one that exists.`);
    return settings.set({ modelFolders: [...new Set([...settings.current.modelFolders, resolve(path)])] });
  }),
  /** Moves the daemon to a free port, unless the user chose its port. */
  'daemon.leavePort': command({}, (_, { control }) => control.leavePort()),
  /** The recent log, or what came `after` a time, and then every new line. */
  'logs.follow': streaming<LogEntry>()(
    { after: z.string().default('') },
    async ({ after }, { update, signal, control, events }) => {
      for (const entry of control.recentLog()) if (entry.time > after) update(entry);
      const stopListening = events.on((event) => event.type === 'log' && update(event.entry));
      if (!signal.aborted) await once(signal, 'abort');
      stopListening();
    },
  ),
};
