import { Command } from 'commander';
import { messageOf } from '../contract/errors.ts';
import { VERSION } from '../contract/version.ts';
import { CliCommand } from './command.ts';
import { addMcpCommand } from './commands/mcp.ts';

/** `first` is the first word after the program's name, when it is known. */
export async function defineProgram(first?: string): Promise<Command> {
  const program = new CliCommand('homeswarm')
    .description('Hand bulk work from Claude, Cursor and other MCP clients to models on your own machines.')
    .version(VERSION)
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'homeswarm:')) });
  // The bridge should not pay for loading the others.
  if (first !== 'mcp') (await import('./commands/index.ts')).addCommands(program);
  addMcpCommand(program);
  // So that `allow run node --version` is about node. Last, since commands would inherit it.
  return program.enablePositionalOptions();
}

export async function runCli(argv: string[]): Promise<void> {
  const program = await defineProgram(argv[2]);
  // A reader such as `head` may leave before we have finished.
  process.stdout.on('error', () => process.exit());
  await program.parseAsync(argv).catch((error: unknown) => {
    console.error(`homeswarm: ${messageOf(error)}`);
    process.exitCode ||= 1;
  });
}
