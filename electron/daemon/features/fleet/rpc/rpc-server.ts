import { once } from 'node:events';
import { realpath } from 'node:fs/promises';
import { connect } from 'node:net';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HomeswarmError } from '../../../../contract/errors.ts';
import type { Orphans } from '../../../../platform/processes/orphans.ts';
import { findProgram } from '../../../../platform/processes/search-path.ts';
import { describeExit, startWatched } from '../../../../platform/processes/watchdog.ts';
import { RPC_VARIABLES } from '../../../engine/llama-server/launch.ts';
import { noLlamaServer } from '../../../engine/llama-server/loader.ts';
import { noRpc } from '../../../engine/llama-server/loans.ts';
import { freePort } from '../../../engine/llama-server/server.ts';
import type { Provisioning } from '../../../engine/provisioning.ts';

const NAMES = ['ggml-rpc-server', 'rpc-server', 'llama-rpc-server'];
const POLL_MS = 50;
const START_MS = 90_000;

/** The one that came with our llama-server, since it must know the same devices. */
export async function findRpcServer(provisioning: Provisioning): Promise<string> {
  const llamaServer = await provisioning.llamaServer();
  if (!llamaServer) throw noLlamaServer();
  const folder = dirname(await realpath(llamaServer.path));
  const path = await findProgram(NAMES, [folder]);
  if (path) return path;
  throw noRpc();
}

export interface RpcServer {
  command: string;
  devices: string[];
  orphans: Orphans;
  signal: AbortSignal;
  onReady: (port: number) => void;
}

/** Runs llama.cpp's RPC server on loopback until `signal` aborts. Throws when it ends by itself. */
export async function runRpcServer({ command, devices, orphans, signal, onReady }: RpcServer): Promise<void> {
  const port = (await freePort())!;
  signal.throwIfAborted();
  const args = ['--host', '127.0.0.1', '--port', String(port), '--device', devices.join()];
  let log = '';
  const env = { ...process.env, ...RPC_VARIABLES };
  const server = startWatched({ command, args, cwd: dirname(command), env });
  server.stdin.end();
  for (const stream of [server.stdout, server.stderr])
    stream.setEncoding('utf8').on('data', (text) => (log = (log + text).slice(-300)));
  signal.addEventListener('abort', () => server.stop());
  const pid = server.pid ?? 0;
  await orphans.remember(pid);

  let running = true;
  const exited = server.exited.finally(() => (running = false));
  const deadline = Date.now() + START_MS;
  while (running && !(await accepts(port))) {
    if (Date.now() > deadline) server.stop();
    await sleep(POLL_MS);
  }
  if (running && !signal.aborted) onReady(port);
  const exit = await exited;
  orphans.forget(pid);
  if (!signal.aborted) throw new HomeswarmError('failed', `Its RPC server ${describeExit(exit)}. ${log.trim()}`);
}

function accepts(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
