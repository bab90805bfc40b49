import { Argument, type Command } from 'commander';
import type { GrantKind } from '../../contract/commands/grants.ts';
import { quoteArgument } from '../../contract/text.ts';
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
    .command('run')
    .description('let clients run a command, and any that starts with it, to check their edits')
    .argument('<command...>', 'a program and the start of its arguments, such as "npm test"')
    .allowUnknownOption()
    .option(...JSON_OPTION)
    .action(async (words: string[], options: JsonOption) => {
      report(
        options,
        await run('grants.add', { kind: 'run', value: commandOf(words) }),
        (grant) => `Allowed ${grant.value}`,
      );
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
    .addArgument(new Argument('<kind>').choices(['folder', 'run']))
    .argument('<value...>', 'as `allow list` shows it')
    .allowUnknownOption()
    .action(async (kind: GrantKind, words: string[]) => {
      const value = kind === 'folder' ? absolutePath(words.join(' ')) : commandOf(words);
      await run('grants.revoke', { kind, value });
      console.log(`Revoked ${value}`);
    });
}

/** A command may come as one quoted argument or as several. */
const commandOf = (words: string[]): string => (words.length === 1 ? words[0]! : words.map(quoteArgument).join(' '));
