// Looks at a running app from outside, through Linux's /proc.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** Empty for a process that has ended meanwhile. */
export function readProc(path) {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

/** On any system. One that has ended and not yet been waited for does not count. */
export function isRunning(pid) {
  if (process.platform === 'linux') return /\) [^Z]/.test(readProc(`${pid}/stat`));
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export const allProcesses = () => readdirSync('/proc').map(Number).filter(Number.isInteger);

/** The command lines of those that run in a folder. A confined program's own pids mean nothing out here. */
export function processesIn(folder) {
  const runsThere = (pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`) === folder;
    } catch {
      return false;
    }
  };
  return allProcesses()
    .filter(runsThere)
    .map((pid) => readProc(`${pid}/cmdline`).replaceAll('\0', ' '));
}

/** The fields of `stat` from the third on. The second is the name, which may hold spaces. */
const statOf = (pid) => readProc(`${pid}/stat`).split(') ').at(-1).split(' ').map(Number);

export function processTree(root) {
  const parents = allProcesses().map((pid) => [pid, statOf(pid)[1]]);
  const from = (pid) => [pid, ...parents.filter(([, parent]) => parent === pid).flatMap(([child]) => from(child))];
  return from(root);
}

/** With that of the children that it has waited for. */
export const cpuSeconds = (pid) =>
  statOf(pid)
    .slice(11, 15)
    .reduce((sum, ticks) => sum + ticks, 0) / 100;

/** A renderer can keep the command line of the zygote that forked it, but only a renderer has this thread. */
export function renderersOf(root) {
  const hasCompositor = (pid) => {
    try {
      return readdirSync(`/proc/${pid}/task`).some((task) => readProc(`${pid}/task/${task}/comm`) === 'Compositor\n');
    } catch {
      return false;
    }
  };
  return processTree(root).filter(hasCompositor);
}
