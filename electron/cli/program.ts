import { Command } from 'commander';
import { messageOf } from '../contract/errors.ts';
import { VERSION } from '../contract/version.ts';
import { addMcpCommand } from './commands/mcp.ts';

export async function runProgram(argv: string[]): Promise<void> {
  const program = new Command('homeswarm')
    .description('Hand bulk work from Claude, Cursor and other MCP clients to models on your own machines.')
    .version(VERSION)
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'homeswarm:')) });
  // The bridge should not pay for loading the others.
  if (argv[2] !== 'mcp') (await import('./commands/index.ts')).addCommands(program);
  addMcpCommand(program);

  // A reader such as `head` may leave before we have finished.
  process.stdout.on('error', () => process.exit());
  await program.parseAsync(argv).catch((error: unknown) => {
    console.error(`homeswarm: ${messageOf(error)}`);
    process.exitCode ||= 1;
  });
}
