import type { Command } from 'commander';
import { followTask, refuseUnlessCompleted, streamTask } from '../follow-task.ts';
import { JSON_OPTION, numberFrom, type JsonOption } from '../options.ts';
import { run } from '../run.ts';

interface AskOptions extends JsonOption {
  backend?: string;
  maxTokens?: number;
  output?: string;
  yes?: boolean;
}

export function addAskCommand(program: Command): void {
  program
    .command('ask')
    .description('run one prompt on a local model')
    .argument('<prompt>')
    .argument('[files...]', 'paths, globs or path:10-80, in this folder or an allowed one')
    .option('--backend <name>', '<host>/<model>, a host or a model')
    .option('--max-tokens <n>', 'the longest reply to accept', numberFrom(1))
    .option('--output <path>', 'write the reply to this file')
    .option('-y, --yes', 'agree to first-run downloads')
    .option(...JSON_OPTION)
    .action(ask);
}

async function ask(prompt: string, files: string[], { backend, maxTokens, output, json }: AskOptions): Promise<void> {
  const { id } = await run('tasks.prompt', { prompt, files, backend, maxTokens, outputPath: output });
  if (!json) return streamTask(id, output === undefined);
  const task = await followTask(id);
  console.log(JSON.stringify(task, null, 2));
  refuseUnlessCompleted(task);
}
