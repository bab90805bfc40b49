// What `homeswarm stream` adds to the first token, beside asking the same model server directly.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import {
  CLI,
  homeswarmOn,
  instantBackend,
  median,
  percentile,
  residentMb,
  tempFolder,
  verdict,
} from './support/harness.mjs';

const WARM_UP = 100;
const PROMPTS = 1000;
const TURNS = 10;
const TARGET_MS = 5;
const prompt = 'Say something.';

const url = await instantBackend({ TOOLS: '1' });
const { env } = homeswarmOn(url);
const folder = tempFolder();
const filesystem = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js');
const mcpServers = { files: { command: process.execPath, args: [filesystem, folder] } };
writeFileSync(join(folder, 'mcp.json'), JSON.stringify({ mcpServers }));
const server = spawn(process.execPath, [CLI, 'stream'], {
  cwd: folder,
  env: { ...env, SERVER_PORT: '0', OLLAMA_BASE_URL: url, OLLAMA_MODEL: 'model', MCP_CONFIG: 'mcp.json' },
  stdio: ['ignore', 'pipe', 'inherit'],
});
process.on('exit', () => server.kill());
const socket = new WebSocket(/ws:\S+\/ws/.exec(await once(server.stdout, 'data'))[0]);
await once(socket, 'open');

async function direct() {
  const start = performance.now();
  const body = JSON.stringify({ model: 'model', stream: true, messages: [{ role: 'user', content: prompt }] });
  const [response] = await once(request(`${url}/v1/chat/completions`, { method: 'POST' }).end(body), 'response');
  let first;
  await once(
    response.on('data', () => (first ??= performance.now() - start)),
    'end',
  );
  return first;
}

function streamed(mode, conversation_id) {
  return new Promise((resolve, reject) => {
    let first;
    socket.onmessage = (message) => {
      const { type, data } = JSON.parse(message.data);
      if (type === 'ollama') first ??= performance.now() - start;
      if (type === 'error') reject(new Error(data));
      if (type === 'done') resolve(first);
    };
    const start = performance.now();
    socket.send(JSON.stringify({ prompt, mode, conversation_id }));
  });
}

console.log(`The very first prompt: ${(await streamed('agent')).toFixed(0)} ms`);
const times = { direct: [], simple: [], agent: [] };
let conversations;
// In turns, so that whatever else the machine does falls on all alike.
for (let count = 0; count < WARM_UP + PROMPTS; count++) {
  if (count % TURNS === 0) conversations = { simple: randomUUID(), agent: randomUUID() };
  times.direct.push(await direct());
  for (const mode of ['simple', 'agent']) times[mode].push(await streamed(mode, conversations[mode]));
}

const baseline = median(times.direct.slice(WARM_UP));
console.log(`${PROMPTS} prompts each, in conversations of ${TURNS}. Asked directly: ${baseline.toFixed(2)} ms`);
for (const [mode, label] of [
  ['simple', 'simple mode'],
  ['agent', "agent mode with the filesystem server's tools"],
]) {
  const added = times[mode].slice(WARM_UP).map((ms) => ms - baseline);
  const figures = `${median(added).toFixed(2)} ms (95th percentile ${percentile(added, 0.95).toFixed(2)} ms)`;
  verdict(`at most ${TARGET_MS} ms added to the first token, ${label}`, figures, median(added) <= TARGET_MS);
}
console.log(`Memory of the stream process: ${residentMb(server.pid).toFixed(0)} MB`);
process.exit();
