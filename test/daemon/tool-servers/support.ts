import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { Database } from '../../../electron/daemon/store/database.ts';
import { Vault } from '../../../electron/daemon/store/vault.ts';
import { ToolServers } from '../../../electron/daemon/tool-servers/tool-servers.ts';
import { Grants } from '../../../electron/daemon/workspace/grants/grants.ts';
import { Events } from '../../../electron/platform/events.ts';
import type { Logger } from '../../../electron/platform/log.ts';
import { isRunning } from '../../support/processes.mjs';
import type { Script } from '../../support/scripted-backend.ts';
import { CLI, type newSwarm, type swarmWithBackend } from '../../support/swarm.ts';
import { tempFolder } from '../../support/temp.ts';

export const FAULTY_SERVER = resolve('test/daemon/tool-servers/faulty-server.mjs');
export const FILESYSTEM_SERVER = resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');

export const context = { signal: new AbortController().signal, held() {} };

/** The grants and the tool servers of a daemon, inside the test. */
export function newParts() {
  const home = tempFolder();
  const events = new Events();
  const database = new Database(join(home, 'homeswarm.db'));
  const vault = new Vault(home);
  const grants = new Grants(database, events, home, vault);
  const logger = { info() {}, warn() {} } as unknown as Logger;
  const toolServers = new ToolServers({ home, database, events, grants, logger, vault });
  onTestFinished(() => toolServers.close().then(() => database.close()));
  return { home, grants, toolServers };
}

/** For the faulty server's `PID_FILE`: every process that it has ever had, and those that still run. */
export function processLog() {
  const file = join(tempFolder(), 'pids');
  const all = () => (existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n').map(Number) : []);
  return { file, all, running: () => all().filter(isRunning) };
}

export async function listen(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { server, host, url: `http://${host}` };
}

export type Call = [tool: string, input?: object];

/** A model that makes these calls, one a round, whatever comes of them. */
export const calling =
  (calls: Call[]): Script =>
  ({ body }) => {
    const call = calls[body.messages.filter(({ role }) => role === 'assistant').length];
    return call ? { toolCalls: [{ name: call[0], arguments: JSON.stringify(call[1] ?? {}) }] } : 'Done.';
  };

type Swarm = Awaited<ReturnType<typeof swarmWithBackend>>;

/** The finished task of a model that makes these calls. */
export async function agent(swarm: Swarm, calls: Call[], input: object = {}) {
  swarm.backend.script = calling(calls);
  const task_id = await swarm.text('spawn_agent_task', { prompt: 'Work.', max_iterations: 20, ...input });
  return swarm.run('tasks.wait', { id: task_id });
}

/** Pastes the `homeswarm allow` line of a refusal into a shell, as the user would. */
export async function followAdvice({ env }: ReturnType<typeof newSwarm>, refusal: string) {
  const [line] = /(?<=homeswarm )allow .*$/.exec(refusal)!;
  await execa(`"${process.execPath}" "${CLI}" ${line}`, { shell: true, env, extendEnv: false });
}
