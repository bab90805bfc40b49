import type { Command } from 'commander';
import { existingFolder, numberFrom } from '../options.ts';
import type { McpOptions } from '../serve-stdio.ts';

export function addMcpCommand(program: Command): void {
  const collect = (text: string, earlier: string[]): string[] => [...earlier, existingFolder(text)];
  program
    .command('mcp')
    .description('serve MCP on stdio; this is what clients start')
    .option('--toolsets <list>', 'toolsets to list, separated by commas (default: core)')
    .option('--workspace <dir>', "a folder to work in besides the client's project; can be repeated", collect, [])
    .option('--patience <seconds>', 'how long a call may take before it returns a task id', numberFrom(0))
    .action(async (options: McpOptions) => (await import('#stdio')).serveStdio(options));
}
