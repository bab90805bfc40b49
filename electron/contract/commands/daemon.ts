import * as z from 'zod';
import { command } from '../command.ts';
import type { DaemonEvent, LogEntry } from '../events.ts';
import type { HostStatus } from '../host.ts';
import type { Settings } from '../settings.ts';
import type { Ledger, TaskStatus, Usage } from '../task.ts';

/** Who started a daemon. One that was started on `demand` gives way to the others. */
export type StartedBy = 'user' | 'demand' | 'app';

export interface DaemonIdentity {
  version: string;
  pid: number;
  startedBy: StartedBy;
}

export interface DaemonStatus extends DaemonIdentity {
  url: string;
  home: string;
  uptimeSeconds: number;
  paused: boolean;
  tasks: Record<TaskStatus, number>;
  usage: Usage;
  /** Summed over the tasks that are still kept. */
  ledger: Ledger;
  savedTokens: number;
  hosts: HostStatus[];
  defaultBackend?: string;
}

export interface ToolResult {
  /** The result itself, then anything that must be said beside it. */
  texts: string[];
  isError?: boolean;
}

export const SIGN_IN_MINUTES = 10;

export const daemonCommands = {
  'daemon.hello': command<DaemonIdentity>()({}),
  'daemon.status': command<DaemonStatus>()({}),
  /** With `replace`, running tasks get time to finish and open calls move to the next daemon. */
  'daemon.stop': command()({ replace: z.boolean().default(false) }),
  /** Where remote MCP clients connect, with a token that lasts and can grant nothing. */
  'daemon.mcpEndpoint': command<{ url: string; token: string }>()({ renew: z.boolean().default(false) }),
  /** The same for /v1 and /metrics. Its token cannot call tools either. */
  'daemon.v1Endpoint': command<{ url: string; token: string }>()({ renew: z.boolean().default(false) }),
  /** A link that signs one browser in to the window, once. */
  'daemon.signInLink': command<{ url: string; minutes: number }>()({}),
  /** Uses up the code of a sign-in link, or refuses it. */
  'daemon.spendSignInCode': command()({ code: z.string() }),
  /** While a `window` follows, work that needs a grant waits for the user. */
  'events.follow': command<void, DaemonEvent>()({ window: z.boolean().default(false) }),
  'logs.recent': command<LogEntry[]>()({}),
  'settings.get': command<Settings>()({}),
  'settings.set': command<Settings>()({ changes: z.record(z.string(), z.unknown()) }),
};

export const toolCommands = {
  'tools.call': command<ToolResult, { message: string }>()({
    name: z.string(),
    arguments: z.record(z.string(), z.unknown()).default({}),
  }),
  /** Cancels the open call with this key, and the task that it started. Does nothing once the call has answered. */
  'calls.cancel': command()({ key: z.string() }),
};
