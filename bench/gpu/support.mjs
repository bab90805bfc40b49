import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { daemonIn, homeswarmOn, runCommand } from '../support/harness.mjs';
import { llamaServer } from '../support/real-servers.mjs';

/** Prints one measurement, or why it failed. */
export async function report(label, measure) {
  const start = performance.now();
  const found = await measure().catch(({ message }) => ({ error: message }));
  const rounded = (_, value) => (typeof value === 'number' ? Number(value.toFixed(value < 100 ? 2 : 0)) : value);
  console.log(JSON.stringify({ ...label, ...found, tookSeconds: (performance.now() - start) / 1000 }, rounded));
}

/** One byte is one token for these models, and no cache has seen this text. */
export const freshText = (tokens) => randomBytes(tokens).toString('base64').slice(0, tokens);

export const chatAt =
  (url, model, token = 'none') =>
  async (content, tokens, more) => {
    const response = await fetch(`${url}/v1/chat/completions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({
        model,
        messages: [{ role: 'user', content }],
        max_tokens: tokens,
        temperature: 1,
        ...more,
      }),
    });
    const reply = await response.json();
    if (!response.ok) throw new Error(JSON.stringify(reply));
    return reply.usage;
  };

/** A daemon that runs the models of a folder. */
export async function homeswarmWith(folder, variables) {
  const { PATH, LD_LIBRARY_PATH } = process.env;
  const homeswarm = homeswarmOn(undefined, {
    variables: { PATH, LD_LIBRARY_PATH, HOMESWARM_MODELS: folder, HOMESWARM_LLAMA_SERVER: llamaServer, ...variables },
  });
  // Lets fetch notice that its connections to the last daemon on this port have closed.
  await sleep(50);
  const home = join(homeswarm.env.HOME, '.homeswarm');
  const run = (name, input) => runCommand(home, name, input);

  async function start(model, choices) {
    const server = await run('models.start', { model, ...choices });
    const { url, token } = daemonIn(home);
    // The log also holds the model's earlier runs, each after a line with its command.
    const log = () =>
      readFileSync(server.logFile, 'utf8')
        .split(/\n(?=\d{4}-\d\d-\d\dT)/)
        .at(-1);
    /** Of the last request, by llama-server's own count. */
    const timing = (what) => {
      const [, ms, tokens] = [...log().matchAll(new RegExp(`${what} time = +([\\d.]+) ms / +(\\d+) tokens`, 'g'))].at(
        -1,
      );
      return { ms: Number(ms), tokens: Number(tokens), rate: (1000 * tokens) / ms };
    };
    return {
      ...server,
      log,
      command: /--alias \S+ (.*) --host/.exec(log())[1],
      chat: chatAt(url, `local/${server.model}`, token),
      reading: () => timing('prompt eval'),
      writing: () => timing('  eval'),
    };
  }
  return { ...homeswarm, run, start };
}
