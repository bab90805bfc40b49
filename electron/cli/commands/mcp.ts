import type { Command } from 'commander';
import { keepHeapSmall } from '../heap.ts';
import { existingFolder, numberFrom } from '../options.ts';

export function addMcpCommand(program: Command): void {
  const collect = (text: string, earlier: string[]): string[] => [...earlier, existingFolder(text)];
  program
    .command('mcp')
    .description('serve MCP on stdio; this is what clients start')
    .option('--toolsets <list>', 'toolsets to list, separated by commas', 'core')
    .option('--workspace <dir>', "a folder to work in besides the client's project; can be repeated", collect, [])
    .option('--patience <seconds>', 'how long a call may take before it returns a task id', numberFrom(0))
    .action(async ({ toolsets, ...options }: { toolsets: string; workspace: string[]; patience?: number }) => {
      keepHeapSmall();
      const { startBridge, toolsOf } = await import('../../bridge/bridge.ts');
      startBridge({ ...options, toolNames: toolsOf(toolsets) });
    });
}
