import type { Command } from 'commander';
import { keepBridgeSmall } from '../heap.ts';
import { existingFolder } from '../options.ts';

export function addAgentFarm(dropIns: Command): void {
  const collect = (text: string, earlier: string[]): string[] => [...earlier, existingFolder(text)];
  dropIns
    .command('agent-farm')
    .description('serve the 25 tools of agent-farm on stdio')
    .option('--workspace <dir>', "a folder to work in besides the client's project; can be repeated", collect, [])
    .action(async ({ workspace }: { workspace: string[] }) => {
      keepBridgeSmall();
      (await import('../../compat/agent-farm.ts')).serveAsAgentFarm(workspace);
    });
}
