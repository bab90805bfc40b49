import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '../../contract/caller.ts';
import type { StartedBy } from '../../contract/daemon.ts';
import { VERSION } from '../../contract/version.ts';
import type { Dispatch } from '../../contract/wire.ts';
import { Events } from '../../platform/events.ts';
import { takeLock } from '../../platform/files/lock.ts';
import { writeWhole } from '../../platform/files/write-whole.ts';
import { addressFile, type DaemonAddress } from '../../platform/home.ts';
import { openLog, type Logger } from '../../platform/log.ts';
import { inferenceToken, mcpToken, type DaemonControl } from '../features/daemon/operations.ts';
import { dispatcher } from '../operations/dispatch.ts';
import { startHttpServer } from '../server/http-server.ts';
import { SignIn } from '../server/sign-in.ts';
import { Database } from '../store/database.ts';
import { catalogue } from './listings.ts';
import { families, operations, policies, tools } from './registry.ts';
import { startUpkeep } from './upkeep.ts';
import { createServices, startFeatures } from './wiring.ts';

export { AlreadyRunning } from '../../platform/files/lock.ts';

const DRAIN_MS = 20_000;

export interface DaemonOptions {
  home: string;
  startedBy: StartedBy;
  host?: string;
  port?: number;
  /** Electron's, which knows the system's proxy for an address. */
  resolveProxy?: (url: string) => Promise<string>;
}

export interface Daemon {
  url: string;
  logger: Logger;
  runAs(caller: Caller): Dispatch;
  /** Safe to repeat. Unfinished tasks stay queued. */
  stop(): Promise<void>;
  /** Settles when the daemon has stopped, whoever stopped it. */
  stopped: Promise<void>;
}

/** Wires the parts together and starts serving. Throws `AlreadyRunning` when the home folder has a daemon. */
export async function startDaemon(options: DaemonOptions): Promise<Daemon> {
  const { home, startedBy, host = '127.0.0.1', port, resolveProxy } = options;
  mkdirSync(home, { recursive: true, mode: 0o700 });
  /** Run last to first, both to stop and after a failed start. */
  const closers: (() => unknown)[] = [takeLock(home)];
  const closeAll = async (): Promise<void> => {
    for (const close of closers.reverse()) await close();
  };

  try {
    const events = new Events();
    const log = openLog(home, events);
    const database = new Database(join(home, 'homeswarm.db'));
    closers.push(
      () => log.close(),
      () => database.close(),
    );
    const deps = createServices(home, events, log.logger, database);

    let stopping: Promise<void> | undefined;
    let onStopped!: () => void;
    const stopped = new Promise<void>((resolve) => (onStopped = resolve));
    const shutDown = async (replace: boolean): Promise<void> => {
      deps.slots.close();
      for (const end = Date.now() + DRAIN_MS; replace && deps.slots.busy && Date.now() < end;) await sleep(50);
      server.endCalls(replace ? 'hang up' : 'explain');
      await deps.tasks.suspend();
      deps.logger.info('daemon stopped');
      await closeAll().finally(() => void server.close().then(onStopped));
    };
    const signIn = new SignIn();
    const control: DaemonControl = {
      startedBy,
      startedAt: Date.now(),
      url: () => server.url,
      leavePort: () => server.leavePort().then(publishAddress),
      issueSignInCode: () => signIn.issueCode(),
      recentLog: () => log.recent(),
      stop: (replace) => (stopping ??= shutDown(replace)),
    };

    const features = startFeatures(deps, startedBy, resolveProxy, closers);
    const all = {
      ...deps,
      ...features,
      control,
      tools,
      families,
      openCalls: new Map<string, AbortController>(),
    };
    const runAs = dispatcher({ operations, policies }, all);
    const token = randomBytes(32).toString('base64url');
    const tokens = { token, mcpToken: () => mcpToken(deps), inferenceToken: () => inferenceToken(deps) };
    const server = await startHttpServer({ host, port, ...tokens, signIn, catalogue, runAs, deps });
    closers.push(() => server.endCalls('hang up'), startUpkeep(deps));

    const publishAddress = (): void => {
      const address: DaemonAddress = { pid: process.pid, url: server.url, token };
      writeWhole(addressFile(home), JSON.stringify(address), { mode: 0o600, fsync: false });
    };
    publishAddress();
    closers.push(() => rmSync(addressFile(home), { force: true }));
    deps.tasks.resume();
    deps.logger.info({ version: VERSION, url: server.url, startedBy }, 'daemon started');
    return { url: server.url, logger: deps.logger, runAs, stopped, stop: () => control.stop(false) };
  } catch (error) {
    await closeAll();
    throw error;
  }
}
