// How well the scheduler uses unequal hosts, and what it costs with many. The hosts are simulated; the daemon is real.
import { execFileSync } from 'node:child_process';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import pMap from 'p-map';
import {
  connect,
  homeswarmOn,
  residentMb,
  runCommand,
  startServers,
  tempFolder,
  timed,
  verdict,
} from './support/harness.mjs';

const SPEEDS = [1, 2, 5];
const SLOWEST_MS = 1000;
const BATCH = 300;
const MANY = { tasks: 10_000, hosts: 50, slots: 4 };

const agent = new Agent({ keepAlive: true });
const post = (url, body) =>
  new Promise((resolve, reject) =>
    request(url, { method: 'POST', agent }, (response) => resolve(text(response)))
      .on('error', reject)
      .end(JSON.stringify(body)),
  );
const jobs = (count) => Array.from({ length: count }, (_, at) => `Job ${at}: say something.`);
const finishedOn = (urls) => pMap(urls, async (url) => JSON.parse(await post(`${url}/stats`, {})).finished);

/** A new daemon that knows of one host, and nothing yet of its speed. */
function daemonOn(firstUrl) {
  const homeswarm = homeswarmOn(firstUrl);
  const { env, daemonPid } = homeswarm;
  const run = (name, input) => runCommand(join(env.HOME, '.homeswarm'), name, input);
  const count = async (status) => (await run('tasks.list', { status, limit: 1 })).total;
  return {
    daemonPid,
    count,
    connect: () => connect({ ...homeswarm, cwd: tempFolder() }),
    addHosts: (urls) => pMap(urls, (address, at) => run('hosts.add', { name: `box${at}`, url: address })),
    spawn: (prompts) => pMap(prompts, (prompt) => run('spawn_task', { prompt }), { concurrency: 16 }),
    /** It watches no task, since that would put the task ahead of the rest. */
    async untilCompleted(total, pollMs) {
      while ((await count('completed')) < total) {
        if ((await count('failed')) > 0) throw new Error('A task failed.');
        await sleep(pollMs);
      }
    },
  };
}

async function unequalHosts() {
  const urls = await startServers(
    'paced-hosts.mjs',
    SPEEDS.map((speed) => `${SLOWEST_MS / speed}:1`),
  );
  const daemon = daemonOn(urls[0]);
  await daemon.addHosts(urls.slice(1));
  const client = await daemon.connect();
  const summedRate = SPEEDS.reduce((total, speed) => total + speed / SLOWEST_MS, 0);
  const ms = await timed(async () => {
    await Promise.all(jobs(BATCH).map((prompt) => client.call('spawn_task', { prompt })));
    await daemon.untilCompleted(BATCH, 50);
  });
  const share = (100 * BATCH) / ms / summedRate;
  console.log(
    `${BATCH} tasks at once through MCP, on hosts of speeds ${SPEEDS.join(', ')}, the slowest taking ${SLOWEST_MS} ms a call. ` +
      `They took ${(await finishedOn(urls)).join(', ')} of them.`,
  );
  verdict('at least 95% of the summed rate', `${share.toFixed(1)}%`, share >= 95);
}

/** The queue's own code over hosts that are only callbacks: choosing, sizing, queueing, placing and judging. */
async function schedulingCost() {
  const outfile = join(tempFolder(), 'fleet.mjs');
  await build({
    entryPoints: ['test/support/simulated-fleet.ts'],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    // The hosts' own drivers are never used here.
    external: ['openai', 'ollama'],
    logLevel: 'error',
  });
  const { simulatedFleet } = await import(pathToFileURL(outfile));
  const machines = Array.from({ length: MANY.hosts }, (_, at) => [`box${at}`, { ms: 0, model: { slots: MANY.slots } }]);
  const { backends, call } = await simulatedFleet(Object.fromEntries(machines));
  // A task's backend is chosen once when it is accepted. As many run at once as the daemon admits.
  const task = (prompt) => backends.choose({}).then(() => call(prompt));
  const before = process.cpuUsage();
  await pMap(jobs(MANY.tasks), task, { concurrency: MANY.hosts * MANY.slots + 128 });
  const { user, system } = process.cpuUsage(before);
  const ms = (user + system) / 1000 / MANY.tasks;
  verdict('scheduling under 1 ms a task', `${ms.toFixed(2)} ms of CPU`, ms < 1);
}

function cpuSeconds(pid) {
  const clock = String(execFileSync('ps', ['-o', 'time=', '-p', String(pid)])).split(':');
  return clock.reduce((seconds, part) => 60 * seconds + Number(part), 0);
}

async function manyHosts() {
  const specs = Array.from(
    { length: MANY.hosts },
    (_, at) => `${SLOWEST_MS / SPEEDS[at % SPEEDS.length]}:${MANY.slots}`,
  );
  const urls = await startServers('paced-hosts.mjs', specs);
  const { daemonPid, ...daemon } = daemonOn(urls[0]);
  let peakMb = 0;
  const sampling = setInterval(() => (peakMb = Math.max(peakMb, residentMb(daemonPid))), 500);
  const cpuBefore = cpuSeconds(daemonPid);
  // The other hosts join afterwards, so that nearly all tasks are queued at once.
  await daemon.spawn(jobs(MANY.tasks));
  const backlog = await daemon.count('pending');
  const ms = await timed(() => daemon.addHosts(urls.slice(1)).then(() => daemon.untilCompleted(MANY.tasks, 500)));
  clearInterval(sampling);
  const cpuMs = (1000 * (cpuSeconds(daemonPid) - cpuBefore)) / MANY.tasks;
  const replies = (await finishedOn(urls)).reduce((total, count) => total + count);
  console.log(
    `\n${MANY.tasks} tasks, ${backlog} of them queued at once, took ${MANY.hosts} hosts of ${MANY.slots} slots ${(ms / 1000).toFixed(1)} s ` +
      `and ${replies} replies. The whole daemon, with HTTP and the database, spent ${cpuMs.toFixed(1)} ms of CPU a task.`,
  );
  verdict('daemon under 250 MB', `${peakMb.toFixed(0)} MB at its peak`, peakMb < 250);
}

const parts = { unequalHosts, manyHosts, schedulingCost };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[name]();
process.exit();
