import { spawn } from 'node:child_process';
import type { Launch } from './launch.ts';

export interface Exit {
  code?: number | null;
  signal?: string | null;
  /** The program could not be started. */
  error?: string;
}

export interface Watched {
  /** Undefined when it could not be started. */
  pid: Promise<number | undefined>;
  /** Settles once it has ended and all its output is in. */
  exited: Promise<Exit>;
  stop(): void;
}

// No exit hook runs in a process that is killed outright, but the system does close its end of a channel. So the
// server's parent is this script, which ends it when the channel closes. It leads a process group of its own and
// signals only that group or its own child, so it cannot hit a pid that another program has taken over.
const WATCHDOG = `
const kill = (child, signal) => (process.platform === 'win32' ? child.kill() : process.kill(-process.pid, signal));
process.once('message', ({ command, args, cwd, env }) => {
  const stdio = ['ignore', 'inherit', 'inherit'];
  const child = require('node:child_process').spawn(command, args, { cwd, env, stdio, windowsHide: true });
  let stopping;
  const stop = () => {
    if (stopping) return;
    stopping = setTimeout(() => child.kill('SIGKILL'), 2500);
    kill(child, 'SIGTERM');
  };
  const end = (exit) => process.send({ exit }, () => (kill(child, 'SIGKILL'), process.exit()));
  child.on('error', (error) => end({ error: error.message })).on('exit', (code, signal) => end({ code, signal }));
  for (const event of ['message', 'disconnect', 'SIGTERM', 'SIGHUP']) process.on(event, stop);
  process.send({ pid: child.pid }, (error) => error && stop());
});`;

/** Starts a program that cannot outlive this process. */
export function startWatched(launch: Launch, onOutput: (text: string) => void): Watched {
  const watchdog = spawn(process.execPath, ['-e', WATCHDOG], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' },
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    // On Windows a child that is not detached is in our job object, and the system ends it with us.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  for (const stream of [watchdog.stdout, watchdog.stderr]) stream?.setEncoding('utf8').on('data', onOutput);
  // A watchdog that cannot be told anything has ended, and `exited` says so.
  const tell = (message: object): void => void watchdog.send?.(message, () => undefined);
  tell(launch);

  let reported: Exit | undefined;
  const exited = new Promise<Exit>((resolve) => {
    watchdog.on('error', ({ message }) => resolve({ error: message }));
    watchdog.on('close', (code, signal) => resolve(reported ?? { code, signal }));
  });
  watchdog.on('exit', () => {
    try {
      // When the watchdog itself was killed. The number of a group is not reused while the group has a member.
      if (!reported && process.platform !== 'win32') process.kill(-watchdog.pid!, 'SIGKILL');
    } catch {
      // The group is empty.
    }
  });
  const pid = new Promise<number | undefined>((resolve) => {
    watchdog.on('message', (message: { pid?: number; exit?: Exit }) => {
      reported ??= message.exit;
      resolve(message.pid);
    });
    void exited.then(() => resolve(undefined));
  });
  return { pid, exited, stop: () => tell({ stop: true }) };
}
