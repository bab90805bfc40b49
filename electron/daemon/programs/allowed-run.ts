import { wordsOf } from '../permissions/command-line.ts';
import type { Asker, Grants } from '../permissions/grants.ts';
import { runProgram, type Program, type ProgramResult } from './run-program.ts';

export interface RunRequest extends Omit<Program, 'words'> {
  /** One program with its arguments. */
  command: string;
  stdin?: string;
  seconds: number;
}

/** Runs a command that the user allows. Any exit code is a result. */
export async function allowedRun(
  grants: Grants,
  { command, seconds, ...program }: RunRequest,
  asker: Asker,
): Promise<ProgramResult> {
  const words = wordsOf(command);
  await grants.require('run', command.trim(), asker);
  return runProgram({ ...program, words }, seconds, asker.signal ?? new AbortController().signal);
}
