import { randomUUID } from 'node:crypto';
import { HomeswarmError } from '../../../contract/errors.ts';
import { GRANT_LENGTH } from '../../../contract/grant.ts';
import { formatDuration } from '../../../contract/text.ts';
import { runProgram, type Program, type ProgramResult } from '../../../platform/processes/run-program.ts';
import { startProgram } from '../../../platform/processes/start-program.ts';
import type { Watched } from '../../../platform/processes/watchdog.ts';
import type { Asker } from '../../workspace/grants/grants.ts';
import { runGranted, type GrantedResult, type RunDeps } from '../../workspace/sandbox/run-granted.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Environment } from './format/values.ts';

const onWindows = process.platform === 'win32';
const KEPT_CHARACTERS = 200_000;

export const SHELL = onWindows ? 'cmd' : 'sh';

export interface ShellCommand {
  command: string;
  folder: string;
  environment: Environment;
  seconds: number;
  stdin?: string;
}

/** The user's variables in place of the daemon's, and not on top of them. */
function exactly(environment: Environment): Program['env'] {
  const others = [...Object.keys(process.env), 'CI', 'NO_COLOR'].map((name) => [name, undefined] as const);
  return { ...Object.fromEntries(others), ...environment, ELECTRON_RUN_AS_NODE: undefined };
}

/** The command travels in a variable, since it may hold a secret and any program can read a command line. */
function programOf({ command, folder, environment }: ShellCommand, script = 'eval "$HOMESWARM_COMMAND"'): Program {
  const words = onWindows ? ['cmd', '/d', '/c', '%HOMESWARM_COMMAND%'] : ['/bin/sh', '-c', script];
  return { words, folder, env: exactly({ ...environment, HOMESWARM_COMMAND: command }) };
}

/** For the commands that the user wrote into the team's file. */
export const runShell = (shell: ShellCommand, signal: AbortSignal): Promise<ProgramResult> =>
  runProgram({ ...programOf(shell), stdin: shell.stdin }, shell.seconds, signal);

/** For a line that a model chose. */
export function runChosenLine(
  deps: RunDeps,
  shell: ShellCommand,
  workspace: Workspace,
  asker: Asker,
): Promise<GrantedResult> {
  const line = shell.command.trim();
  // A grant names a program and its arguments, so any other line goes by the name of the shell.
  const isPlain = /^[\w./-]+( [\w ./:=@,+-]*)?$/.test(line) && line.length <= GRANT_LENGTH;
  const run = { ...programOf(shell), seconds: shell.seconds, workspace, isShell: true };
  return runGranted(
    deps,
    { ...run, commands: isPlain ? [line, SHELL] : [SHELL] },
    { ...asker, detail: isPlain ? undefined : line },
  );
}

export type ShellResult = Pick<ProgramResult, 'passed' | 'timedOut' | 'exitCode' | 'output'>;

export const describeEnd = ({ timedOut, exitCode }: ShellResult, seconds: number): string =>
  timedOut ? `was stopped after ${formatDuration(seconds)}` : `exited with code ${exitCode ?? 'none'}`;

/** Runs a command whose background jobs, as in `npm run dev &` or a script that does so, live on until the `keep`er stops them. */
export async function runKeepingJobs(
  shell: ShellCommand,
  signal: AbortSignal,
  keep: (jobs: Watched) => void,
): Promise<ShellResult> {
  if (onWindows) return runShell(shell, signal);
  signal.throwIfAborted();
  const marker = randomUUID();
  const script = `(eval "$HOMESWARM_COMMAND") </dev/null 2>&1; echo "${marker} $?"; read -r line`;
  const child = await startProgram(programOf(shell, script));
  keep(child);
  child.stderr.resume();
  const late = AbortSignal.timeout(shell.seconds * 1000);
  let output = '';
  return new Promise((resolve, reject) => {
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      output = (output + chunk).slice(-KEPT_CHARACTERS);
      const end = new RegExp(`${marker} (\\d+)\n`).exec(output);
      if (!end) return;
      resolve({
        passed: end[1] === '0',
        timedOut: false,
        exitCode: Number(end[1]),
        output: output.slice(0, end.index),
      });
    });
    late.addEventListener('abort', () => resolve({ passed: false, timedOut: true, output }));
    void child.exited.then(() => resolve({ passed: false, timedOut: false, output }));
    const stopped = (): void => reject(new HomeswarmError('cancelled', 'The command was stopped.'));
    if (signal.aborted) stopped();
    signal.addEventListener('abort', stopped);
  });
}
