import { wordsOf } from '../../../contract/command-line.ts';
import { runProgram, type Program, type ProgramResult } from '../../../platform/processes/run-program.ts';
import { locate, locateForWriting, type Workspace } from '../workspace.ts';
import { pathsAmong } from './argument-paths.ts';
import type { Asker, Grants } from './grants.ts';
import { whyProtected } from './protected-files.ts';

export interface RunRequest extends Omit<Program, 'words'> {
  /** One program with its arguments. */
  command: string;
  stdin?: string;
  seconds: number;
  /** For a command that a model chose: the files that it names beyond its grant must be open to an agent there. */
  workspace?: Workspace;
}

/** Runs a command that the user allows. Any exit code is a result. */
export async function allowedRun(
  grants: Grants,
  { command, seconds, workspace, ...program }: RunRequest,
  asker: Asker,
): Promise<ProgramResult> {
  const words = wordsOf(command);
  const checkAddedWords = async (): Promise<void> => {
    const granted = grants.covering('run', command, asker.client).map(({ value }) => wordsOf(value).length);
    // Without a grant the user is shown every word.
    if (!workspace || granted.length === 0) return;
    for (const { path, access } of pathsAmong(words.slice(Math.max(...granted)), program.folder)) {
      let real: string;
      try {
        real = (access === 'read' ? locate : locateForWriting)(workspace, path);
      } catch (error) {
        grants.report(error, asker);
        throw error;
      }
      const why = whyProtected(workspace, real, access);
      if (why) await grants.require('file', real, asker, why);
    }
  };
  const wasGranted = grants.has('run', command, asker.client);
  if (wasGranted) await checkAddedWords();
  await grants.require('run', command.trim(), asker);
  // The user may have answered with a wider grant than was asked for.
  if (!wasGranted) await checkAddedWords();
  return runProgram({ ...program, words }, seconds, asker.signal ?? new AbortController().signal);
}
