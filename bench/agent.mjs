// What Homeswarm adds to an agent's step, and how much of the history a real server finds in its cache.
// The second part needs a GGUF chat model as the argument, and llama-server.
// No step here runs a program. One that does also starts a watchdog process, and takes far longer.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { execa } from 'execa';
import { FILESYSTEM_SERVER } from './eval/agent-jobs.mjs';
import { CLI, connect, homeswarmOn, median, percentile, tempFolder, timed, verdict } from './support/harness.mjs';
import { startLlamaServer } from './support/real-servers.mjs';

const STEPS = 40;
const TASKS = 10;

const folder = tempFolder();
for (let index = 0; index < STEPS; index++) {
  const next = `The next file is ${index + 1}.txt.\n`;
  writeFileSync(join(folder, `${index}.txt`), `${'A line of a note, with little in it.\n'.repeat(8)}${next}`);
}

/** A daemon whose one host is `answer`, which runs in this process. */
async function daemonOn(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  const swarm = homeswarmOn();
  const url = `http://127.0.0.1:${server.address().port}`;
  await execa(swarm.node, [CLI, 'hosts', 'add', 'box', url], { env: swarm.env, extendEnv: false });
  return swarm;
}

async function runAgent(client, input) {
  const task_id = await client.call('spawn_agent_task', input);
  return JSON.parse(await client.call('wait_task', { task_id }));
}

let callOf;
let repliedAt;
let gaps;
const swarm = await daemonOn(async (request, response) => {
  if (request.method === 'GET') {
    const props = { total_slots: 1, default_generation_settings: { n_ctx: 32768 } };
    const routes = {
      '/props': { ...props, chat_template_caps: { supports_tools: true } },
      '/v1/models': { data: [{ id: 'model' }] },
    };
    return response.writeHead(request.url in routes ? 200 : 404).end(JSON.stringify(routes[request.url] ?? {}));
  }
  const arrivedAt = performance.now();
  const step = (await json(request)).messages.filter(({ role }) => role === 'tool').length;
  if (step > 0) gaps.push(arrivedAt - repliedAt);
  const delta = step < STEPS ? { tool_calls: [{ index: 0, id: 'a', function: callOf(step) }] } : { content: 'Done.' };
  const choices = [{ index: 0, delta, finish_reason: step < STEPS ? 'tool_calls' : 'stop' }];
  repliedAt = performance.now();
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(`data: ${JSON.stringify({ choices })}\n\ndata: [DONE]\n\n`);
});

swarm.cli('servers', 'add', 'fs', '--', process.execPath, FILESYSTEM_SERVER, folder);
const client = await connect({ ...swarm, cwd: folder });

async function stepTimes(name, mcp_servers) {
  callOf = (step) => ({ name, arguments: JSON.stringify({ path: `${step}.txt` }) });
  gaps = [];
  for (let index = 0; index < TASKS; index++) {
    const task = await runAgent(client, { prompt: 'Read them all.', max_iterations: STEPS + 1, mcp_servers });
    if (task.result !== 'Done.' || task.transcript.some((step) => step.is_error)) throw new Error(JSON.stringify(task));
  }
  return gaps;
}

const builtIn = await stepTimes('read_file');
const throughServer = await stepTimes('fs__read_text_file', ['fs']);
const direct = await connect({ args: [FILESYSTEM_SERVER, folder] });
const alone = [];
for (let index = 0; index < STEPS * TASKS; index++)
  alone.push(await timed(() => direct.call('read_text_file', { path: `${index % STEPS}.txt` })));
await Promise.all([client.close(), direct.close()]);

const ms = (value) => `${value.toFixed(2)} ms`;
console.log(`From the end of a reply to the next request, over ${TASKS} tasks of ${STEPS} steps:`);
const own = median(builtIn);
verdict('a step with read_file, the reading included', `${ms(own)} (p95 ${ms(percentile(builtIn, 0.95))})`, own <= 5);
const added = median(throughServer) - median(alone);
verdict("a step with an MCP server's tool", `${ms(added)} beside the tool's own ${ms(median(alone))}`, added <= 5);

const [model] = process.argv.slice(2);
if (model) await cacheReuse(await startLlamaServer(['-m', model, '-c', 4096, '-np', 1]));
else console.log('NOT RUN: the cache needs a model.');

/** The history of a request is the prompt and the reply of the one before it. The figures are llama-server's own. */
async function cacheReuse({ url, stop }) {
  const timings = [];
  const recorded = await daemonOn(async (request, response) => {
    const body = request.method === 'POST' ? JSON.stringify(await json(request)) : undefined;
    const answer = await fetch(url + request.url, { method: request.method, body }).catch(() => undefined);
    if (!answer) return response.destroy();
    const text = await answer.text();
    const found = /"timings":(\{.*?\})/.exec(text);
    if (found) timings.push(JSON.parse(found[1]));
    response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') }).end(text);
  });
  const real = await connect({ ...recorded, args: [CLI, 'mcp', '--patience', '3600'], cwd: folder });
  const prompt = 'Read the file 0.txt. It names the next file: read that one too, and so on until you have read four.';
  await runAgent(real, { prompt, read_only: true, temperature: 0 });
  await real.close();
  const shares = timings.slice(1).map(({ cache_n }, index) => {
    const before = timings[index];
    return cache_n / (before.cache_n + before.prompt_n + before.predicted_n);
  });
  const percents = shares.map((share) => `${Math.round(share * 100)}%`).join(', ');
  verdict('history found in the cache, for each request', percents, shares.length > 0 && Math.min(...shares) >= 0.9);
  recorded.cli('stop');
  await stop();
}
