import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { execa } from 'execa';
import { _electron } from 'playwright-core';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { findDaemon } from '../../electron/api/connection.ts';
import { readInstalledApp } from '../../electron/api/installed-app.ts';
import { ELECTRON_FLAGS, newDisplay, offline } from '../support/desktop.ts';
import { allProcesses, readProc, renderersOf } from '../support/processes.mjs';
import { freePort, realOllama, tinyModel } from '../support/real-servers.ts';
import { lacks, rig } from '../support/rig.ts';
import { isAlive, newSwarm, toolsOf } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';
import { newTrayDesktop, trayOf } from './tray-driver.ts';

// The space is there because many users have one in their path.
const OUT = resolve('release/test build');
const PROGRAM = join(OUT, 'linux-unpacked/homeswarm-desktop');
const ENTRY = {
  command: PROGRAM,
  args: [join(dirname(PROGRAM), 'resources/app/dist/homeswarm.cjs'), 'mcp'],
  env: { ELECTRON_RUN_AS_NODE: '1', HOMESWARM_DISCOVERY: 'off' },
};
const ASK = {
  prompt: 'Is it?',
  schema: { type: 'object', properties: { yes: { type: 'boolean' } }, required: ['yes'], additionalProperties: false },
};

type Swarm = ReturnType<typeof newSwarm>;

describe.skipIf(process.platform !== 'linux' || lacks('electron', 'llamaServer', 'ollama'))('the packaged app', () => {
  beforeAll(async () => {
    const env = { ELECTRON_OVERRIDE_DIST_PATH: dirname(rig.electron), GITHUB_REPOSITORY: undefined };
    await execa(process.execPath, ['build/package.mjs', 'dir', '--out', OUT], { env });
    return () => rmSync(OUT, { recursive: true });
  });

  test('loads a model from the tray, answers the client that it connected, and keeps the model off', async () => {
    const { swarm, servers } = swarmWithModel();
    mkdirSync(join(swarm.userHome, '.cursor'));
    const { tray } = await launchInTray(swarm);
    await expect.poll(() => tray.row(/^tiny .*on the CPU/)).toMatchObject({ checked: false });
    expect(servers()).toEqual([]);

    await tray.choose(/^tiny/);
    await expect.poll(() => tray.row(/^tiny .*loaded/), { timeout: 60_000 }).toMatchObject({ checked: true });
    expect(servers()).toHaveLength(1);
    await tray.photograph('loaded');

    const config = join(swarm.userHome, '.cursor/mcp.json');
    await tray.choose(/^Connect a client/, /^Cursor/);
    await expect.poll(() => existsSync(config)).toBe(true);
    const entry = JSON.parse(readFileSync(config, 'utf8')).mcpServers.homeswarm;
    expect(entry.command).toBe(PROGRAM);
    const cursor = await startEntry(swarm, entry);
    await cursor.client.listTools();
    expect(await cursor.json('delegate_task', ASK)).toEqual({ yes: expect.any(Boolean) });
    await expect
      .poll(async () => (await tray.row(/^Connect a client/))?.submenu)
      .toContainEqual(expect.objectContaining({ label: 'Cursor  (Connected)', checked: true }));

    await tray.choose(/^tiny/);
    await expect.poll(servers).toEqual([]);
    await expect.poll(() => tray.row(/^tiny .*off\)/)).toMatchObject({ checked: false });
    for (const backend of [undefined, 'local/tiny']) {
      expect(await cursor.error('delegate_task', { ...ASK, backend })).toContain('The user switched local/tiny off.');
    }
    expect(servers()).toEqual([]);
    await expect.poll(tray.headline).toBe('Every model is off');

    await swarm.run('sharing.set', { on: false, host: '127.0.0.1', port: await freePort() });
    await tray.choose(/^Share/);
    await expect.poll(() => tray.row(/^Share/)).toMatchObject({ checked: true });
    // The window opens, and asks for a code to show.
    await expect.poll(async () => (await swarm.run('sharing.status', {})).codeExpiresAt).toBeDefined();
  });

  test('Pause frees the model, and Quit holds against a client until the user ends it', async () => {
    const { swarm, servers } = swarmWithModel();
    const { tray } = await launchInTray(swarm, '0xf0f0f0');
    const client = await startEntry(swarm, ENTRY);
    await client.text('delegate_task', ASK);
    await expect.poll(() => tray.row(/^tiny .*loaded/)).toMatchObject({ checked: true });

    await tray.choose(/^Pause/);
    await expect.poll(servers).toEqual([]);
    await expect.poll(tray.icon).toBe('paused');
    expect(await client.error('delegate_task', ASK)).toContain('The user paused Homeswarm.');
    await tray.photograph('paused');
    await tray.choose(/^Resume/);
    await expect.poll(tray.icon).toBe('idle');
    await client.text('delegate_task', ASK);

    const backend = await swarm.addBackend({ script: () => new Promise(() => {}) });
    const { id } = await swarm.run('spawn_task', { prompt: 'Sum up R&D <b>my_notes</b>', backend: 'box' });
    await expect.poll(() => backend.requests.length).toBe(1);
    await expect.poll(() => tray.row(/^Sum up/)).toBeDefined();
    await expect.poll(() => tray.row(/^model/)).toBeDefined();
    await expect.poll(tray.icon).toBe('working');
    await tray.photograph('working');
    const { pid } = (await findDaemon(swarm.home))!;
    expect(servers()).toHaveLength(1);
    await tray.choose(/^Quit/);
    await expect.poll(() => isAlive(pid)).toBe(false);
    expect(servers()).toEqual([]);

    for (const caller of [client, await startEntry(swarm, ENTRY)]) {
      expect(await caller.error('delegate_task', ASK)).toMatch(/^The user quit Homeswarm.*Do this work yourself/);
    }
    expect(readdirSync(swarm.home)).not.toContain('daemon.json');
    expect(readdirSync(swarm.home)).not.toContain('app.summons');

    // A command in a terminal is the user's own choice. It brings the app back, with the queue.
    expect((await swarm.cli(['hosts', 'list'])).exitCode).toBe(0);
    await summonedApp(swarm);
    await expect.poll(() => backend.requests.length).toBeGreaterThan(1);
    await expect.poll(async () => (await swarm.run('task_status', { task_id: id })).status).toBe('running');
    await client.text('health_check');
  });

  test("ticking one of Ollama's models loads it, and unticking unloads it", async () => {
    const swarm = newSwarm();
    const url = await realOllama();
    const loaded = async () => (await (await fetch(`${url}/api/ps`)).json()).models.length;
    const { tray } = await launchInTray(swarm);
    await swarm.run('hosts.add', { name: 'ollama', url });
    await tray.choose(/^tiny:latest {2}\(ollama/);
    await expect.poll(() => tray.row(/^tiny.*loaded/), { timeout: 60_000 }).toMatchObject({ checked: true });
    expect(await loaded()).toBe(1);
    await tray.choose(/^tiny/);
    await expect.poll(loaded).toBe(0);
    await expect.poll(() => tray.row(/^tiny.*off/)).toMatchObject({ checked: false });
  });

  test('a model that cannot load turns the icon red, says why, and is not left ticked', async () => {
    const { swarm, model } = swarmWithModel();
    // Its header is whole, so it is listed, but llama-server refuses it.
    writeFileSync(model, readFileSync(model, 'latin1').replace('output_norm.weight', 'output_nope.weight'), 'latin1');
    const { tray } = await launchInTray(swarm);
    await tray.choose(/^tiny/);
    await expect.poll(tray.icon, { timeout: 60_000 }).toBe('error');
    await expect.poll(() => tray.row(/^tiny .*could not load\)/)).toMatchObject({ checked: false });
    expect((await tray.rows())[1]?.label).toMatch(/tiny/);
    await tray.photograph('error');
  });

  test('a call with no DISPLAY starts the app without its window, or a daemon once the desktop is gone', async () => {
    const swarm = newSwarm();
    const { app } = await launch(swarm, await newDisplay());
    await expect.poll(async () => renderersOf((await findDaemon(swarm.home))!.pid)).toHaveLength(1);
    await app.close();
    const clients = await Promise.all([1, 2].map(() => startEntry(swarm, ENTRY)));
    await Promise.all(clients.map((client) => client.call('health_check')));
    const pid = await summonedApp(swarm);

    // After `homeswarm stop` the tray is still there, and the next call wakes it.
    await swarm.cli(['stop']);
    await clients[0]!.call('health_check');
    await expect.poll(async () => (await findDaemon(swarm.home))?.pid).toBe(pid);
    expect(renderersOf(pid)).toEqual([]);

    process.kill(pid, 'SIGTERM');
    await expect.poll(() => isAlive(pid)).toBe(false);
    const loggedOut = { ...readInstalledApp(swarm.home), desktop: { DISPLAY: ':31999' } };
    writeFileSync(join(swarm.home, 'app.json'), JSON.stringify(loggedOut));
    await clients[0]!.call('health_check');
    expect((await findDaemon(swarm.home))?.startedBy).toBe('demand');
  });

  test('puts a working `homeswarm` on PATH', async () => {
    const swarm = newSwarm();
    const { page } = await launch(swarm, await newDisplay());
    const { command } = await page.evaluate(() => window.homeswarm.setCommandInstalled(true));
    const env = { HOME: swarm.userHome, PATH: dirname(command.path) };
    const { stdout } = await execa('homeswarm', ['status', '--json'], { env, extendEnv: false });
    expect(JSON.parse(stdout)).toMatchObject({ running: true, startedBy: 'app' });
    await page.evaluate(() => window.homeswarm.setCommandInstalled(false));
    expect(existsSync(command.path)).toBe(false);
  });

  test.skipIf(lacks('bwrap', 'socat'))('confines a program', async () => {
    const swarm = newSwarm();
    await launch(swarm, await newDisplay());
    const command = `sh -c 'ls -A "$HOME/.homeswarm"; echo "$ELECTRON_RUN_AS_NODE"'`;
    await swarm.run('grants.add', { kind: 'run', value: command });
    const { json } = await swarm.connect();
    expect(await json('exec_swarm', { commands: [command] })).toMatchObject({
      results: [{ stdout: 'sandbox-caches\n\n' }],
    });
  });

  test('installs an update when it quits, refuses a wrong checksum, and goes on after a failed install', async () => {
    const update = Buffer.from('the next version');
    const sha512 = createHash('sha512').update(update).digest('base64');
    const listing = `version: 99.0.0\nfiles:\n  - url: Homeswarm.AppImage\n    sha512: ${sha512}\n`;
    let served = Buffer.from('a damaged copy!!');
    const feed = createServer(({ url }, response) => response.end(url!.includes('.yml') ? listing : served));
    await once(feed.listen(0, '127.0.0.1'), 'listening');
    const feedFile = join(dirname(PROGRAM), 'resources/app-update.yml');
    const url = `http://127.0.0.1:${(feed.address() as AddressInfo).port}`;
    writeFileSync(feedFile, `provider: generic\nurl: ${url}\nupdaterCacheDirName: homeswarm-updater\n`);
    onTestFinished(() => {
      rmSync(feedFile);
      feed.close();
    });

    const APPIMAGE = join(tempFolder({ 'Homeswarm.AppImage': 'this version' }), 'Homeswarm.AppImage');
    const swarm = newSwarm();
    const { app, page } = await launch(swarm, { ...(await newDisplay()), APPIMAGE, APPDIR: dirname(PROGRAM) });
    const state = async () => (await page.evaluate(() => window.homeswarm.getState())).update;
    await page.evaluate(() => window.homeswarm.checkForUpdate());
    await expect.poll(state).toEqual({ status: 'failed', reason: expect.stringContaining('checksum') });
    served = update;
    await page.evaluate(() => window.homeswarm.checkForUpdate());
    await expect.poll(state).toEqual({ status: 'ready', version: '99.0.0' });

    rmSync(APPIMAGE);
    await expect(page.evaluate(() => window.homeswarm.installUpdate())).rejects.toThrow(/not installed.*ENOENT/);
    expect((await findDaemon(swarm.home))?.startedBy).toBe('app');
    writeFileSync(APPIMAGE, 'this version');
    await app.close();
    expect(readFileSync(APPIMAGE)).toEqual(update);
  });

  test('passes the smoke test that each installer gets', async () => {
    const env = { ...(await offline()), ...(await newDisplay()) };
    const { stdout } = await execa(process.execPath, ['build/smoke.mjs', PROGRAM, ...ELECTRON_FLAGS], { env });
    expect(stdout).toContain('ok: quitting stops the daemon');
  });
});

async function launch({ env, home }: Swarm, more: Record<string, string>) {
  const app = await _electron.launch({
    executablePath: PROGRAM,
    args: ELECTRON_FLAGS,
    env: { ...(await offline()), ...env, ...more },
  });
  onTestFinished(() => app.close());
  const page = await app.firstWindow({ timeout: 60_000 });
  await page.waitForURL(/^homeswarm:/);
  await expect.poll(async () => (await findDaemon(home))?.startedBy).toBe('app');
  return { app, page };
}

async function launchInTray(swarm: Swarm, barColour?: string) {
  const desktop = await newTrayDesktop(swarm.userHome, barColour);
  const { app, page } = await launch(swarm, desktop);
  await page.close();
  return { tray: await trayOf(app, desktop, swarm.run) };
}

/** Starts an entry as a client would: from `/`, with no PATH and no DISPLAY. */
async function startEntry({ userHome }: Swarm, { command, args, env }: typeof ENTRY) {
  const client = new Client({ name: 'cursor', version: '1' });
  const variables = Object.entries({ HOME: userHome, ...env }).map(([name, value]) => `${name}=${value}`);
  await client.connect(
    new StdioClientTransport({ command: 'env', args: ['-i', ...variables, command, ...args], cwd: '/' }),
  );
  onTestFinished(() => client.close());
  return toolsOf(client);
}

/** The app that a call started. It is not our child, so it is ended by its id. */
async function summonedApp({ home }: Swarm) {
  await expect.poll(async () => (await findDaemon(home))?.startedBy, { timeout: 60_000 }).toBe('app');
  const { pid } = (await findDaemon(home))!;
  onTestFinished(async () => {
    if (isAlive(pid)) process.kill(pid, 'SIGTERM');
    await vi.waitUntil(() => !isAlive(pid), { timeout: 40_000 });
  });
  return pid;
}

function swarmWithModel() {
  const folder = tempFolder();
  const model = tinyModel(join(folder, 'tiny.gguf'));
  const swarm = newSwarm({}, { HOMESWARM_MODELS: folder, HOMESWARM_LLAMA_SERVER: rig.llamaServer });
  const isOurs = (pid: number) =>
    readProc(`${pid}/comm`) === 'llama-server\n' &&
    readProc(`${pid}/cmdline`).includes('tiny.gguf') &&
    readProc(`${pid}/environ`).includes(swarm.userHome);
  return { swarm, model, servers: () => allProcesses().filter(isOurs) };
}
