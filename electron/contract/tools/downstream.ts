import * as z from 'zod';
import { stringsParameter } from '../sprawl.ts';
import { serverName } from '../tool-server.ts';
import { offset, tool } from './tool.ts';

export const downstreamTools = {
  list_available_agent_tools: tool(
    'The tools that downstream MCP servers offer to spawn_agent_task.',
    { mcp_servers: stringsParameter, offset },
    { readOnly: true },
  ),
  register_downstream_mcp_server: tool(
    'Store and start a stdio MCP server whose tools agents can use. The user must allow its command.',
    { name: serverName, command: z.string().min(1), args: stringsParameter },
  ),
  unregister_downstream_mcp_server: tool('Stop and remove a downstream MCP server.', { name: z.string() }),
  list_downstream_mcp_servers: tool('Downstream MCP servers and whether they answer.', { offset }, { readOnly: true }),
};
