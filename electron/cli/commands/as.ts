import type { Command } from 'commander';
import { keepHeapSmall } from '../heap.ts';
import { addAgentFarm } from './as-agent-farm.ts';

export function addDropInCommands(program: Command): void {
  const dropIns = program.command('as').description('stand in for another tool, with its tools and settings');
  addAgentFarm(dropIns);
  dropIns
    .command('local-llm-mcp')
    .description('serve the tools of local-llm-mcp on stdio, set up by its LLM_MCP_* variables')
    .action(async () => {
      keepHeapSmall();
      const { serveAsLocalLlmMcp } = await import('../../compat/local-llm-mcp.ts');
      serveAsLocalLlmMcp(process.env);
    });
}
