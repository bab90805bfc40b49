import type { Command } from 'commander';
import { keepHeapSmall } from '../heap.ts';

export function addDropInCommands(program: Command): void {
  program
    .command('as')
    .description('stand in for another tool, with its tools and settings')
    .command('local-llm-mcp')
    .description('serve the tools of local-llm-mcp on stdio, set up by its LLM_MCP_* variables')
    .action(async () => {
      keepHeapSmall();
      const { serveAsLocalLlmMcp } = await import('../../compat/local-llm-mcp.ts');
      serveAsLocalLlmMcp(process.env);
    });
}
