import type { Command } from 'commander';
import { CLIENT_IDS } from '../../contract/client.ts';
import { JSON_OPTION } from '../../platform/terminal/options.ts';
import type * as actions from '../client-actions.ts';

export function addClientCommands(program: Command): void {
  const clients = program
    .command('clients')
    .description('connect Claude, Cursor and other MCP clients')
    .addHelpText('afterAll', `\nClients: ${CLIENT_IDS.join(' ')}`);
  const add = (name: keyof typeof actions, description: string, whenNone: string): Command =>
    clients
      .command(name, { isDefault: name === 'list' })
      .description(description)
      .argument('[id...]', `which clients (default: ${whenNone})`)
      .option(...JSON_OPTION)
      .action(async (words: string[], options: actions.ClientOptions) =>
        (await import('../client-actions.ts'))[name](words, options),
      );
  const dryRun = ['--dry-run', 'show the change and write nothing'] as const;

  add('list', 'show each client, and what is left to do', 'all');
  add('add', "put Homeswarm in a client's config, or repair it there", 'all that are found')
    .option('--no-skill', 'leave out the skill that teaches the agent when to delegate')
    .option('--large-reads', 'answer large reads with an outline and excerpts (Claude Code)')
    .option('--no-large-reads', 'stop doing that')
    .option(...dryRun);
  add('remove', 'take Homeswarm, its skill and its hook out again', 'all that have it').option(...dryRun);
  add('snippet', 'print the entry, to paste by hand', 'all').option('--skill', "print the skill's text instead");
  add('verify', 'start the entry as the client would, and list its tools', 'all that have it');
}
