// node bench/limits.mjs [WORD…], on Linux, after a build.
// Tries each limit of docs/limits.md on a new daemon under a cap on memory and time: input at the limit must get an
// answer, and input just past it a quick refusal that names the limit. The model answers at once.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { linkSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import { cpuSeconds, readProc } from '../test/support/processes.mjs';
import { CLI, instantBackend, runCommand, tempFolder, verdict } from './support/harness.mjs';

const MIB = 2 ** 20;
const CAP = { memoryMib: 3072, cpuSeconds: 240, seconds: 900, refusalCpuSeconds: 15 };

const prose = (bytes) => Buffer.alloc(bytes, 'The quick brown fox jumps over the lazy dog, and then it rests.\n');
const png = (bytes) => Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex')], bytes);

/** Files that share one content, and so take little disk. */
function files(project, count, content, extension = 'txt') {
  let first;
  for (let index = 0; index < count; index++) {
    const path = join(project, `${Math.floor(index / 5000)}`, `${index}.${extension}`);
    if (index % 5000 > 0) linkSync(first, path);
    else {
      mkdirSync(join(path, '..'));
      writeFileSync((first = path), content);
    }
  }
  return [`*/*.${extension}`];
}

const question = 'What does the fox do?';
const instruction = 'Call the fox a cat.';
const ask = (input) => ['tasks.ask', { question, ...input }];
const edit = (input) => ['tasks.edit', { instruction, apply: false, ...input }];
const compact = (input) => ['tasks.compact', input];
const prompt = (input) => ['tasks.prompt', { prompt: question, ...input }];

/** `[name, the limit as its refusal words it, (project, 0 or 1 past the limit) => command]` */
const LIMITS = [
  ['request', '32 MB', (_, past) => ['scratch.set', { key: 'a', value: 'a'.repeat(32 * MIB - 500 + 500 * past) }]],
  ['references', '1000', (at, past) => ask({ files: Array(1000 + past).fill(files(at, 1, 'fox')[0]) })],
  ['path', '1024', (_, past) => ask({ files: ['{a,b}'.repeat(204) + '*'.repeat(4 + past)] })],
  ['one file', '64 MB', (at, past) => ask({ files: files(at, 1, prose(64 * MIB + past)) })],
  ['one line', '64 MB', (at, past) => ask({ files: files(at, 1, Buffer.alloc(64 * MIB + past, 'a')) })],
  [
    'lines',
    '4,000,000 lines',
    (at, past) => ask({ files: files(at, 1, 'a fox at 12:00\n'.repeat(4e6 + past), 'log') }),
  ],
  [
    'blank lines',
    '4,000,000 lines',
    (at, past) => ask({ files: files(at, 1, '\n'.repeat(past ? 64 * MIB : 4e6), 'log') }),
  ],
  ['image', '20 MB', (at, past) => prompt({ files: files(at, 1, png(20 * MIB + past), 'png') })],
  ['delegated files', '10,000 files', (at, past) => prompt({ files: files(at, 10_000 + past, 'fox') })],
  ['delegated bytes', 'holds 8,192', (at, past) => prompt({ files: files(at, 64 + past, prose(MIB)) })],
  ['compacted bytes', '64 MB', (at, past) => compact({ files: files(at, 64 + past, prose(MIB)) })],
  ['asked files', '200,000 files', (at, past) => ask({ files: files(at, 200_000 + past, 'fox'), maxMinutes: 0.1 })],
  ['asked bytes', '256 MB', (at, past) => ask({ files: files(at, 256 + past, prose(MIB)), confirm: true })],
  ['searched bytes', '2.0 GB', (at, past) => ask({ files: files(at, 128 + past, prose(16 * MIB)), maxMinutes: 0.1 })],
  ['edited files', '1,000 files', (at, past) => edit({ files: files(at, 1000 + past, 'fox\n') })],
  ['edited file', '2.0 MB', (at, past) => edit({ files: files(at, 1, prose(2 * MIB + past)) })],
  ['question', '4000', (at, past) => ask({ files: files(at, 1, 'fox'), question: '('.repeat(4000 + past) })],
  ['schema', '64 KB', (_, past) => prompt({ schema: { type: 'string', pattern: '['.repeat(65_506 + past) } })],
  ['scratch key', '256', (_, past) => ['scratch.set', { key: 'k'.repeat(256 + past), value: '' }]],
  ['unfinished tasks', '20,000', (_, past) => [...prompt({}), 20_000 + past]],
];

const [instant, silent] = await Promise.all([instantBackend(), instantBackend({ DELAY_MS: '3600000' })]);

async function attempt(make, past) {
  const [HOME, project] = [tempFolder(), tempFolder()];
  const [command, input, times] = make(project, past);
  const daemon = spawn(
    'prlimit',
    [`--data=${CAP.memoryMib * MIB}`, `--cpu=${CAP.cpuSeconds}`, process.execPath, CLI, 'serve', '--port', '0'],
    {
      env: { PATH: process.env.PATH, HOME, HOMESWARM_DISCOVERY: 'off' },
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: CAP.seconds * 1000,
      killSignal: 'SIGKILL',
    },
  );
  await once(daemon.stdout, 'data');
  const run = (name, fields) =>
    runCommand(join(HOME, '.homeswarm'), name, fields, { folders: [{ path: project, chosen: true }] });
  await run('hosts.add', { name: 'box', url: times ? silent : instant });
  let before = cpuSeconds(daemon.pid);
  async function work() {
    if (times) {
      await pMap(Array(times - 1), () => run(command, input), { concurrency: 8 });
      if (past) before = cpuSeconds(daemon.pid);
      return run(command, input).then(() => 'queued');
    }
    const started = await run(command, input);
    if (!started?.id) return 'stored';
    const { status, error } = await run('tasks.wait', { id: started.id });
    return error?.message ?? status;
  }
  const said = await work().catch((error) => error.message);
  const alive = await run('daemon.hello').catch(() => false);
  const peakMb = Number(/VmHWM:\s+(\d+)/.exec(readProc(`${daemon.pid}/status`))?.[1]) / 1000;
  const cpu = cpuSeconds(daemon.pid) - before;
  daemon.kill('SIGKILL');
  const cost = alive ? `${cpu.toFixed(1)} s of CPU, ${peakMb.toFixed(0)} MB` : 'THE DAEMON DIED OR RAN OUT OF TIME';
  return { alive, cpu, said, text: `${cost}; ${said.replace(/\s+/g, ' ').slice(0, 150)}` };
}

const words = process.argv.slice(2);
console.log(`Caps: ${CAP.memoryMib} MiB of data, ${CAP.cpuSeconds} s of CPU and ${CAP.seconds} s in all`);
for (const [name, limit, make] of LIMITS.filter(([name]) => words.length === 0 || words.includes(name))) {
  const at = await attempt(make, 0);
  verdict(`${name}, at the limit`, at.text, at.alive);
  const past = await attempt(make, 1);
  const refused = past.alive && past.said.includes(limit) && past.cpu <= CAP.refusalCpuSeconds;
  verdict(`${name}, past it`, past.text, refused);
  if (!at.alive || !refused) process.exitCode = 1;
}
process.exit();
