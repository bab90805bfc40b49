import { chmodSync, cpSync, linkSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { addSqlite } from '../../../../build/stage.mjs';
import { lacks, rig } from '../../../support/rig.ts';
import { CLI } from '../../../support/swarm.ts';
import { tempFolder } from '../../../support/temp.ts';
import { connectTo, launchIn, machineWithClients, read, write } from './support.ts';

/** A copy of the built package. Answers its command's script. */
function installInto(folder: string) {
  const filter = (path: string) => !path.endsWith('renderer');
  for (const name of ['dist', 'resources/skill', 'package.json'])
    cpSync(name, join(folder, name), { recursive: true, filter });
  addSqlite(folder);
  return join(folder, 'dist', 'homeswarm.cjs');
}

function machine() {
  const swarm = machineWithClients();
  /** Runs one command with a daemon of that installation, and stops the daemon. */
  const runFrom = async ([program, ...start]: string[], args: string[], variables = {}) => {
    const options = { cwd: swarm.project, extendEnv: false, env: { ...swarm.env, ...variables } };
    const { stdout } = await execa(program!, [...start, ...args], options);
    await swarm.cli(['stop']);
    return stdout;
  };
  return { ...swarm, runFrom, cursor: join(swarm.userHome, '.cursor', 'mcp.json') };
}

test('a daemon mends our entries when the app has moved, and no others', async () => {
  const { runFrom, cursor, userHome } = machine();
  const folder = tempFolder();
  const script = installInto(join(folder, 'old'));
  write(cursor, '{ }');
  await runFrom([process.execPath, script], ['clients', 'add', 'cursor', 'zcode', 'cline']);
  const zcode = write(join(userHome, '.zcode/cli/config.json'), '{"mcp":{"servers":{}}}');
  const ownChoice = JSON.stringify({ mcpServers: { homeswarm: { command: process.execPath, args: [CLI, 'mcp'] } } });
  const cline = write(join(userHome, '.cline/data/settings/cline_mcp_settings.json'), ownChoice);
  const neverOurs = write(join(userHome, '.lmstudio/mcp.json'), read(cursor)!);
  const untouched = () => [zcode, cline, neverOurs].map(read);
  const before = untouched();

  // Another installation leaves a working entry alone.
  await runFrom([process.execPath, CLI], ['clients', 'list']);
  expect(launchIn('cursor', cursor).args[0]).toBe(script);

  renameSync(join(folder, 'old'), join(folder, 'new'));
  const moved = [process.execPath, join(folder, 'new', 'dist', 'homeswarm.cjs')];
  await runFrom(moved, ['allow', 'list']);
  expect(launchIn('cursor', cursor)).toMatchObject({ args: [moved[1], 'mcp'], env: { HOMESWARM_DISCOVERY: 'off' } });
  expect(untouched()).toEqual(before);
  await runFrom(moved, ['clients', 'remove', 'cursor']);
  expect(read(cursor)).toBe('{ }');
});

test('a temporary installation does not take the place of a lasting one that is away', async () => {
  const { runFrom, cursor, home } = machine();
  const temporary = [process.execPath, installInto(tempFolder())];
  await runFrom(temporary, ['clients', 'add', 'cursor']);
  const away = JSON.stringify(resolve('/unplugged/homeswarm.cjs'));
  for (const path of [cursor, join(home, 'clients/registered.json')])
    write(path, read(path)!.replace(JSON.stringify(temporary[1]), away));
  expect(await runFrom(temporary, ['clients', 'list', 'cursor'])).toContain('Needs repair');
  expect(read(cursor)).toContain(away);
});

test('a new version updates the skills that the user has left as they were', async () => {
  const { runFrom, userHome } = machine();
  const folder = tempFolder();
  const older = [process.execPath, installInto(folder)];
  write(join(folder, 'resources/skill/SKILL.md'), 'older words');
  await runFrom(older, ['clients', 'add', 'cursor', 'codex', 'gemini']);
  const skills = ['.cursor', '.codex', '.gemini'].map((name) => join(userHome, name, 'skills/homeswarm/SKILL.md'));
  write(skills[1]!, 'my own words');
  rmSync(skills[2]!);
  await runFrom([process.execPath, CLI], ['clients', 'list']);
  expect(skills.map(read)).toEqual([read('resources/skill/SKILL.md'), 'my own words', undefined]);
});

describe.skipIf(lacks('electron'))('under Electron', () => {
  test('the entry starts without Node, and starts the daemon', async () => {
    const { runFrom, cursor, userHome } = machine();
    await runFrom([rig.electron, CLI], ['clients', 'add', 'cursor'], { ELECTRON_RUN_AS_NODE: '1' });
    const launch = launchIn('cursor', cursor);
    expect(launch).toMatchObject({ command: rig.electron, args: [CLI, 'mcp'], env: { ELECTRON_RUN_AS_NODE: '1' } });
    expect((await (await connectTo(launch, userHome)).call('more_tools')).text).toContain('list_tasks');
  });

  test("an AppImage's entry still starts when it is mounted somewhere else", async () => {
    const { runFrom, cursor, userHome } = machine();
    const folder = tempFolder();
    const mount = join(folder, '.mount_first');
    const script = installInto(join(mount, 'resources/app'));
    const electron = dirname(rig.electron);
    for (const name of readdirSync(electron).filter((name) => !['electron', 'resources'].includes(name)))
      symlinkSync(join(electron, name), join(mount, name));
    const sameDisk = statSync(electron).dev === statSync(mount).dev;
    (sameDisk ? linkSync : cpSync)(rig.electron, join(mount, 'homeswarm'));
    // Stands in for the AppImage's runtime and launcher, which puts --no-sandbox first unless it is there already.
    const image = write(
      join(folder, 'Homeswarm.AppImage'),
      `#!/bin/sh
export APPIMAGE="$0" APPDIR="$(echo "${folder}"/.mount_*)"
case " $* " in *" --no-sandbox "*) ;; *) set -- --no-sandbox "$@" ;; esac
exec "$APPDIR/homeswarm" "$@"
`,
    );
    chmodSync(image, 0o755);

    await runFrom([join(mount, 'homeswarm'), script], ['clients', 'add', 'cursor'], {
      ELECTRON_RUN_AS_NODE: '1',
      APPIMAGE: image,
      APPDIR: mount,
    });
    expect(read(cursor)).not.toContain('.mount_');
    renameSync(mount, join(folder, '.mount_second'));
    const { client } = await connectTo(launchIn('cursor', cursor), userHome);
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('delegate_task');
  });
});
