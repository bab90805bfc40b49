import { createHash } from 'node:crypto';
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import * as tar from 'tar';
import { describe, expect, test } from 'vitest';
import { findDaemon } from '../../electron/api/connection.ts';
import { VERSION } from '../../electron/contract/version.ts';
import { lacks, rig } from '../support/rig.ts';
import { scriptedBackend } from '../support/scripted-backend.ts';
import { newSwarm } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';
import { release, serveFolder, systemdStandIns } from './support.ts';

const TARGET = `${process.platform}-${process.arch}`;
const ARCHIVE = `homeswarm-headless-${TARGET}.tar.gz`;
const hashOf = (data: string | Buffer, algorithm = 'sha256', encoding: 'hex' | 'base64' = 'hex') =>
  createHash(algorithm).update(data).digest(encoding);

/** nodejs.org's layout. Its `node` hands over to the rig's Node 24, which saves packing 120 MB. */
async function nodeMirror() {
  const top = `node-v24.0.0-${TARGET}`;
  const folder = tempFolder({ [`${top}/bin/node`]: `#!/bin/sh\nexec '${rig.node24}' "$@"\n`, [`${top}/LICENSE`]: '' });
  chmodSync(join(folder, top, 'bin/node'), 0o755);
  const file = join(folder, `${top}.tar.gz`);
  await tar.create({ file, cwd: folder, gzip: true }, [top]);
  writeFileSync(join(folder, 'SHASUMS256.txt'), `${hashOf(readFileSync(file))}  ${top}.tar.gz\n`);
  return serveFolder(folder);
}

const installers = (content: string) => ({
  'Homeswarm-Setup.exe': content,
  'latest.yml': `version: ${VERSION}\nfiles:\n  - url: Homeswarm-Setup.exe\n    sha512: ${hashOf('exe', 'sha512', 'base64')}\n`,
});

test('a release is refused when its tag or its update feed disagrees with its files', async () => {
  expect((await release(tempFolder(), [TARGET], { GITHUB_REF_NAME: 'v9.9.9' })).stderr).toContain('Make them agree');
  expect((await release(tempFolder(installers('other')), [TARGET])).stderr).toContain('is missing or has changed');
});

describe.skipIf(lacks('node24'))('the install script', () => {
  test('installs, updates and is removed as the manual says, and a bad download changes nothing', async () => {
    const folder = tempFolder(installers('exe'));
    const made = await release(folder, ['npm', TARGET], { NODEJS_ORG_MIRROR: await nodeMirror() });
    expect(made.stderr).toBe('');
    const checked = await execa('sha256sum', ['--check', 'SHA256SUMS'], { cwd: folder, lines: true });
    const names = [...Object.keys(installers('')), ARCHIVE, 'homeswarm.tgz', 'install.sh', 'install.ps1', 'INSTALL.md'];
    expect(checked.stdout.sort()).toEqual(names.map((name) => `${name}: OK`).sort());
    expect(readFileSync(join(folder, 'install.sh'), 'utf8')).toContain(`/owner/repo/releases/download/v${VERSION}`);

    const HOME = join(tempFolder(), "o'brien é");
    mkdirSync(HOME);
    const url = await serveFolder(folder);
    const { env, project, home } = newSwarm(
      { 'notes.md': 'The port is 8090.\n' },
      {
        HOME,
        HOMESWARM_HOME: join(HOME, '.homeswarm'),
        HOMESWARM_RELEASE_URL: url,
        PATH: `${systemdStandIns()}:${HOME}/.local/bin:/usr/bin:/bin`,
      },
    );
    const sh = (line: string) => execa('sh', ['-ec', line], { cwd: project, env, extendEnv: false, reject: false });
    const install = () => sh(`curl -fsSL ${url}/install.sh | sh`);

    mkdirSync(join(HOME, '.local/bin'), { recursive: true });
    writeFileSync(join(HOME, '.local/bin/homeswarm'), 'something else');
    expect((await install()).stderr).toContain('is already there');
    await sh('rm ~/.local/bin/homeswarm');
    expect((await install()).stdout).toContain(`Homeswarm ${VERSION} is installed`);

    const backend = await scriptedBackend({ script: ({ prompt }) => /port is (\d+)/.exec(prompt)?.[1] ?? 'unread' });
    await sh(`homeswarm service install; homeswarm hosts add box ${backend.url}`);
    expect((await sh('homeswarm ask "Which port?" notes.md')).stdout).toBe('8090');
    const before = (await findDaemon(home))!;
    expect(await (await fetch(before.address.url)).text()).toContain('<script');

    cpSync(folder, join(HOME, 'a copy'), { recursive: true });
    const offline = await sh('cd ~/"a copy"; HOMESWARM_RELEASE_URL=file://$PWD sh install.sh; rm -r "$PWD"');
    expect(offline.stdout, offline.stderr).toContain('It starts at boot.');
    expect((await findDaemon(home))!.pid).not.toBe(before.pid);

    writeFileSync(join(folder, ARCHIVE), 'cut short');
    expect(await install()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('does not match') });
    expect(readdirSync(join(HOME, '.local/share'))).toEqual(['homeswarm']);

    const removal = /## Removing it\s+```sh\n([^`]+)```/.exec(readFileSync('docs/install.md', 'utf8'))![1]!;
    expect(await sh(removal)).toMatchObject({ exitCode: 0, stderr: '' });
    expect(await findDaemon(home)).toBeUndefined();
    expect((await sh('cd; find . -type f ! -name calls')).stdout).toBe('');
  });
});
