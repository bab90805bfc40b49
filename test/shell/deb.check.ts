// It installs packages on this system, so only `npm run check-deb` runs it, as root.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { _electron } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { connectTo, launchIn } from '../daemon/features/clients/support.ts';
import { ELECTRON_FLAGS, offline } from '../support/desktop.ts';
import { tinyModel } from '../support/real-servers.ts';
import { rig } from '../support/rig.ts';
import { newSwarm } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';
import { newTrayDesktop, trayOf } from './tray-driver.ts';

const PROGRAM = '/usr/bin/homeswarm-desktop';
const LATER = '99.0.0';
const schema = {
  type: 'object',
  properties: { yes: { type: 'boolean' } },
  required: ['yes'],
  additionalProperties: false,
};

const apt = (...args: string[]) => execa('apt-get', ['-y', '-qq', '--no-install-recommends', ...args]);

async function build(...args: string[]) {
  const folder = tempFolder();
  const env = { ELECTRON_OVERRIDE_DIST_PATH: dirname(rig.electron), HOMESWARM_DEB_COMPRESSION: 'none' };
  await execa(process.execPath, ['build/package.mjs', 'deb', '--out', folder, ...args], { env });
  return join(folder, 'Homeswarm-amd64.deb');
}

test(
  'the deb installs, shows its tray, answers a client, upgrades and is removed',
  { timeout: 1_200_000 },
  async () => {
    expect(existsSync(PROGRAM), 'Homeswarm is installed here already').toBe(false);
    await apt('install', await build());
    onTestFinished(async () => void (existsSync(PROGRAM) && (await apt('remove', 'homeswarm'))));
    const files = (await execa('dpkg', ['--listfiles', 'homeswarm'], { lines: true })).stdout;
    expect(files).toContain('/usr/share/applications/homeswarm-desktop.desktop');

    const swarm = newSwarm({}, { HOMESWARM_MODELS: dirname(tinyModel()), HOMESWARM_LLAMA_SERVER: rig.llamaServer });
    const config = join(swarm.userHome, '.cursor/mcp.json');
    mkdirSync(dirname(config));
    const desktop = await newTrayDesktop(swarm.userHome);
    async function launch() {
      const env = { ...(await offline()), ...swarm.env, ...desktop };
      const app = await _electron.launch({ executablePath: PROGRAM, args: [...ELECTRON_FLAGS, '--open'], env });
      onTestFinished(() => app.close());
      await (await app.firstWindow({ timeout: 60_000 })).getByRole('heading').first().waitFor();
      return app;
    }

    const first = await launch();
    await first.windows()[0]!.close();
    await (await trayOf(first, desktop, swarm.run)).choose(/^Connect a client/, /^Cursor/);
    await expect.poll(() => existsSync(config)).toBe(true);
    const entry = launchIn('cursor', config);
    expect(entry.command).toBe('/opt/Homeswarm/homeswarm-desktop');
    const before = await connectTo(entry, swarm.userHome);
    const answer = await before.json('delegate_task', { prompt: 'Is it?', schema });
    expect(answer).toEqual({ yes: expect.any(Boolean) });
    await swarm.run('scratch_set', { key: 'kept', value: 'whole' });
    const { tasks } = await swarm.run('tasks.list', {});
    const registered = readFileSync(config, 'utf8');

    // Under the running app, as a user's upgrade would come.
    await apt('install', await build('--version', LATER));
    await before.client.close();
    await first.close();
    const second = await launch();
    expect(await second.evaluate(({ app }) => app.getVersion())).toBe(LATER);
    expect((await swarm.run('tasks.list', {})).tasks).toEqual(tasks);
    expect(await swarm.run('scratch_get', { key: 'kept' })).toBe('whole');
    expect(readFileSync(config, 'utf8')).toBe(registered);
    const after = await connectTo(entry, swarm.userHome);
    expect(await after.json('delegate_task', { prompt: 'Is it still?', schema })).toEqual({ yes: expect.any(Boolean) });
    await after.client.close();
    await second.close();

    await apt('remove', 'homeswarm');
    expect([PROGRAM, ...files.filter((path) => /homeswarm/i.test(path))].filter(existsSync)).toEqual([]);
    expect(existsSync(join(swarm.home, 'homeswarm.db'))).toBe(true);
  },
);
