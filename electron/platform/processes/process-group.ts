import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { unlessThrown } from '../../contract/errors.ts';

export const GRACE_MS = 2500;

/** A program and all that it starts. The whole of it ends when this process does, however that happens. */
export interface ProcessTree {
  add(pid: number): void;
  askToEnd(): void;
  /** Nothing can be done with the tree after this. */
  kill(): void;
}

// No exit hook runs in a process that is killed outright, but the system does close its end of a pipe. So this script
// reads each new list of our groups, and ends those of the last one when the pipe closes.
const WATCHDOG = `while read -r line; do groups=$line; done
[ -z "$groups" ] || { kill -15 $groups; sleep ${GRACE_MS / 1000}; kill -9 $groups; }`;

const groups = new Set<number>();
let watchdog: Socket | undefined;

/** For a program that was started detached, and so leads a group. */
export function newProcessGroup(): ProcessTree {
  watchdog ??= startWatchdog();
  let group: number | undefined;
  // The number of a group is not reused while the group has a member.
  const send = (signal: NodeJS.Signals): void => void unlessThrown(() => group && process.kill(group, signal));
  return {
    add(pid) {
      groups.add((group = -pid));
      tellWatchdog();
    },
    askToEnd: () => send('SIGTERM'),
    kill() {
      send('SIGKILL');
      if (group && groups.delete(group)) tellWatchdog();
    },
  };
}

const tellWatchdog = (): void => void watchdog?.write(`${[...groups].join(' ')}\n`);

function startWatchdog(): Socket | undefined {
  const child = spawn('/bin/sh', ['-c', WATCHDOG, 'homeswarm-watchdog'], {
    cwd: '/',
    env: { PATH: '/usr/bin:/bin:/run/current-system/sw/bin' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  // The next program gets a new one, which is told of every group.
  for (const event of ['error', 'exit']) child.on(event, () => (watchdog = undefined));
  child.unref();
  return (child.stdin as Socket | undefined)?.on('error', () => undefined).unref();
}
