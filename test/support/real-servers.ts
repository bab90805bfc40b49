import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { describe as describeShape } from './model-shapes.mjs';
import { rig } from './rig.ts';
import { tempFolder } from './temp.ts';
import { writeGguf } from './tiny-gguf.mjs';

/** A 352 KB model of random weights. One byte is one token; it obeys schemas, and otherwise never stops. */
export function tinyModel(path = join(tempFolder(), 'tiny.gguf')) {
  writeGguf(path, describeShape('tiny'));
  return path;
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function serve(program: string, args: string[], env: Record<string, string>, readyUrl: string) {
  const child = execa(program, args, { env, extendEnv: false, stdio: 'ignore', reject: false });
  onTestFinished(async () => {
    child.kill();
    // A stopped process hears of its end only once it runs again.
    if (process.platform !== 'win32') child.kill('SIGCONT');
    await child;
  });
  const isReady = () =>
    fetch(readyUrl).then(
      (response) => response.ok,
      () => false,
    );
  await expect.poll(isReady, { timeout: 60_000 }).toBe(true);
  return child.pid!;
}

export const realLlamaServer = async (args: string[]) => (await realLlamaProcess(args)).url;

export async function realLlamaProcess(args: string[]) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const pid = await serve(
    rig.llamaServer,
    ['--port', String(port), '--threads', '1', ...args],
    { HOME: tempFolder() },
    `${url}/health`,
  );
  return { url, pid };
}

/** Ollama with the tiny model under the name `tiny`. */
export async function realOllama() {
  const home = tempFolder();
  const env = { HOME: home, OLLAMA_HOST: `127.0.0.1:${await freePort()}`, OLLAMA_NO_CLOUD: '1' };
  const url = `http://${env.OLLAMA_HOST}`;
  await serve(rig.ollama, ['serve'], env, `${url}/api/version`);
  writeFileSync(join(home, 'Modelfile'), `FROM ${tinyModel()}\nPARAMETER num_thread 1\n`);
  await execa(rig.ollama, ['create', 'tiny'], { env, extendEnv: false, cwd: home });
  return url;
}
