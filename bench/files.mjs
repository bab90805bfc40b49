// How ask_files scales in our own code, against a backend that costs next to nothing.
import { mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeFile, randomSource, serviceLog } from '../test/support/samples.mjs';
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

const MB = 2 ** 20;
const RUNS = 3;
const folder = tempFolder();

/** Text that cannot be folded, so that all of it goes to the model. */
function prose(bytes) {
  const { pick } = randomSource(1);
  const words = 'river stone market window garden letter winter bridge candle harbour meadow engine'.split(' ');
  const lines = [];
  for (let size = 0; size < bytes; size += lines.at(-1).length + 1)
    lines.push(Array.from({ length: 12 }, () => pick(words)).join(' '));
  return lines.join('\n');
}

async function session(env) {
  const url = await instantBackend(env);
  const homeswarm = homeswarmOn(url);
  const options = { ...homeswarm, args: [...homeswarm.args, '--workspace', folder, '--patience', '3600'] };
  const [client, bystander] = [await connect(options), await connect(options)];
  let asked = 0;
  // A new question each time, so that nothing comes from the cache.
  const ask = (files, more) =>
    client.call('ask_files', { question: `What failed, take ${String.fromCharCode(97 + asked++)}?`, files, ...more });
  return { url, ask, bystander, daemonPid: homeswarm.daemonPid };
}

/** Times a job while another client keeps calling and the daemon's memory is sampled. */
async function watched({ ask, bystander, daemonPid }, file) {
  const waits = [];
  let peak = 0;
  let running = true;
  const watching = (async () => {
    for (; running; await sleep(20)) {
      waits.push(await timed(() => bystander.call('more_tools', { tool: 'scratch_list', arguments: {} })));
      if (waits.length % 3 === 1) peak = Math.max(peak, residentMb(daemonPid));
    }
  })();
  let result;
  const ms = await timed(async () => (result = await ask([file], { confirm: true })));
  running = false;
  await watching;
  if (!result.includes('(100%)')) throw new Error(result);
  return { ms, peak, waits };
}

for (const [kind, make] of [
  ['log', (bytes) => serviceLog(bytes, ['FATAL disk failed']).text],
  ['txt', prose],
]) {
  for (const size of [2, 20]) writeFileSync(join(folder, `${size}.${kind}`), make(size * MB));
  const current = await session();
  await watched(current, `2.${kind}`);
  const [small, large] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    small.push(await watched(current, `2.${kind}`));
    large.push(await watched(current, `20.${kind}`));
  }
  const [smallMs, largeMs] = [small, large].map((runs) => median(runs.map(({ ms }) => ms)));
  const peak = Math.max(...large.map((run) => run.peak));
  const waits = large.flatMap((run) => run.waits);
  const label = kind === 'log' ? 'log' : 'unfoldable text';
  verdict(
    `${label}: 20 MB within 12 times 2 MB`,
    `${largeMs.toFixed(0)} / ${smallMs.toFixed(0)} ms = ${(largeMs / smallMs).toFixed(1)}`,
    largeMs <= 12 * smallMs,
  );
  verdict(`${label}: daemon under 300 MB`, `${peak.toFixed(0)} MB`, peak < 300);
  const spread = `median ${median(waits).toFixed(0)}, p99 ${percentile(waits, 0.99).toFixed(0)}, slowest ${Math.max(...waits).toFixed(0)} ms of ${waits.length}`;
  verdict(`${label}: other calls within 50 ms`, spread, Math.max(...waits) <= 50);
}

const paced = await session({ DELAY_MS: '200' });
await paced.ask(['2.txt'], { confirm: true });
const { busyMs, firstAt, lastAt, requests } = await (await fetch(`${paced.url}/stats`)).json();
const busy = (100 * busyMs) / (4 * (lastAt - firstAt));
verdict('four slots at least 95% busy, at 200 ms a call', `${busy.toFixed(1)}% over ${requests} calls`, busy >= 95);

for (let index = 0; index < 100_000; index++) {
  if (index % 100 === 0) mkdirSync(join(folder, `repo/p${Math.floor(index / 100)}`), { recursive: true });
  writeFileSync(join(folder, `repo/p${Math.floor(index / 100)}/m${index}.js`), codeFile(index));
}
writeFileSync(join(folder, '.gitignore'), 'dist/\n*.tmp\n');
let estimate;
const estimateMs = await timed(async () => (estimate = await paced.ask(['repo/**/*.js'])));
if (!estimate.includes('100,000 files')) throw new Error(estimate);
verdict('an estimate for 100,000 files within 5 s', `${(estimateMs / 1000).toFixed(1)} s`, estimateMs <= 5000);

truncateSync(join(folder, '2.log'), 3000 * MB);
let refusal;
const refusalMs = await timed(() => paced.ask(['2.log']).catch((error) => (refusal = error.message)));
verdict('a 3 GB file refused within 1 s', `${refusalMs.toFixed(0)} ms`, refusalMs <= 1000 && /the limit/.test(refusal));
process.exit();
