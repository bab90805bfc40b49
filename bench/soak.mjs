// node bench/soak.mjs [--minutes 30] [--seed N], as root on Linux, after a build.
// Two machines, each with ten MCP clients under mixed load. On both, hosts and llama-server are killed and the disk
// fills, at random. On one the daemon is killed too. The other's is spared, since a restart would hide a leak, and its
// memory at the end is compared with that after a sixth of the run.
import { spawnSync } from 'node:child_process';
import { createHash, randomInt } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { DatabaseSync } from '@photostructure/sqlite';
import { execa } from 'execa';
import { readProc } from '../test/support/processes.mjs';
import { audit } from './soak/audit.mjs';
import { Client } from './soak/client.mjs';
import { Machine } from './soak/machine.mjs';
import { median, residentMb, verdict } from './support/harness.mjs';

const CLIENTS = 10;
const MEAN_SECONDS_BETWEEN = { daemon: 25, llama: 60, host: 30, disk: 60 };

const { values } = parseArgs({
  options: { minutes: { type: 'string', default: '30' }, seed: { type: 'string' }, inside: { type: 'boolean' } },
});
if (!values.inside) {
  // With its own network, mounts and process table, it can kill, fill and count only what it started.
  const shell = ['sh', '-c', 'ip link set lo up && "$@"; exit $?', 'sh', ...process.argv, '--inside'];
  const flags = ['--net', '--mount', '--pid', '--mount-proc', '--kill-child'];
  if (spawnSync('unshare', [...flags, 'true']).status !== 0) {
    console.error('NOT RUN: the soak needs Linux, root and `unshare`.');
    process.exit(1);
  }
  process.exit(spawnSync('unshare', [...flags, ...shell], { stdio: 'inherit' }).status ?? 1);
}

const seed = values.seed ?? String(randomInt(1e6));
function randomFor(name) {
  let count = 0;
  return () => createHash('sha256').update(`${seed} ${name} ${count++}`).digest().readUInt32LE() / 2 ** 32;
}

const [killed, spared] = [new Machine('killed'), new Machine('spared')];
const machines = [killed, spared];
const clients = new Map();
for (const machine of machines) {
  await machine.start();
  clients.set(machine, []);
  for (let index = 0; index < CLIENTS; index++) {
    const client = new Client(randomFor(`${machine.name} ${index}`));
    await client.connect(machine, `project-${index}`);
    clients.get(machine).push(client);
  }
}
const everyClient = [...clients.values()].flat();
const [sparedPid] = spared.daemons();
const runMs = Number(values.minutes) * 60_000;
const end = Date.now() + runMs;
console.log(`Seed ${seed}, ${values.minutes} minutes`);

const done = { daemon: 0, llama: 0, host: 0, disk: 0 };
const killFirst = ([pid]) => {
  try {
    return pid !== undefined && process.kill(pid, 'SIGKILL');
  } catch {
    return false;
  }
};
const FAULTS = {
  daemon: (machine) => machine === killed && killFirst(machine.daemons()),
  llama: (machine) => killFirst(machine.llamaServers()),
  host: (machine, random) => machine.killHost(random(), 1 + random() * 6),
  disk: (machine, random) => machine.fillDisk(5 + random() * 35),
};
async function inflict(machine, kind) {
  const random = randomFor(`${machine.name} ${kind}`);
  for (;;) {
    const pause = 2 * random() * MEAN_SECONDS_BETWEEN[kind] * 1000;
    if (Date.now() + pause > end) return;
    await sleep(pause);
    if (await FAULTS[kind](machine, random)) done[kind]++;
  }
}

const samples = [];
let mostServers = 0;
async function watch() {
  for (; Date.now() < end; await sleep(2000)) {
    mostServers = Math.max(mostServers, ...machines.map((machine) => machine.llamaServers().length));
    if (!spared.daemons().includes(sparedPid)) continue;
    const bridges = median(clients.get(spared).map(({ bridge }) => residentMb(bridge.pid)));
    samples.push({ share: 1 - (end - Date.now()) / runMs, daemon: residentMb(sparedPid), bridges });
  }
}

await Promise.all([
  watch(),
  ...everyClient.map((client) => client.workUntil(end)),
  ...machines.flatMap((machine) => Object.keys(FAULTS).map((kind) => inflict(machine, kind))),
]);

const findings = { lost: [], twice: [], wrong: everyClient.flatMap(({ faults }) => faults), orphans: [] };
const survived = spared.daemons().includes(sparedPid);
for (const machine of machines) {
  await machine.cli('settings', 'list');
  const orders = clients.get(machine).flatMap(({ orders }) => orders);
  const { statuses, ...found } = await audit(machine, orders);
  console.log(`${machine.name}: ${orders.length} orders; tasks ${JSON.stringify(statuses)}`);
  for (const [kind, list] of Object.entries(found)) findings[kind].push(...list);
  for (const client of clients.get(machine)) {
    findings.wrong.push(...(await client.checkFiles()));
    await client.bridge.close();
  }
  await machine.cli('stop');
  await sleep(5000);
  findings.orphans.push(...machine.processes(/./).map((pid) => readProc(`${pid}/cmdline`).replaceAll('\0', ' ')));
  const database = new DatabaseSync(join(machine.home, 'homeswarm.db'));
  const { integrity_check: integrity } = database.prepare('PRAGMA integrity_check').get();
  if (integrity !== 'ok') findings.wrong.push(`The database of ${machine.name}: ${integrity}`);
  database.close();
  await execa('umount', ['--lazy', machine.disk]);
}

const calls = everyClient.reduce((total, client) => total + client.calls, 0);
console.log(
  `${calls} calls. Faults: ${JSON.stringify(done)}. At most ${mostServers} llama-server at once on a machine.`,
);
console.log('\nErrors that clients were given:');
const errors = new Map();
for (const message of everyClient.flatMap((client) => client.errors)) {
  const kind = message
    .replace(/^\w+: |What the model wrote[^]*/g, '')
    .replace(/\/tmp\S+|http:\S+|"\w+"|\b\w*\d\w*/g, '…')
    .replace(/\s+/g, ' ')
    .slice(0, 200);
  errors.set(kind, (errors.get(kind) ?? 0) + 1);
}
for (const [kind, count] of [...errors].sort((a, b) => b[1] - a[1])) console.log(String(count).padStart(6), kind);
console.log();

function judge(label, value, met) {
  verdict(label, value, met);
  if (!met) process.exitCode = 1;
}
const LABELS = {
  lost: 'tasks lost',
  twice: 'tasks finished twice',
  wrong: 'wrong results or files',
  orphans: 'orphans',
};
for (const [kind, list] of Object.entries(findings)) {
  judge(LABELS[kind], list.length, list.length === 0);
  for (const finding of list.slice(0, 8)) console.log(`          ${finding}`);
}
judge('the spared daemon ran throughout', survived, survived);
// Each figure is the median of a thirtieth of the run, which in 30 minutes is one.
const memoryAt = (share, part) =>
  median(samples.filter((each) => each.share <= share && each.share > share - 1 / 30).map((each) => each[part]));
for (const part of survived ? ['daemon', 'bridges'] : []) {
  const course = [1, 2, 3, 4, 5, 6].map((sixths) => memoryAt(sixths / 6, part));
  const label = `memory of the ${part} after each sixth of the run, the last within 10% of the first`;
  judge(label, `${course.map((mb) => mb?.toFixed(0)).join(', ')} MB`, course[5] <= course[0] * 1.1);
}
process.exit();
