import { run } from '../../api/run.ts';
import type { CliCommand } from '../command.ts';
import { streamTask } from '../follow-task.ts';

export function addCalibrateCommand(program: CliCommand): void {
  program
    .command('calibrate')
    .description('measure how fast a model is and which jobs it gets right, in a few minutes')
    .argument('[backend]', '<host>/<model>, a host or a model; the default one if left out')
    .action(async (backend?: string) => streamTask((await run('backends.calibrate', { backend })).id, false));
}
