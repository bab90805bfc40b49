import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { offset } from '../../../contract/parameters.ts';
import { plural } from '../../../contract/text.ts';
import { serverFields, serverName, type ServerStatus } from '../../../contract/tool-server.ts';
import { operationsUsing } from '../../operations/operation.ts';
import { pageOf } from '../../operations/paging.ts';
import type { ToolServer } from '../../tool-servers/tool-server.ts';
import { grantValueOf, type ToolServers } from '../../tool-servers/tool-servers.ts';
import type { Grants } from '../../workspace/grants/grants.ts';
import { edited } from './edit.ts';

const { command, tool } = operationsUsing<{ grants: Grants; toolServers: ToolServers }>();

const started = (server: ToolServer, seconds?: number): Promise<ServerStatus> =>
  server.restart(seconds).then(() => server.status());

/** A server that is added is stored first and then started. If it does not start, its status says why. */
export const toolServerCommands = {
  /** With `connect`, idle servers are started first. */
  'servers.list': command({ connect: z.boolean().default(false) }, async ({ connect }, { caller, toolServers }) => {
    if (connect) await toolServers.registered.tools([], caller.patienceSeconds);
    return toolServers.registered.status();
  }),
  /** For the user's own fronts. */
  'servers.add': command(
    { ...serverFields, searchPath: z.string().optional() },
    async ({ searchPath, ...spec }, { caller, toolServers }) =>
      started(await toolServers.save({ ...spec, searchPath: searchPath ?? caller.searchPath }, 'user')),
  ),
  /** The window's form. Whatever is given as the status shows it keeps its stored key. */
  'servers.put': command(
    { ...serverFields, isNew: z.boolean(), onlyTest: z.boolean().default(false) },
    async ({ isNew, onlyTest, ...given }, { signal, toolServers }) => {
      const { registered } = toolServers;
      if (isNew && registered.names.includes(given.name))
        throw new HomeswarmError('invalid', `There is already a server named ${given.name}. Choose another name.`);
      const spec = isNew ? given : edited(registered.get(given.name).spec, given);
      // Its card shows how the start goes.
      return onlyTest ? toolServers.test(spec, signal) : started(await toolServers.save(spec, 'user'), 0);
    },
  ),
  /** Gives tools to agents, or keeps them back, by the server's own names for them. */
  'servers.offer': command(
    { name: z.string(), tools: serverFields.onlyTools.unwrap(), offered: z.boolean() },
    async ({ name, tools, offered }, { toolServers }) => (await toolServers.offer(name, tools, offered)).status(),
  ),
  /** Answers whether there was one. */
  'servers.remove': command({ name: z.string() }, ({ name }, { toolServers }) => toolServers.remove(name)),
  /** Stores the servers of a client's config, and starts none. */
  'servers.import': command(
    {
      /** A client's id, or the full path of a config. Without it, every client of this machine is read. */
      from: z.string().optional(),
      names: z.array(z.string()).default([]),
      replace: z.boolean().default(false),
      dryRun: z.boolean().default(false),
      /** The variables of the user's shell, which configs refer to. Without them, the daemon's are used. */
      environment: z.record(z.string(), z.string()).optional(),
    },
    async (input, { toolServers }) => (await import('./import.ts')).importServers(toolServers, input),
  ),
  'servers.restart': command({ name: z.string() }, ({ name }, { toolServers }) =>
    started(toolServers.registered.get(name)),
  ),
};

export const toolServerTools = {
  list_available_agent_tools: tool({
    description: 'The tools that tool servers offer to spawn_agent_task.',
    readOnly: true,
    input: { mcp_servers: z.array(z.string()).optional(), offset },
    run: async ({ mcp_servers }, { caller, policy, toolServers }) => {
      const { tools, notes } = await toolServers
        .including(policy.sealedServers)
        .tools(mcp_servers, caller.patienceSeconds);
      return {
        tools: tools.map(({ name, description, hasEffects }) => ({
          name,
          server: name.split('__')[0]!,
          description,
          hasEffects,
        })),
        notes,
      };
    },
    answer: ({ tools, notes }, call, { offset }) => {
      const listed = tools.map(({ name, server, description }) => ({
        name,
        server,
        description: description || undefined,
      }));
      return { texts: [...pageOf(listed, offset, call).texts, ...notes] };
    },
  }),
  register_downstream_mcp_server: tool({
    description: 'Store and start a stdio MCP server whose tools agents can use. The user must allow its command.',
    input: {
      name: serverName,
      command: z.string().min(1),
      args: serverFields.args.unwrap().optional(),
    },
    run: async ({ args = [], ...given }, { caller, signal, grants, toolServers }) => {
      const { client, searchPath, patienceSeconds } = caller;
      const spec = { ...given, args };
      toolServers.refuseUsersOwn(spec.name, spec);
      // Half for the user and half for the server.
      const waitSeconds = patienceSeconds === undefined ? undefined : patienceSeconds / 2;
      await grants.require('server', grantValueOf(spec), { client, signal, waitSeconds });
      return started(await toolServers.register({ ...spec, searchPath }), waitSeconds);
    },
    answer: ({ name, state, tools = [], problem }) => {
      if (state === 'connected') return `registered and connected ${name}: ${plural(tools.length, 'tool')}`;
      if (state === 'starting') return `registered ${name}, which is still starting. See list_downstream_mcp_servers.`;
      throw new HomeswarmError('unavailable', `registered but failed to connect: ${problem}`);
    },
  }),
  unregister_downstream_mcp_server: tool({
    description: 'Stop and remove a tool server.',
    input: { name: z.string() },
    run: ({ name }, { toolServers }) => {
      toolServers.refuseUsersOwn(name);
      return toolServers.remove(name);
    },
    answer: (_, __, { name }) => `unregistered ${name}`,
  }),
  list_downstream_mcp_servers: tool({
    description: 'Tool servers and whether they answer.',
    readOnly: true,
    input: { offset },
    run: async ({ offset }, call) => {
      const { registered } = call.toolServers;
      await registered.tools([], call.caller.patienceSeconds);
      return pageOf(registered.status().map(listedServer), offset, call);
    },
  }),
};

function listedServer({ name, command = '', args, url, state, problem }: ServerStatus): object {
  return {
    name,
    command,
    args: args?.length ? args : undefined,
    url,
    connected: state === 'connected',
    error: problem,
  };
}
