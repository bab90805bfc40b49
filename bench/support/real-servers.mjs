import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { tempFolder } from './harness.mjs';

const rig = process.env.HOMESWARM_RIG ?? join(homedir(), '.cache', 'homeswarm-rig');
/** The rig's llama-server uses no vector instructions, so a measurement of speed names another. */
export const llamaServer = process.env.HOMESWARM_LLAMA_SERVER ?? join(rig, 'llama/bin/llama-server');
export const ollama = join(rig, 'ollama/bin/ollama');

export async function unusedPort() {
  const listener = createServer();
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const { port } = listener.address();
  listener.close();
  return port;
}

/** Starts a server, and gives the function that stops it. */
export async function serve(program, args, env, readyUrl) {
  if (!existsSync(program)) throw new Error('Run .ci/install-rig first.');
  const child = execa(program, args, { env, extendEnv: false, stdio: 'ignore', reject: false });
  while (!(await fetch(readyUrl).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error(`${program} exited with code ${child.exitCode}.`);
    await sleep(100);
  }
  return () => (child.kill(), child);
}

export async function startLlamaServer(args) {
  const port = await unusedPort();
  const url = `http://127.0.0.1:${port}`;
  const env = { HOME: tempFolder(), LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH };
  const stop = await serve(llamaServer, [...args, '--port', port].map(String), env, `${url}/health`);
  return { url, stop };
}
