import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { readAddress } from '../../electron/platform/home.ts';
import { runProgram } from '../../electron/platform/processes/run-program.ts';
import { onDrive, refuseShare } from '../../electron/platform/processes/shares.ts';
import { startWatched } from '../../electron/platform/processes/watchdog.ts';
import { isAlive, newSwarm } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';

const onWindows = process.platform === 'win32';

/** A program whose grandchild's parent has gone. On Windows Node itself would end a child that is not detached. */
const FAMILY = {
  'family.cjs': `
    const { writeFileSync, existsSync, renameSync } = require('node:fs');
    const [role, then] = process.argv.slice(2);
    const start = (next) => require('node:child_process')
      .spawn(process.execPath, [__filename, next], { detached: ${onWindows}, stdio: 'ignore' }).unref();
    process.on('SIGTERM', () => {});
    writeFileSync(role, String(process.pid));
    renameSync(role, role + '.pid');
    if (role !== 'grandchild') start(role === 'program' ? 'child' : 'grandchild');
    if (role !== 'child') setInterval(() => then === 'exits' && existsSync('grandchild.pid') && process.exit(), 20);`,
};

async function pidsIn(folder: string) {
  await expect.poll(() => existsSync(join(folder, 'grandchild.pid'))).toBe(true);
  return ['program', 'child', 'grandchild'].map((role) => Number(readFileSync(join(folder, `${role}.pid`), 'utf8')));
}

const allEnd = (pids: number[]) => expect.poll(() => pids.filter(isAlive)).toEqual([]);

test('what a program started ends when the program exits first', async () => {
  const folder = tempFolder(FAMILY);
  const words = ['node', 'family.cjs', 'program', 'exits'];
  expect(await runProgram({ words, folder }, 60, new AbortController().signal)).toMatchObject({ passed: true });
  await allEnd(await pidsIn(folder));
});

test('it ends when the program is stopped, which is no success', async () => {
  const cwd = tempFolder(FAMILY);
  const child = startWatched({ command: process.execPath, args: ['family.cjs', 'program'], cwd, env: process.env });
  const pids = await pidsIn(cwd);
  child.stop(0);
  expect((await child.exited).code).not.toBe(0);
  await allEnd(pids);
});

test('it ends when the daemon is killed outright', async () => {
  const { run, project, home } = newSwarm(FAMILY);
  const spec = { command: process.execPath, args: ['family.cjs', 'program'], cwd: project };
  void run('servers.add', { name: 'family', ...spec }).catch(() => undefined);
  const pids = await pidsIn(project);
  expect(isAlive(pids[2]!)).toBe(true);
  const { pid } = readAddress(home)!;
  if (onWindows) await execa('taskkill', ['/F', '/PID', String(pid)]);
  else process.kill(pid, 'SIGKILL');
  await allEnd([pid, ...pids]);
});

test('a program that cannot start says why', async () => {
  const child = startWatched({ command: join(tempFolder(), 'none'), args: [], env: {} });
  expect([child.pid, await child.exited]).toMatchObject([undefined, { errorCode: 'ENOENT' }]);
});

test('a folder of a Windows share goes by its drive letter, and a batch file is refused where there is none', async () => {
  const drives: Record<string, string> = { 'C:\\': 'C:\\', 'S:\\': '\\\\Server\\shop\\' };
  const resolve = async (root: string) => drives[root] ?? Promise.reject(new Error('ENOENT'));
  expect(await onDrive('\\\\server\\shop\\web', resolve)).toBe('S:\\web');
  expect(await onDrive('\\\\server\\shopping', resolve)).toBe('\\\\server\\shopping');

  const command = 'C:\\node\\npm.CMD';
  expect(() => refuseShare({ command, cwd: '\\\\server\\shop' })).toThrow('drive letter');
  expect(() => refuseShare({ command, cwd: '\\\\wsl.localhost\\Ubuntu\\home' })).toThrow('wsl npm test');
  expect(() => refuseShare({ command: 'C:\\node\\node.exe', cwd: '\\\\server\\shop' })).not.toThrow();
  expect(() => refuseShare({ command, cwd: 'S:\\web' })).not.toThrow();
});
