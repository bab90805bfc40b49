import { Argument, type Command } from 'commander';
import type { GrantKind } from '../../contract/commands/grants.ts';
import { absolutePath, existingFolder, JSON_OPTION, type JsonOption } from '../options.ts';
import { report, table } from '../output.ts';
import { run } from '../run.ts';

export function addAllowCommands(program: Command): void {
  const allow = program.command('allow').description('what clients may use beyond their own project');
  allow
    .command('folder')
    .description('let every client read and write in a folder')
    .argument('<dir>', 'the folder', existingFolder)
    .option(...JSON_OPTION)
    .action(async (value: string, options: JsonOption) => {
      report(options, await run('grants.add', { kind: 'folder', value }), (grant) => `Allowed ${grant.value}`);
    });
  allow
    .command('list')
    .description('show what is allowed')
    .option(...JSON_OPTION)
    .action(async (options: JsonOption) => {
      report(
        options,
        await run('grants.list', {}),
        (grants) => table(grants.map(({ kind, value }) => [kind, value])) || 'Nothing is allowed yet.',
      );
    });
  allow
    .command('revoke')
    .description('take a grant back')
    .addArgument(new Argument('<kind>').choices(['folder']))
    .argument('<value>', 'as `allow list` shows it')
    .action(async (kind: GrantKind, value: string) => {
      await run('grants.revoke', { kind, value: absolutePath(value) });
      console.log(`Revoked ${value}`);
    });
}
