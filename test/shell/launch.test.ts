import { chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findDaemon } from '../../electron/api/connection.ts';
import { appFile, planAppLaunch, quitHold, type LaunchPlace } from '../../electron/api/installed-app.ts';
import { VERSION } from '../../electron/contract/version.ts';
import { newSwarm } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';

describe('how a call starts the installed app', () => {
  const plan = (program: string, place: Partial<LaunchPlace>, desktop = {}) =>
    planAppLaunch(
      { version: VERSION, program, args: [], desktop },
      {
        platform: 'linux',
        env: { ELECTRON_RUN_AS_NODE: '1' },
        home: '/h',
        isDefaultHome: true,
        exists: () => true,
        ...place,
      },
    );

  test('on macOS, through Launch Services and in the background', () => {
    expect(plan('/Applications/Homeswarm.app/Contents/MacOS/Homeswarm', { platform: 'darwin' })).toEqual({
      command: '/usr/bin/open',
      args: ['-g', '-a', '/Applications/Homeswarm.app'],
      env: { HOMESWARM_HOME: '/h' },
      exitCodeCounts: true,
    });
  });

  test('on Windows, through Explorer, unless that would lose the home folder', () => {
    const program = 'C:\\Apps\\Homeswarm.exe';
    expect(plan(program, { platform: 'win32', env: { SYSTEMROOT: 'D:\\Win' } })).toMatchObject({
      command: 'D:\\Win\\explorer.exe',
      args: [program],
      exitCodeCounts: false,
    });
    expect(plan(program, { platform: 'win32', isDefaultHome: false })?.command).toBe(program);
  });

  test('on Linux, on the desktop where it last ran, while that is there', () => {
    const wayland = { WAYLAND_DISPLAY: 'wayland-0', XDG_RUNTIME_DIR: '/run/user/7' };
    const only = (socket: string) => ({ exists: (path: string) => path === '/app' || path === socket });
    expect(plan('/app', only('/run/user/7/wayland-0'), wayland)?.env).toEqual({ ...wayland, HOMESWARM_HOME: '/h' });
    expect(plan('/app', only('/tmp/.X11-unix/X1'), { DISPLAY: ':1.0' })?.command).toBe('/app');
    expect(plan('/app', only('/tmp/.X11-unix/X0'), { DISPLAY: ':1' })).toBeUndefined();
    expect(plan('/app', {}, { DISPLAY: 'localhost:10.0' })).toBeUndefined();
  });

  test.each(['linux', 'darwin', 'win32'] as const)('not at all once it is uninstalled, on %s', (platform) => {
    expect(plan('/app', { platform, exists: () => false }, { DISPLAY: ':0' })).toBeUndefined();
  });
});

describe.skipIf(process.platform !== 'linux')('a daemon stands in', () => {
  test.each([
    ['for an app that fails', 'exit 1', VERSION, true],
    ['for an app that never comes', 'exit 0', VERSION, true],
    ['for an older app, which is not started', 'exit 0', '0.0.1', false],
  ])('%s', async (_, script, version, started) => {
    const swarm = newSwarm();
    const folder = tempFolder({ app: `#!/bin/sh\n: > "$0.started"\n${script}\n`, socket: '' });
    const program = join(folder, 'app');
    chmodSync(program, 0o755);
    mkdirSync(swarm.home);
    const desktop = { WAYLAND_DISPLAY: join(folder, 'socket') };
    writeFileSync(appFile(swarm.home), JSON.stringify({ version, program, args: [], desktop }));
    expect((await swarm.cli(['allow', 'list'])).exitCode).toBe(0);
    expect((await findDaemon(swarm.home))?.startedBy).toBe('demand');
    expect(existsSync(`${program}.started`)).toBe(started);
  });

  test.each(['{"version":', '{"version":"99.0.0"}', '{"version":1}', 'null'])(
    'when app.json holds %s',
    async (text) => {
      const swarm = newSwarm();
      mkdirSync(swarm.home);
      writeFileSync(appFile(swarm.home), text);
      expect((await swarm.cli(['allow', 'list'])).exitCode).toBe(0);
    },
  );
});

test('after a Quit, a client starts nothing, and neither does a command that only looks', async () => {
  const swarm = newSwarm();
  mkdirSync(swarm.home);
  quitHold.begin(swarm.home);
  const { client, error, call } = await swarm.connect();
  expect((await client.listTools()).tools.length).toBeGreaterThan(0);
  await swarm.cli(['status']);
  expect(await error('scratch_list')).toContain('The user quit Homeswarm');
  expect(await findDaemon(swarm.home)).toBeUndefined();

  await swarm.cli(['allow', 'list']);
  await swarm.cli(['stop']);
  expect((await call('scratch_list')).isError).toBe(false);
});
