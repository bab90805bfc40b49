import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import extract from 'extract-zip';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { findDaemon } from '../../electron/api/connection.ts';
import { VERSION } from '../../electron/contract/version.ts';
import { lacks, rig } from '../support/rig.ts';
import { newSwarm } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';
import { release, serveFolder } from './support.ts';

const onWindows = process.platform === 'win32';
const TARGET = `win-${process.arch}`;
const ARCHIVE = `homeswarm-headless-${TARGET}.zip`;

/** nodejs.org's layout, with the Node that runs this test. Elsewhere than on Windows, a script hands over to it. */
function nodeMirror() {
  const top = `node-${process.version}-${TARGET}`;
  const node = onWindows ? readFileSync(process.execPath) : Buffer.from(`#!/bin/sh\nexec '${process.execPath}' "$@"\n`);
  const zip = zipSync({ [top]: { 'node.exe': node, LICENSE: new Uint8Array() } }, { level: 0 });
  const sums = `${createHash('sha256').update(zip).digest('hex')}  ${top}.zip\n`;
  return serveFolder(tempFolder({ [`${top}.zip`]: zip, 'SHASUMS256.txt': sums }));
}

async function machine() {
  const folder = tempFolder();
  expect((await release(folder, [TARGET], { NODEJS_ORG_MIRROR: await nodeMirror() })).stderr).toBe('');
  const LOCALAPPDATA = join(tempFolder(), "Zoë O'Brien");
  const command = join(LOCALAPPDATA, 'Microsoft/WindowsApps/homeswarm.cmd');
  mkdirSync(dirname(command), { recursive: true });
  const PATH = [dirname(command), onWindows ? `${process.env.SystemRoot}\\System32` : '/usr/bin'].join(delimiter);
  const TEMP = tempFolder();
  const variables = {
    LOCALAPPDATA,
    PATH,
    HOMESWARM_RELEASE_URL: await serveFolder(folder),
    TEMP,
    TMPDIR: TEMP,
    PATHEXT: '.EXE;.CMD',
  };
  const swarm = newSwarm({ 'notes.md': 'The port is 8090.\n' }, variables);
  const start = (program: string, ...args: string[]) =>
    execa(program, args, { cwd: swarm.project, env: swarm.env, extendEnv: false, reject: false, stdin: 'ignore' });
  return { ...swarm, ...variables, folder, command, start };
}

test.runIf(onWindows)(
  'the archive installs, answers, and updates under a running daemon',
  { timeout: 300_000 },
  async () => {
    const { folder, command, start, home, LOCALAPPDATA } = await machine();
    const unpacked = tempFolder();
    await extract(join(folder, ARCHIVE), { dir: unpacked });
    const install = () => start(join(unpacked, 'node.exe'), join(unpacked, 'install.mjs'));

    writeFileSync(command, 'something else');
    expect((await install()).stderr).toContain('is already there');
    expect(existsSync(join(LOCALAPPDATA, 'Programs'))).toBe(false);
    rmSync(command);
    expect((await install()).stdout).toContain(`Homeswarm ${VERSION} is installed`);
    const find = async () => (await start('homeswarm', 'ask', '--mode', 'find', 'port', 'notes.md')).stdout;
    expect(await find()).toContain('The port is 8090.');

    const { pid } = (await findDaemon(home))!;
    const installed = join(LOCALAPPDATA, 'Programs/homeswarm-headless');
    writeFileSync(join(installed, 'dist/earlier.js'), '');
    expect(await install()).toMatchObject({ exitCode: 0, stderr: '' });
    expect(readdirSync(join(installed, 'dist'))).not.toContain('earlier.js');
    expect(await find()).toContain('The port is 8090.');
    expect((await findDaemon(home))!.pid).toBe(pid);
  },
);

test.skipIf(lacks('powershell'))(
  'install.ps1 installs it, and no download that is damaged',
  { timeout: 300_000 },
  async () => {
    const { folder, start, LOCALAPPDATA, TEMP, HOMESWARM_RELEASE_URL } = await machine();
    const install = () =>
      start(rig.powershell, '-NoProfile', '-Command', `irm ${HOMESWARM_RELEASE_URL}/install.ps1 | iex`);
    const first = await install();
    expect(first.stdout, first.stderr).toContain(`Homeswarm ${VERSION} is installed`);
    writeFileSync(join(folder, ARCHIVE), 'cut short');
    expect(await install()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('does not match') });
    const installed = ['node.exe', 'dist/homeswarm.cjs'].map((name) =>
      join(LOCALAPPDATA, 'Programs/homeswarm-headless', name),
    );
    expect((await start(installed[0]!, installed[1]!, '--version')).stdout).toBe(VERSION);
    expect(readdirSync(TEMP).filter((name) => name.startsWith('homeswarm'))).toEqual([]);
  },
);
