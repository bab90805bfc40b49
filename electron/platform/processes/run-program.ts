import { stripVTControlCharacters } from 'node:util';
import { HomeswarmError } from '../../contract/errors.ts';
import { clip } from '../../contract/text.ts';
import { startCommand, startProgram, type Program } from './start-program.ts';
import { describeExit, type Command, type Exit, type Watched } from './watchdog.ts';

export type { Program };

/** @limit {characters} The end of a program's output that is kept */
const KEPT_CHARACTERS = 200_000;
/** Code parses what a utility prints, and needs all of it. */
const UTILITY_CHARACTERS = 100_000_000;

/** Of long output, the end is kept. */
export interface ProgramResult {
  passed: boolean;
  timedOut: boolean;
  /** Undefined when a signal ended it. */
  exitCode?: number;
  stdout: string;
  stderr: string;
  /** Both streams, in the order in which they came. */
  output: string;
  /** The start of the output was dropped. */
  truncated: boolean;
  exit: Exit;
  /** The time that it was given. */
  seconds: number;
}

interface RunOptions {
  seconds: number;
  signal?: AbortSignal;
  stdin?: string;
  /** Hears both streams as they come. */
  onOutput?: (text: string) => void;
  /** Ends the program as if its time were up. */
  enough?: AbortSignal;
  /** Terminal codes stay in `stdout`, where they may be part of a name. */
  keepsCodes?: boolean;
}

export type Runnable = Program & Pick<RunOptions, 'stdin' | 'onOutput' | 'enough'>;

/** Runs a program that a user or a model named. It throws when that cannot be started. */
export async function runProgram(
  { stdin, onOutput, enough, ...program }: Runnable,
  seconds: number,
  signal: AbortSignal,
  start: (program: Program) => Promise<Watched> = startProgram,
): Promise<ProgramResult> {
  signal.throwIfAborted();
  const child = await start({ ...program, env: { CI: 'true', NO_COLOR: '1', ...program.env } });
  const result = await runToEnd(child, { seconds, signal, stdin, onOutput, enough }, KEPT_CHARACTERS);
  if (!result.exit.error) return result;
  throw new HomeswarmError('failed', `${program.words[0]} ${describeExit(result.exit)}. Check the command.`);
}

/** Runs a program of our own choosing, with exactly the variables in `env`. It throws only when `signal` aborts. */
export async function runUtility(
  command: string,
  args: string[],
  { cwd, env = process.env, ...options }: RunOptions & Partial<Pick<Command, 'cwd' | 'env'>>,
): Promise<ProgramResult> {
  const result = await runToEnd(await startCommand({ command, args, cwd, env }), options, UTILITY_CHARACTERS);
  return { ...result, passed: result.passed && !result.truncated };
}

/** Ends the program and all that it started when it is done, late or cancelled. */
async function runToEnd(child: Watched, options: RunOptions, keep: number): Promise<ProgramResult> {
  const { seconds, signal, stdin, onOutput, enough } = options;
  child.stdin.end(stdin);
  const texts = { stdout: '', stderr: '', output: '' };
  let characters = 0;
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (chunk: string) => {
      characters += chunk.length;
      onOutput?.(chunk);
      for (const kept of [stream, 'output'] as const) texts[kept] = (texts[kept] + chunk).slice(-keep);
    });
  }

  const kill = (): void => child.stop(0);
  let timedOut = false;
  const giveUp = (): void => {
    timedOut = true;
    kill();
  };
  const timer = setTimeout(giveUp, seconds * 1000);
  enough?.addEventListener('abort', giveUp);
  if (signal?.aborted) kill();
  signal?.addEventListener('abort', kill);
  const exit = await child.exited;
  clearTimeout(timer);
  enough?.removeEventListener('abort', giveUp);
  signal?.removeEventListener('abort', kill);
  signal?.throwIfAborted();
  return {
    passed: exit.code === 0 && !timedOut,
    timedOut,
    exitCode: exit.code ?? undefined,
    stdout: options.keepsCodes ? texts.stdout : stripVTControlCharacters(texts.stdout),
    stderr: stripVTControlCharacters(texts.stderr),
    output: stripVTControlCharacters(texts.output),
    truncated: characters > keep,
    exit,
    seconds,
  };
}

/** How it ended, and the last of what it said. */
export function describeFailure({ exit, timedOut, seconds, stdout, stderr }: ProgramResult): string {
  const cause = exit.signal ?? exit.errorCode;
  let ending = cause ? `it ended with ${cause}` : `it ${describeExit(exit)}`;
  if (timedOut) ending = `it did not finish in ${seconds} s`;
  const lastLines = (stderr.trim() || stdout.trim()).split(/\s*\n\s*/).slice(-3);
  return lastLines[0] ? `${ending}: ${clip(lastLines.join(' '), 500)}` : ending;
}
