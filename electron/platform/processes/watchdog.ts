import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { PassThrough, Readable, type Writable } from 'node:stream';
import { systemCodeOf } from '../../contract/errors.ts';
import { newJobObject } from './job-object.ts';
import { GRACE_MS, newProcessGroup, type ProcessTree } from './process-group.ts';

const PIPES_CLOSE_MS = 1000;

export interface Command {
  command: string;
  args: string[];
  cwd?: string;
  env: Record<string, string | undefined>;
  windowsVerbatimArguments?: boolean;
}

export interface Exit {
  code?: number | null;
  signal?: string | null;
  /** The program could not be started. */
  error?: string;
  /** The system's code for that, such as ENOENT. */
  errorCode?: string;
}

export interface Watched {
  /** Undefined when it could not be started. */
  pid: number | undefined;
  stdin: Writable;
  /** Both must be read, or the program blocks. */
  stdout: Readable;
  stderr: Readable;
  /** Settles once it has ended and all its output is in. */
  exited: Promise<Exit>;
  /** Asks it to end, and kills it and all that it started when that takes too long. Safe to repeat. */
  stop(graceMs?: number): void;
}

/** Starts a program that cannot outlive this process, and whose own children cannot outlive it. */
export function startWatched({ command, args, ...options }: Command): Watched {
  let tree: ProcessTree | undefined;
  try {
    tree = process.platform === 'win32' ? newJobObject() : newProcessGroup();
    // On Windows a detached program has no console, so each of its children would open a window.
    const child = spawn(command, args, { ...options, detached: process.platform !== 'win32', windowsHide: true });
    if (child.pid !== undefined) return watch(child, child.pid, tree);
    tree.kill();
    return notStarted(once(child, 'error').then(([error]) => error as Error));
  } catch (error) {
    tree?.kill();
    return notStarted(Promise.resolve(error as Error));
  }
}

function watch(child: ChildProcessWithoutNullStreams, pid: number, tree: ProcessTree): Watched {
  tree.add(pid);
  const { stdin, stdout, stderr } = child;
  // A program that cannot be told anything has ended, and `exited` says so.
  stdin.on('error', () => undefined);
  let stopping: NodeJS.Timeout | undefined;
  child.on('exit', () => {
    clearTimeout(stopping);
    tree.kill();
    // Something that left the tree may still hold the pipes open.
    setTimeout(() => [stdout, stderr].forEach((stream) => stream.destroy()), PIPES_CLOSE_MS).unref();
  });
  const stop = (graceMs = GRACE_MS): void => {
    if (stopping || child.exitCode !== null || child.signalCode !== null) return;
    tree.askToEnd();
    stopping = setTimeout(() => child.kill('SIGKILL'), graceMs);
  };
  const exited = new Promise<Exit>((resolve) => child.on('close', (code, signal) => resolve({ code, signal })));
  return { pid, stdin, stdout, stderr, exited, stop };
}

function notStarted(cause: Promise<Error>): Watched {
  const exited = cause.then((error) => ({ error: error.message, errorCode: systemCodeOf(error) }));
  const [stdout, stderr] = [Readable.from([]), Readable.from([])];
  return { pid: undefined, stdin: new PassThrough().resume(), stdout, stderr, exited, stop: () => undefined };
}

export const describeExit = ({ error, signal, code }: Exit): string =>
  error ? `could not be started (${error})` : signal ? `was ended by ${signal}` : `exited with code ${code}`;
