import type { downstreamCommands, ServerTools } from '../../contract/commands/downstream.ts';
import type { Core } from '../core.ts';
import type { Feature } from '../dispatch.ts';
import { grantValueOf } from './downstream.ts';
import type { ServerSet } from './server-set.ts';
import type { ToolServer } from './tool-server.ts';
import type { ServerStatus } from '../../contract/tool-server.ts';

export function startDownstream({ downstream, grants, events }: Core): Feature<typeof downstreamCommands> {
  const { registered } = downstream;
  events.on((event) => event.type === 'changed' && event.topic === 'grants' && downstream.stopUngranted());
  const started = (server: ToolServer): Promise<ServerStatus> => server.restart().then(() => server.status());

  return {
    handlers: {
      async 'servers.list'({ connect }) {
        if (connect) await registered.tools();
        return registered.status();
      },
      'servers.add': async ({ searchPath, ...spec }, { caller }) =>
        started(await downstream.save({ ...spec, searchPath: searchPath ?? caller.searchPath }, 'user')),
      async 'servers.register'(spec, { caller: { client, searchPath, patienceSeconds }, signal }) {
        // Half, so that the server has time left to start.
        const waitSeconds = patienceSeconds === undefined ? undefined : patienceSeconds / 2;
        await grants.require('server', grantValueOf(spec), { client, signal, waitSeconds });
        // Allowed once, it has no grant to last by, and counts as the user's own.
        const source = grants.has('server', grantValueOf(spec)) ? 'tool' : 'user';
        return started(await downstream.save({ ...spec, searchPath }, source));
      },
      'servers.remove': ({ name }) => downstream.remove(name),
      'servers.restart': ({ name }) => started(registered.get(name)),
      'servers.tools': ({ names }) => listTools(registered, names),
    },
    close: () => downstream.close(),
  };
}

export async function listTools(servers: ServerSet, names?: string[]): Promise<ServerTools> {
  const { tools, notes } = await servers.tools(names);
  return { tools: tools.map(({ name, description }) => ({ name, server: name.split('__')[0]!, description })), notes };
}
