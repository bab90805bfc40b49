// Homeswarms on a network of their own: the time to find and to pair, and what the paired connection adds to a call.
// With BENCH_RPC (a llama.cpp build that has RPC) and a GGUF model as its argument, it runs that model across two machines.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { newLan } from '../test/support/lan.mjs';
import {
  CLI,
  connect,
  daemonIn,
  median,
  percentile,
  residentMb,
  tempFolder,
  timed,
  verdict,
} from './support/harness.mjs';

const SEARCHES = 9;
const CALLS = 300;
const [model] = process.argv.slice(2);
const { BENCH_RPC, PATH } = process.env;

const lan = await newLan();
const stops = [];

async function machine(address) {
  const [nsenter, ...enter] = (await lan.machine(address)).enter;
  const env = { PATH, HOME: tempFolder(), ...(BENCH_RPC && { HOMESWARM_LLAMA_SERVER: resolve(BENCH_RPC) }) };
  const node = [...enter, process.execPath];
  const cli = (...words) => execFileSync(nsenter, [...node, CLI, ...words], { env, encoding: 'utf8' }).trim();
  const json = (...words) => JSON.parse(cli(...words, '--json'));
  cli('hosts', 'list');
  stops.push(() => cli('stop'));
  const daemon = daemonIn(join(env.HOME, '.homeswarm'));
  async function addInstantBackend() {
    const child = spawn(nsenter, [...node, join(import.meta.dirname, 'support/instant-backend.mjs')]);
    stops.push(() => child.kill());
    cli('hosts', 'add', 'box', String(await once(child.stdout, 'data')).trim());
  }
  const bridge = () => connect({ node: nsenter, args: [...node, CLI, 'mcp'], env });
  return { cli, json, daemon, addInstantBackend, bridge };
}

async function callTimes(from) {
  const { call, close } = await from.bridge();
  const times = [];
  for (let index = 0; index < CALLS; index++)
    times.push(await timed(() => call('delegate_task', { prompt: `Say ${index}.` })));
  await close();
  return times.slice(CALLS / 3);
}

async function findAndPair(desk, laptop) {
  const before = residentMb(desk.daemon.pid);
  const { code } = desk.json('share', '--name', 'desk');
  const searches = [];
  for (let round = 0; round < SEARCHES; round++) {
    let found;
    const ms = await timed(() => ({ found } = laptop.json('hosts', 'discover')));
    searches.push(found[0]?.name === 'desk' ? ms : Infinity);
  }
  const slowest = Math.max(...searches);
  const figures = `${median(searches).toFixed(0)} ms, and ${slowest.toFixed(0)} ms at worst of ${SEARCHES}`;
  verdict('`hosts discover` finds another Homeswarm, from start to exit (within 2 s)', figures, slowest <= 2000);
  const scanMs = await timed(() => laptop.cli('hosts', 'discover', '--scan'));
  console.log(`A scan of 253 addresses: ${scanMs.toFixed(0)} ms`);
  const pairMs = await timed(() => laptop.cli('hosts', 'pair', '10.7.0.2', code));
  console.log(`\`hosts pair\` by address: ${pairMs.toFixed(0)} ms`);
  console.log(
    `The sharing daemon: ${before.toFixed(0)} MB before, ${residentMb(desk.daemon.pid).toFixed(0)} MB after pairing`,
  );
}

async function acrossMachines(laptop, desk) {
  const attic = await machine('10.7.0.4');
  laptop.cli('hosts', 'pair', '10.7.0.4', attic.json('share', '--name', 'attic').code);
  // Each lender has room for two thirds of the file beside its own overhead, and the borrower for less than half.
  const fileMib = statSync(model).size / 2 ** 20;
  laptop.cli('settings', 'set', 'ramLimitMib', String(Math.round(200 + fileMib / 4)));
  for (const lender of [desk, attic]) {
    lender.cli('settings', 'set', 'ramLimitMib', String(Math.round(550 + (2 * fileMib) / 3)));
    lender.cli('share', 'lend', lender.json('share', 'status').peers[0].name);
  }
  console.log(
    `On the borrower alone: ${laptop
      .cli('models', 'fit', resolve(model), '--ctx', '1024')
      .split('\n')
      .find((line) => /fit|big/i.test(line))}`,
  );
  let server;
  const start = ['models', 'start', resolve(model), '--borrow', 'desk,attic', '--ctx', '1024', '--json'];
  const loadMs = await timed(
    () => (server = JSON.parse(laptop.cli(...start, '--', '--threads', '1', '--verbosity', '4'))),
  );
  console.log(
    `${server.model} (${fileMib.toFixed(0)} MiB) loaded in ${(loadMs / 1000).toFixed(1)} s. ${server.notes.join(' ')}`,
  );
  const { call, close } = await laptop.bridge();
  const question = {
    prompt: 'What is the capital of France?',
    backend: `local/${server.model}`,
    max_tokens: 60,
    temperature: 0,
  };
  const answer = await call('delegate_task', question).finally(close);
  const buffers = readFileSync(server.logFile, 'utf8').match(/RPC\d\S* model buffer size = +[\d.]+ MiB/g) ?? [];
  console.log(buffers.join('\n'));
  verdict(
    'A model answers across two RPC servers',
    JSON.stringify(answer),
    buffers.length >= 2 && answer.includes('Paris'),
  );
}

try {
  const [desk, laptop] = [await machine('10.7.0.2'), await machine('10.7.0.3')];
  await desk.addInstantBackend();
  await findAndPair(desk, laptop);
  for (const [label, from] of [
    ['on the machine itself', desk],
    ['from the paired machine', laptop],
  ]) {
    const times = await callTimes(from);
    console.log(
      `A call to an instant model ${label}: ${median(times).toFixed(1)} ms, p95 ${percentile(times, 0.95).toFixed(1)} ms`,
    );
  }
  if (BENCH_RPC && model) await acrossMachines(laptop, desk);
  else console.log('NOT RUN: a model across machines. Set BENCH_RPC to a llama.cpp build with RPC, and BENCH_MODEL.');
} finally {
  for (const stop of stops.reverse()) stop();
  lan.close();
}
