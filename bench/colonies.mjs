// How long an eight-part document takes: on a scripted eight-slot host, and with BENCH_MODEL (a GGUF file) on a real one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, connect, homeswarmOn, median, tempFolder, timed, verdict } from './support/harness.mjs';
import { startLlamaServer } from './support/real-servers.mjs';

const PARTS = 8;
const RUNS = 5;
const PLAN_MS = 1000;
const partMs = (number) => 1000 + (1000 * number) / PARTS;
const SPEC = 'A guide to backing up a home server.\nEach section is one paragraph of three sentences.';
const { BENCH_MODEL, BENCH_THREADS = -1 } = process.env;

function scriptedHost() {
  const sections = Array.from({ length: PARTS }, (_, index) => ({ title: `Topic ${index}`, description: 'A topic.' }));
  const facts = {
    '/props': { total_slots: PARTS, default_generation_settings: { n_ctx: 8192 } },
    '/v1/models': { data: [{ id: 'model' }] },
  };
  return createServer(async (request, response) => {
    if (request.url !== '/v1/chat/completions')
      return response.writeHead(facts[request.url] ? 200 : 404).end(JSON.stringify(facts[request.url] ?? {}));
    const [, number] = /Write only section (\d+)/.exec((await json(request)).messages.at(-1).content) ?? [];
    await sleep(number ? partMs(number) : PLAN_MS);
    const lines = Array.from({ length: 40 }, (_, line) => `This is line ${line} of part ${number}.`);
    const content = number ? lines.join('\n') : JSON.stringify({ sections });
    const event = JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason: 'stop' }] });
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${event}\n\ndata: [DONE]\n\n`);
  });
}

/** Writes the document `runs` times with a new daemon. */
async function write(url, slots, runs) {
  const homeswarm = homeswarmOn(url, { hostOptions: ['--slots', String(slots)] });
  const client = await connect({ ...homeswarm, args: [CLI, 'as', 'agent-farm', '--workspace', tempFolder()] });
  const results = [];
  for (let run = 0; run < runs; run++) {
    let result;
    const input = { output_path: 'guide.md', spec: SPEC, num_sections: PARTS };
    const ms = await timed(async () => (result = JSON.parse(await client.call('chunked_write', input))));
    if (result.status !== 'completed') throw new Error(result.error);
    results.push({ ms, characters: result.total_chars });
  }
  const { avg_speedup: overlap } = JSON.parse(await client.call('farm_stats', {}));
  await client.close();
  return { results, overlap };
}

async function scripted() {
  const host = spawn(process.execPath, [import.meta.filename, 'host'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const { results } = await write(String(await once(host.stdout, 'data')).trim(), PARTS, RUNS).finally(() =>
    host.kill(),
  );
  const floor = PLAN_MS + partMs(PARTS);
  const report = (label, ms) =>
    verdict(
      `${label}, at most 1.1 times the plan plus the slowest part (${floor} ms)`,
      `${Math.round(ms)} ms, ${(ms / floor).toFixed(3)} times`,
      ms <= 1.1 * floor,
    );
  report("Eight parts as a daemon's first task", results[0].ms);
  report(`Eight parts, median of ${RUNS}`, median(results.map(({ ms }) => ms)));
}

async function real() {
  const { url, stop } = await startLlamaServer([
    '-m',
    BENCH_MODEL,
    '-np',
    PARTS,
    '-c',
    2048 * PARTS,
    '-t',
    BENCH_THREADS,
  ]);
  const paces = [];
  // Eight at once goes first, so that a warm prompt cache favours the other.
  for (const slots of [PARTS, 1]) {
    const {
      results: [{ ms, characters }],
      overlap,
    } = await write(url, slots, 1);
    paces.push(characters / ms);
    console.log(
      `${slots} at once: ${characters} characters in ${(ms / 1000).toFixed(1)} s; farm_stats reports ${overlap}`,
    );
  }
  // A model writes a different text each time, so speeds are compared and not times.
  console.log(`Speed-up over one part at a time, in characters a second: ${(paces[0] / paces[1]).toFixed(2)}`);
  await stop();
}

if (process.argv[2] === 'host') {
  // A process of its own, since the harness blocks this one while it runs the command line.
  const host = scriptedHost().listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${host.address().port}`));
} else {
  await scripted();
  if (BENCH_MODEL) await real();
  else console.log('NOT RUN with a real model: set BENCH_MODEL to the path of a GGUF chat model.');
}
