// The packaged Linux app beside an empty Electron app: time to a ready tray, idle CPU, and renderers behind the tray.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe } from '../test/support/model-shapes.mjs';
import { cpuSeconds, processTree, readProc, renderersOf } from '../test/support/processes.mjs';
import { writeGguf } from '../test/support/tiny-gguf.mjs';
import { median, tempFolder, timed, verdict } from './support/harness.mjs';

const STARTS = 9;
const SETTLE_SECONDS = 10;
const IDLE_SECONDS = 60;

const rig = process.env.HOMESWARM_RIG ?? join(homedir(), '.cache', 'homeswarm-rig');
const electron = join(rig, 'electron/electron');
if (!existsSync(electron)) throw new Error('This needs Linux and the rig. Run .ci/install-rig first.');

const children = new Set();
process.on('exit', () => children.forEach((child) => child.kill()));

/** Starts a program, and waits for a line of its output that matches. */
async function start(program, args, env, ready) {
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
  children.add(child);
  if (!ready) return child;
  for await (const line of createInterface(child.stdout)) if (ready.test(line)) return Object.assign(child, { line });
  throw new Error(`${program} ended before it was ready.`);
}

async function stop(child) {
  child.kill();
  await once(child, 'exit');
  children.delete(child);
}

async function until(what, check) {
  for (let tries = 0; !check(); tries++) {
    if (tries === 300) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(100);
  }
}

const out = tempFolder();
execFileSync(process.execPath, ['build/package.mjs', 'dir', '--out', out], {
  env: { PATH: process.env.PATH, HOME: out, ELECTRON_OVERRIDE_DIST_PATH: dirname(electron) },
  stdio: 'pipe',
});

const models = tempFolder();
for (const name of ['one', 'two', 'three']) writeGguf(join(models, `${name}.gguf`), describe('tiny'));
const env = {
  PATH: process.env.PATH,
  HOME: tempFolder(),
  HOMESWARM_DISCOVERY: 'off',
  HOMESWARM_MODELS: models,
  HOMESWARM_LLAMA_SERVER: join(rig, 'llama/bin/llama-server'),
};
env.DISPLAY = `:${(await start('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-noreset'], env, /\d/)).line}`;
env.DBUS_SESSION_BUS_ADDRESS = (
  await start('dbus-daemon', ['--session', '--nofork', '--print-address'], env, /:/)
).line;
await start('openbox', [], env);
await sleep(1000);
await start('trayer', ['--edge', 'top'], env);

const empty = tempFolder();
writeFileSync(join(empty, 'package.json'), '{"name": "empty", "main": "main.js"}');
writeFileSync(
  join(empty, 'main.js'),
  `const { app, Menu, Tray } = require('electron');
  app.whenReady().then(() => {
    globalThis.tray = new Tray(${JSON.stringify(resolve('resources/icons/tray/idle.png'))});
    tray.setContextMenu(Menu.buildFromTemplate([{ role: 'quit' }]));
    console.log('in the tray');
  });`,
);

// Homeswarm prints its line once the daemon answers and the menu lists the models.
const flags = ['--no-sandbox', '--disable-gpu'];
const startOurs = () => start(join(out, 'linux-unpacked/homeswarm-desktop'), flags, env, /in the tray/);
const startEmpty = () => start(electron, [empty, ...flags], env, /in the tray/);

async function atRest({ pid }) {
  const total = (measure) => processTree(pid).reduce((sum, each) => sum + measure(each), 0);
  await sleep(SETTLE_SECONDS * 1000);
  const before = total(cpuSeconds);
  await sleep(IDLE_SECONDS * 1000);
  const shareKb = (each) => Number(/^Pss:\s+(\d+)/m.exec(readProc(`${each}/smaps_rollup`))?.[1] ?? 0);
  const cpuPercent = (100 * (total(cpuSeconds) - before)) / IDLE_SECONDS;
  return { cpuPercent, memoryMb: (total(shareKb) * 1024) / 1e6, renderers: renderersOf(pid).length };
}

// The first launch opens the window. The app is measured at rest after that window has been closed.
const first = await startOurs();
const xdotool = (...args) => spawnSync('xdotool', args, { env, timeout: 5000 }).status === 0;
const onWindow = (...args) => xdotool('search', '--onlyvisible', '--name', 'Homeswarm$', ...args);
await until('the window', () => onWindow() && renderersOf(first.pid).length > 0);
await until('the window to close', () => {
  if (!onWindow()) return true;
  onWindow('windowactivate');
  xdotool('sleep', '0.5', 'key', 'alt+F4', 'sleep', '0.5');
  return false;
});
const idle = await atRest(first);
await stop(first);

const times = { ours: [], empty: [] };
for (let round = 0; round < STARTS; round++) {
  for (const [name, launch] of Object.entries({ ours: startOurs, empty: startEmpty })) {
    let child;
    times[name].push(await timed(async () => (child = await launch())));
    await sleep(500);
    await stop(child);
  }
}

const [ours, bare] = [median(times.ours), median(times.empty)];
const figures = `${ours.toFixed(0)} ms, ${(ours / bare).toFixed(2)} times an empty app's ${bare.toFixed(0)} ms`;
verdict('tray ready within 1 s, or 1.3 times an empty app', figures, ours <= 1000 || ours <= 1.3 * bare);
verdict('under 1% CPU when idle', `${idle.cpuPercent.toFixed(2)}% of one core, all processes`, idle.cpuPercent < 1);
verdict('no renderer while the window is closed', idle.renderers, idle.renderers === 0);
console.log(`Idle memory of all its processes (PSS): ${idle.memoryMb.toFixed(0)} MB`);
process.exit();
