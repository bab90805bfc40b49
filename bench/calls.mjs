// What Homeswarm costs a client, beside a direct call and two other delegation servers from npm.
// It makes 1,000 calls in turn through each server to a backend that answers at once, and subtracts a direct call.
// Homeswarm's time includes storing the task. Memory is resident, after the first call and after the last.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { encode } from 'gpt-tokenizer';
import {
  connect,
  homeswarmOn,
  instantBackend,
  median,
  percentile,
  residentMb,
  tempFolder,
  timed,
  verdict,
} from './support/harness.mjs';

const CALLS = 1000;
const STARTS = 9;
const rig = process.env.HOMESWARM_RIG ?? join(homedir(), '.cache', 'homeswarm-rig');
const peers = join(rig, 'peers');

if (!process.argv.includes('--isolated')) {
  execFileSync('npm', [
    'install',
    '--prefix',
    peers,
    '--ignore-scripts',
    '--loglevel=error',
    '@houtini/lm@3.2.4',
    'ollama-mcp@2.1.0',
  ]);
  // @houtini/lm looks models up on the internet. A network of our own keeps that out of its timings.
  const script = ['-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  if (spawnSync('unshare', [...script, 'true']).status === 0) {
    process.exit(
      spawnSync('unshare', [...script, process.execPath, import.meta.filename, '--isolated'], { stdio: 'inherit' })
        .status,
    );
  }
}

// @houtini/lm needs Node 22.5, and all contenders must run on the same Node.
const onNode20 = process.versions.node.startsWith('20.');
const node = onNode20 ? join(rig, 'node24/bin/node') : process.execPath;
if (!existsSync(node)) throw new Error('Run this on Node 22.5 or later, or run .ci/install-rig first.');

const url = await instantBackend();
const messages = [{ role: 'user', content: 'Say something.' }];
const peer = (name, env) => ({
  node,
  args: [join(peers, 'node_modules', name, 'dist/index.js')],
  env: { HOME: tempFolder(), ...env },
});
const delegate = ['delegate_task', { prompt: messages[0].content }];
const contenders = [
  { name: 'Homeswarm', ...homeswarmOn(url, { node }), tool: delegate },
  {
    name: '@houtini/lm',
    ...peer('@houtini/lm', { HOUTINI_LM_ENDPOINT_URL: url }),
    tool: ['chat', { message: messages[0].content }],
  },
  {
    name: 'ollama-mcp',
    ...peer('ollama-mcp', { OLLAMA_HOST: url }),
    tool: ['ollama_chat', { model: 'model', messages }],
  },
  ...(onNode20 ? [{ name: 'Homeswarm, Node 20', ...homeswarmOn(url), tool: delegate }] : []),
].map((contender) => ({ ...contender, starts: [], times: [], memory: [] }));

// Everything is interleaved, so that a slow spell of the machine falls on all alike.
for (let round = 0; round < STARTS; round++) {
  for (const contender of contenders) {
    await contender.session?.close();
    contender.starts.push(await timed(async () => (contender.session = await connect(contender))));
  }
}

const direct = [];
const callDirectly = () =>
  new Promise((resolve) => {
    const body = JSON.stringify({ model: 'model', messages, stream: true });
    request(`${url}/v1/chat/completions`, { method: 'POST' }, (response) => resolve(text(response))).end(body);
  });
for (let round = 1; round <= CALLS; round++) {
  direct.push(await timed(callDirectly));
  for (const { name, session, tool, times } of contenders) {
    let answer;
    times.push(await timed(async () => (answer = await session.call(...tool))));
    if (!answer.includes('An answer.')) throw new Error(`${name} answered: ${answer}`);
  }
  if (round > 1 && round < CALLS) continue;
  await sleep(2000);
  for (const { session, daemonPid, memory } of contenders)
    memory.push({ client: residentMb(session.pid), daemon: daemonPid && residentMb(daemonPid) });
}

const results = contenders.map(({ name, starts, times, memory, session }) => ({
  name,
  added: median(times) - median(direct),
  added95: percentile(times, 0.95) - median(direct),
  start: median(starts),
  memory,
  tokens: encode(JSON.stringify(session.listing)).length,
}));
const sizes = (memory, part) => memory.map((sample) => sample[part]?.toFixed(0) ?? '-').join(' / ');
console.log(
  `Node ${String(execFileSync(node, ['--version'])).trim()}. A direct call takes ${median(direct).toFixed(2)} ms. Memory is after 1 / ${CALLS} calls.`,
);
console.table(
  results.map(({ name, added, added95, start, memory, tokens }) => ({
    server: name,
    'added ms': added.toFixed(2),
    p95: added95.toFixed(2),
    'start ms': start.toFixed(0),
    'per client MB': sizes(memory, 'client'),
    'daemon MB': sizes(memory, 'daemon'),
    'tools/list tokens': tokens,
  })),
);

const [ours, houtini, ollamaMcp] = results;
const bestStart = Math.min(houtini.start, ollamaMcp.start);
verdict('at most 4 ms added', `${ours.added.toFixed(2)} ms`, ours.added <= 4);
verdict('less added than @houtini/lm', `${houtini.added.toFixed(2)} ms`, ours.added < houtini.added);
verdict(
  "under half of the best peer's start",
  `${((100 * ours.start) / bestStart).toFixed(0)}%`,
  ours.start < bestStart / 2,
);
for (const { name, memory } of results.filter((result) => result.memory[0].daemon)) {
  verdict(`${name}: bridge at most 70 MB`, `${memory[0].client.toFixed(0)} MB`, memory[0].client <= 70);
  verdict(`${name}: daemon at most 90 MB`, `${memory[0].daemon.toFixed(0)} MB`, memory[0].daemon <= 90);
}
verdict('tools/list at most 1,600 tokens', ours.tokens, ours.tokens <= 1600);
process.exit();
