import { existsSync } from 'node:fs';
import { Option, type Command } from 'commander';
import { run, runWith } from '../../api/run.ts';
import { describeError, hasReason, HomeswarmError } from '../../contract/errors.ts';
import { ASK_MODES, notesOf, type AskMode, type TaskSummary } from '../../contract/task.ts';
import { integerFrom, JSON_OPTION, numberFrom, type JsonOption } from '../../platform/terminal/options.ts';
import { setUpIfNeeded } from '../first-run.ts';
import { followTask, refuseUnlessCompleted, streamTask } from '../follow-task.ts';
import { standardInputFor } from '../standard-input.ts';
import { thisShell } from '../this-shell.ts';

interface AskOptions extends JsonOption {
  mode?: AskMode;
  match?: string;
  backend?: string;
  maxTokens?: number;
  output?: string;
  confirm?: boolean;
  maxMinutes?: number;
  yes?: boolean;
}

export function addAskCommand(program: Command): void {
  program
    .command('ask')
    .description('run one prompt on a local model')
    .argument('<prompt>')
    .argument(
      '[files...]',
      'paths, globs, path:10-80, git:diff, git:staged, run:COMMAND, or - for standard input (the default when piped)',
    )
    .addOption(new Option('--mode <mode>', 'search the files as ask_files does').choices(ASK_MODES))
    .option('--match <regex>', 'consider only the lines that match')
    .option('--backend <name>', '<host>/<model>, a host or a model')
    .option('--max-tokens <n>', 'the longest reply to accept', integerFrom(1))
    .option('--output <path>', 'write the reply to this file')
    .option('--confirm', 'read all the files even if that takes over ten minutes')
    .option('--max-minutes <n>', 'of long files, give the best result that can be had in this time', numberFrom(0.01))
    .option('-y, --yes', 'agree to first-run downloads')
    .option(...JSON_OPTION)
    .action(ask);
}

async function ask(first: string, rest: string[], options: AskOptions): Promise<void> {
  // An outline needs no question, so its first word may be a file.
  const [prompt, named] =
    options.mode === 'outline' && first && existsSync(first) ? ['', [first, ...rest]] : [first, rest];
  const { mode, match, backend, maxTokens, output, json, confirm, maxMinutes, yes = false } = options;
  const standardInput = await standardInputFor(named);
  const files = named.length === 0 && standardInput !== undefined ? ['-'] : named;
  if ((mode || match) && files.length === 0)
    throw new HomeswarmError('invalid', 'There are no files to search. Name them after the question, or pipe text in.');
  const start = runWith({ standardInput, searchPath: process.env.PATH });
  const common = { files, backend, output_path: output };
  const search = (): Promise<TaskSummary> =>
    start('ask_files', { ...common, question: prompt, mode, match, confirm, max_minutes: maxMinutes });
  const promptOrSearch = (): Promise<TaskSummary> =>
    start('spawn_task', { ...common, prompt, max_tokens: maxTokens }).catch((error: unknown) => {
      if (!(error instanceof HomeswarmError) || error.code !== 'too_large' || files.length === 0) throw error;
      const without = maxTokens === undefined ? '' : ', without --max-tokens';
      console.error(`The files do not fit in one prompt, so they are searched${without}.`);
      return search();
    });
  // Nobody knows beforehand whether a command's output fits in one prompt, and it is run only once.
  const submit = mode || match || files.some((file) => file.startsWith('run:')) ? search : promptOrSearch;
  // Set-up comes second, so that a mistyped file name is heard of before any download.
  const { id, kind } = await submit().catch(async (error: unknown) => {
    if (describeError(error).code !== 'unavailable' && !hasReason(error, 'no_backend', 'unknown_backend')) throw error;
    if (backend === undefined || backend === 'local') await setUpIfNeeded(yes);
    else await run('models.list', { refresh: true, ...thisShell() });
    return submit();
  });
  if (!json) return streamTask(id, kind === 'prompt' && output === undefined);
  const task = await followTask(id);
  console.log(JSON.stringify({ ...task, notes: notesOf(task) }, null, 2));
  refuseUnlessCompleted(task);
}
