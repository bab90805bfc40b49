import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cpuSeconds, readProc } from '../../test/support/processes.mjs';
import { CLI, runCommand, tempFolder } from '../support/harness.mjs';

export const MIB = 2 ** 20;
export const CAP = { memoryMib: 3072, cpuSeconds: 240, seconds: 900, refusalCpuSeconds: 15 };

/** A new daemon and a project folder. It and every command that is started on it run under the caps. */
export async function cappedMachine() {
  const [HOME, project] = [tempFolder(), tempFolder()];
  const home = join(HOME, '.homeswarm');
  const children = [];
  const caps = [`--data=${CAP.memoryMib * MIB}`, `--cpu=${CAP.cpuSeconds}`];

  /** Starts `homeswarm`, and gives the address at which it listens. Throws its last words if it ends first. */
  async function start(args, variables = {}) {
    const child = spawn('prlimit', [...caps, process.execPath, CLI, ...args], {
      cwd: project,
      env: { PATH: process.env.PATH, HOME, HOMESWARM_DISCOVERY: 'off', ...variables },
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: CAP.seconds * 1000,
      killSignal: 'SIGKILL',
    });
    children.push(child);
    let output = '';
    return new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (chunk) => {
          output = (output + chunk).slice(-2000);
          const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(output) ?? [];
          if (url) resolve(url);
        });
      }
      child.on('close', () => reject(new Error(output)));
    });
  }

  const cpuNow = () =>
    cpuSeconds(process.pid) - ownCpu() + sum(children.filter(isRunning).map(({ pid }) => cpuSeconds(pid)));
  const url = await start(['serve', '--port', '0']);
  const run = (name, input) => runCommand(home, name, input, { folders: [{ path: project, chosen: true }] });
  let cpuBefore = cpuNow();

  return {
    ...{ project, url, start, run },
    write(name, content) {
      writeFileSync(join(project, name), content);
      return join(project, name);
    },
    /** Runs a command that starts a task, and gives the task's result. */
    async task(name, input) {
      const { id } = await run(name, input);
      const task = await run('tasks.wait', { id });
      if (task.error) throw new Error(task.error.message);
      return task;
    },
    async tool(name, input) {
      const { texts, isError } = await run('tools.call', { name, arguments: input });
      if (isError) throw new Error(texts.join(' '));
      return texts.join(' ');
    },
    /** What came before was only the way to the limit. */
    countFromHere: () => void (cpuBefore = cpuNow()),
    /** Ends it, and gives what it has cost. A process that crashed or met a cap has `died`. */
    async end() {
      const answers = await run('daemon.hello').catch(() => false);
      const running = children.filter(isRunning);
      const peaks = running.map(({ pid }) => Number(/VmHWM:\s+(\d+)/.exec(readProc(`${pid}/status`))?.[1]) / 1000);
      const cost = { cpu: cpuNow() - cpuBefore, peakMb: Math.max(...peaks) };
      const died = !answers || children.some(({ signalCode }) => signalCode);
      await Promise.all(running.map((child) => (child.kill('SIGKILL'), once(child, 'exit'))));
      for (const folder of [HOME, project]) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
      return { ...cost, died };
    },
  };
}

const isRunning = ({ exitCode, signalCode }) => exitCode === null && signalCode === null;
const sum = (values) => values.reduce((total, value) => total + value, 0);
/** Without it, this process's count is that of the commands that have ended. */
const ownCpu = () => sum(Object.values(process.cpuUsage())) / 1e6;
