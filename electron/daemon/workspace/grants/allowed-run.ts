import { wordsOf } from '../../../contract/command-line.ts';
import { runGranted, type GrantedResult, type GrantedRun, type RunDeps } from '../sandbox/run-granted.ts';
import { locate, locateForWriting } from '../workspace.ts';
import { pathsAmong } from './argument-paths.ts';
import type { Asker } from './grants.ts';
import { whyProtected } from './protected-files.ts';

export interface RunRequest extends Omit<GrantedRun, 'words' | 'commands'> {
  /** One program with its arguments. */
  command: string;
  /** A model chose it, so the files that it names beyond its grant must be open to an agent. */
  byModel?: boolean;
}

/** Runs a command that the user allows. Any exit code is a result. */
export async function allowedRun(
  deps: RunDeps,
  { command, byModel, ...program }: RunRequest,
  asker: Asker,
): Promise<GrantedResult> {
  const { grants } = deps;
  const { workspace } = program;
  const words = wordsOf(command);
  const checkAddedWords = async (): Promise<void> => {
    const granted = grants.covering('run', command, asker.client).map(({ value }) => wordsOf(value).length);
    // Without a grant the user is shown every word.
    if (!byModel || granted.length === 0) return;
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
  return runGranted(deps, { ...program, words, commands: [command.trim()] }, asker);
}
