import { lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { globbySync } from 'globby';
import { basename, dirname, join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { probe } from '../../../../electron/daemon/engine/builds/probe.ts';
import { loopbackServer } from '../../../support/fake-hub.ts';
import { lacks, rig } from '../../../support/rig.ts';
import { newSwarm } from '../../../support/swarm.ts';
import {
  assetName,
  fakeReleases,
  filesIn,
  OLDER_TAG,
  programs,
  scriptedServer,
  SLOW,
  TAG,
  tarball,
} from './support.ts';

const GPU = "echo '  CUDA0: NVIDIA GeForce RTX 4060 (8188 MiB, 6650 MiB free)'";
const NVIDIA = { 'nvidia-smi': "echo 'NVIDIA GeForce RTX 4060, 8188, 6910, 580.95.05, 8.9'" };
const cpuBuild = () => tarball({ 'llama-server': scriptedServer() });

/** PATH holds only `scripts`, so no real package manager is found. */
async function machine(releases: Parameters<typeof fakeReleases>[0], scripts = {}, variables = {}) {
  const mirror = await fakeReleases(releases);
  const swarm = newSwarm({}, { PATH: programs(scripts), HOMESWARM_LLAMA_MIRROR: mirror.url, ...variables });
  const install = (...args: string[]) => swarm.cli(['runtime', 'install', '--source', 'github', ...args]);
  const builds = join(swarm.home, 'llama.cpp');
  const status = () => swarm.run('runtime.status', {});
  return { ...swarm, mirror, install, builds, status };
}

describe.skipIf(process.platform !== 'linux')('from a release', () => {
  test.skipIf(lacks('llamaServer'))('installs a real llama-server, with its links, over a cut connection', async () => {
    const library = globbySync(['libllama.so.?', '../lib/libllama.so.?'], {
      cwd: dirname(rig.llamaServer),
      absolute: true,
    })[0]!;
    const [lib, link] = [dirname(library), basename(library)];
    const archive = tarball({
      'llama-server': readFileSync(rig.llamaServer),
      [`${link}.0.1`]: readFileSync(library),
      [link]: { link: `${link}.0.1` },
    });
    // The rig's build links to half a gigabyte of libraries, which stay where they are.
    const { cli, run, mirror, builds } = await machine(
      { [TAG]: { [assetName(TAG)]: archive } },
      {},
      { LD_LIBRARY_PATH: lib },
    );
    const offer = await cli(['runtime', 'install', '--dry-run', '--json']);
    expect(JSON.parse(offer.stdout)).toMatchObject({
      source: 'github',
      what: `llama.cpp ${TAG} (CPU)`,
      bytes: archive.length,
    });
    expect(mirror.downloaded).toEqual([]);

    mirror.faults.push({ cutAfter: 1_000_000 });
    const [first, second] = await Promise.all([cli(['runtime', 'install']), cli(['runtime', 'install'])]);
    expect(first.stderr + second.stderr).toMatch(/Downloading llama.cpp[^]*\[#{20}\] 100%/);
    expect([first.exitCode, second.exitCode]).toEqual([0, 0]);
    expect(mirror.downloaded).toHaveLength(2);

    const { server } = await run('runtime.status', {});
    expect(server).toMatchObject({ origin: 'homeswarm', version: TAG, args: [] });
    expect(server!.flags).toEqual(
      expect.arrayContaining(['-c', '--ctx-size', '-ngl', '--n-cpu-moe', '--api-key-file']),
    );
    expect(server!.flags).not.toContain('--draft-max');
    expect(lstatSync(join(dirname(server!.path), link)).isSymbolicLink()).toBe(true);
    expect(readdirSync(builds)).toHaveLength(2);
    expect((await cli(['runtime', 'install', '--update'])).stdout).toContain('already installed');
    expect(mirror.downloaded).toHaveLength(2);
  });

  test('fetches the CUDA libraries too, wherever they are listed, and puts them beside the server', async () => {
    const name = assetName(TAG, '-cuda-13.3');
    const { install, run } = await machine(
      {
        [TAG]: {
          [`cudart-${name}`]: tarball({ 'libcudart.so.13': new Uint8Array(9) }),
          [name]: tarball({ 'llama-server': scriptedServer(`if [ -f "\${0%/*}/libcudart.so.13" ]; then ${GPU}; fi`) }),
          [assetName(TAG)]: cpuBuild(),
        },
      },
      NVIDIA,
    );
    expect(await run('hardware.get', {})).toMatchObject({ gpuSource: 'system', gpus: [{ driver: '580.95.05' }] });
    expect((await install()).stdout).toContain('It runs models on NVIDIA GeForce RTX 4060.');
    expect(await run('hardware.get', {})).toMatchObject({
      gpuSource: 'llama-server',
      gpus: [{ id: 'CUDA0', freeBytes: 6650 * 2 ** 20 }],
    });
  });

  test('falls back from GPU builds to the CPU and says why', async () => {
    const cuda = assetName(TAG, '-cuda-12.8');
    const assets = {
      [cuda]: cpuBuild(),
      [`cudart-${cuda}`]: tarball({ lib: new Uint8Array(9) }),
      [assetName(TAG, '-vulkan')]: tarball({ 'llama-server': 'echo "libvulkan.so.1: cannot open" >&2; exit 127' }),
      [assetName(TAG)]: cpuBuild(),
    };
    const { install, builds, cli } = await machine({ [TAG]: assets }, NVIDIA);
    expect((await install()).stdout).toMatch(
      /\(CUDA\) was passed over. It found no GPU[^]*\(Vulkan\) was passed over.*libvulkan[^]*Models will run on the CPU/,
    );
    expect(readdirSync(builds)).toHaveLength(2);
    expect((await cli(['runtime'])).stdout).toContain('RTX 4060, unused by this llama-server');
  });

  test('proves the small build before it fetches a large one, and runs no package manager unasked', async () => {
    const cuda = assetName(TAG, '-cuda-12.8');
    const broken = tarball({ 'llama-server': 'echo "libgomp.so.1: cannot open" >&2; exit 127' });
    const assets = {
      [cuda]: broken,
      [`cudart-${cuda}`]: broken,
      [assetName(TAG, '-vulkan')]: broken,
      [assetName(TAG)]: broken,
    };
    const { cli, mirror } = await machine({ [TAG]: assets }, { ...NVIDIA, brew: 'echo ran >&2; exit 1' });
    expect((await cli(['runtime', 'install'])).stderr).toMatch(
      /Homebrew was not run unasked.*\nInstall the package libgomp1 \(libgomp on Fedora\).$/,
    );
    expect(mirror.downloaded).toEqual([assetName(TAG)]);
  });

  test("asks for a release's list once, however often it is needed", async () => {
    const { cli, install, mirror } = await machine({ [TAG]: { [assetName(TAG)]: cpuBuild() } });
    await install('--dry-run');
    await cli(['stop']);
    expect((await install()).stdout).toContain('is now installed');
    expect(mirror.listings).toHaveLength(1);
  });

  test('takes the older pin when a release is partial', async () => {
    const { install } = await machine({ [TAG]: {}, [OLDER_TAG]: { [assetName(OLDER_TAG)]: cpuBuild() } });
    expect((await install('--cpu')).stdout).toMatch(
      new RegExp(`${TAG} has no CPU build[^]*${OLDER_TAG} is now installed`),
    );
  });

  test('an update keeps the last good build, and a bad one changes nothing', async () => {
    const release = (tag: string, archive = cpuBuild()) => ({ [tag]: { [assetName(tag)]: archive } });
    const broken = tarball({ 'llama-server': 'echo "libgomp.so.1: cannot open" >&2; exit 127' });
    const { install, run, status, builds } = await machine({
      ...release('b1'),
      ...release('b2'),
      ...release('b3'),
      ...release('b4', broken),
    });
    const update = (llamaRelease: string) =>
      run('settings.set', { changes: { llamaRelease } }).then(() => install('--cpu'));
    for (const tag of ['b1', 'b2', 'b3']) await update(tag);
    expect(await update('b4')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/stays in use.\nInstall the package libgomp1/),
    });
    expect(readdirSync(builds).flatMap((name) => /^llama-(b\d)/.exec(name)?.[1] ?? [])).toEqual(['b2', 'b3']);

    const { server } = await status();
    expect(server!.version).toBe('b3');
    rmSync(server!.path);
    expect(await status()).toMatchObject({ server: { version: 'b2' }, problem: expect.stringContaining(server!.path) });
  });

  test.each([
    ['a wrong hash', cpuBuild, `sha256:${'0'.repeat(64)}`, /arrived corrupt/],
    ['no hash', cpuBuild, null, /no SHA-256 is published/],
    ['a truncated archive', () => cpuBuild().subarray(0, 150), undefined, /could not be unpacked/],
    [
      'a broken link',
      () => tarball({ 'llama-server': scriptedServer(), 'lib.so': { link: 'gone' } }),
      undefined,
      /link lib.so/,
    ],
    ['no server', () => tarball({ README: new Uint8Array(9) }), undefined, /holds no llama-server/],
  ])('%s installs nothing', async (_, archive, digest, message) => {
    const { install, mirror, builds, status } = await machine({ [TAG]: { [assetName(TAG)]: archive() } });
    if (digest !== undefined) mirror.digests[assetName(TAG)] = digest;
    expect(await install('--cpu')).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(message) });
    expect(filesIn(builds)).toEqual([]);
    expect(await status()).toEqual({ problem: expect.stringMatching(message), failure: expect.anything() });
  });

  test('Ctrl-C cancels, and the next install carries on', async () => {
    const { install, mirror, status } = await machine({ [TAG]: { [assetName(TAG)]: cpuBuild() } });
    mirror.faults.push({ stallAfter: 100 });
    const running = install('--cpu');
    await expect.poll(() => mirror.downloaded).toHaveLength(1);
    await expect.poll(status).toMatchObject({ installing: { doneBytes: 100 } });
    running.kill('SIGINT');
    expect(await running).toMatchObject({ exitCode: 130, stderr: expect.stringContaining('was cancelled') });
    expect(await status()).toEqual({});
    expect((await install('--cpu')).stdout).toContain('is now installed');
  });
});

describe.skipIf(process.platform !== 'linux')('from a package manager', () => {
  const serverFolder = () => programs({ 'bin/llama-server': scriptedServer() });

  test('conda-forge is offered and used when the releases are out of reach, with the PATH and proxy of a later shell', async () => {
    const down = await loopbackServer((request) => request.socket.destroy());
    const plan = {
      actions: { FETCH: [{ size: 2 ** 20 }, { size: 2 ** 21 }], LINK: [{ name: 'llama.cpp', version: '9222' }] },
    };
    const micromamba = `case "$*" in *--dry-run*) echo '${JSON.stringify(plan)}' ;; *) /bin/cp -r '${serverFolder()}' "$4"; echo "$https_proxy $*" > "$4/call" ;; esac`;
    const swarm = newSwarm({}, { PATH: programs({}), HOMESWARM_LLAMA_MIRROR: '' });
    await swarm.run('settings.set', { changes: { llamaMirror: down.url, proxy: down.url } });
    const env = { ...swarm.env, PATH: programs({ micromamba }) };
    const offer = await swarm.cli(['runtime', 'install', '--cpu', '--dry-run'], { env });
    expect(offer.stdout).toMatch(
      /was cut[^]*Would install llama.cpp b9222 \(CPU\) from conda-forge, with micromamba: 3.0 MB/,
    );
    const { server } = JSON.parse((await swarm.cli(['runtime', 'install', '--cpu', '--json'], { env })).stdout);
    expect(server).toMatchObject({ origin: 'homeswarm', version: 'b9222' });
    const call = readFileSync(join(server.path, '../../call'), 'utf8');
    expect(call).toMatch(
      new RegExp(`^${down.url} create .* --override-channels --channel conda-forge .*llama.cpp=\\*=cpu\\*`),
    );
  });

  test('is not run in place of the build that was offered', async () => {
    const { run } = await machine({}, { brew: 'exit 1' });
    await expect(run('runtime.install', { offered: 'github' })).rejects.toThrow('Homebrew was not run unasked');
  });

  test('Homebrew', async () => {
    const { cli } = await machine({}, { brew: `if [ "$1" = --prefix ]; then echo '${serverFolder()}'; fi` });
    expect((await cli(['runtime', 'install', '--source', 'homebrew'])).stdout).toContain('b7000 is now installed');
  });

  test('one that fails or is missing is named, with the remedy', async () => {
    const { cli } = await machine(
      {},
      { brew: 'echo "Error: no bottle" >&2; exit 1', 'llama-server': scriptedServer() },
    );
    const stderrOf = async (source: string) => (await cli(['runtime', 'install', '--source', source])).stderr;
    expect(await stderrOf('homebrew')).toMatch(/brew failed: .*no bottle[^]*\nTry again without --source.$/);
    expect(await stderrOf('conda-forge')).toMatch(
      /No program that installs from conda-forge was found[^]*stays in use/,
    );
  });
});

describe.skipIf(process.platform !== 'linux')('one that is there already', () => {
  test.skipIf(lacks('llamaServer'))("is found on a later shell's PATH, and nothing is downloaded", async () => {
    const { cli, env, status, builds } = await machine({});
    expect(await status()).toEqual({});
    const { stdout } = await cli(['runtime', 'install'], { env: { ...env, PATH: dirname(rig.llamaServer) } });
    expect(stdout).toContain(`already installed: ${rig.llamaServer}`);
    expect(filesIn(builds)).toEqual([]);
  });

  test('may be the unified llama program, but not another of that name', async () => {
    const { run } = await machine({}, { llama: 'echo "usage: llama model download"' });
    expect(await run('runtime.status', {})).toEqual({});
    const environment = { PATH: programs({ llama: scriptedServer() }) };
    expect(await run('runtime.status', { environment })).toMatchObject({
      server: { args: ['serve'], origin: 'system' },
    });
  });

  test('HOMESWARM_LLAMA_SERVER goes first, and a wrong one is an error rather than a download', async () => {
    const { run, cli, env } = await machine({}, { 'llama-server': scriptedServer() });
    const folder = programs({ 'llama-server': scriptedServer(':', 8000), other: 'echo hello' });
    const statusWith = (path: string) => run('runtime.status', { environment: { HOMESWARM_LLAMA_SERVER: path } });
    for (const path of [folder, `"${folder}/llama-server"`]) {
      expect(await statusWith(path)).toMatchObject({ server: { version: 'b8000', origin: 'variable' } });
    }
    expect(await statusWith(join(folder, 'other'))).toEqual({
      problem: expect.stringContaining('is not llama-server'),
      failure: expect.objectContaining({ text: expect.not.stringContaining('HOMESWARM_') }),
    });
    const wrong = await cli(['runtime', 'install'], { env: { ...env, HOMESWARM_LLAMA_SERVER: join(folder, 'none') } });
    expect(wrong).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('HOMESWARM_LLAMA_SERVER cannot be used'),
    });
  });
});

describe.skipIf(process.platform !== 'linux' || !readFileSync('/proc/cpuinfo', 'utf8').includes(' avx2 '))(
  "a build without the CPU's features",
  () => {
    const slowServer = scriptedServer(':', 6000, SLOW);
    const NOTICE = /does not use the CPU's AVX, AVX2 and FMA instructions, so models write up to 11 times more slowly/;

    test('is used while it is the only one, and says so, until a fast one can be had', async () => {
      const { cli, mirror, status } = await machine({}, { 'llama-server': slowServer });
      for (const command of [['runtime'], ['runtime', 'install'], ['doctor']])
        expect((await cli(command)).stdout).toMatch(new RegExp(`${NOTICE.source}.*runtime install --update`, 's'));
      mirror.releases[TAG] = { [assetName(TAG)]: cpuBuild() };
      expect((await cli(['runtime', 'install'])).stdout).not.toMatch(NOTICE);
      expect((await status()).server).toMatchObject({ origin: 'homeswarm', unusedFeatures: [] });
    });

    test("is not preferred to the user's fast one, even when we installed it", async () => {
      const { install, status } = await machine(
        { [TAG]: { [assetName(TAG)]: tarball({ 'llama-server': slowServer }) } },
        { 'llama-server': scriptedServer() },
      );
      expect((await install()).stdout).toMatch(/far slower, so .* stays in use/);
      expect((await status()).server).toMatchObject({ origin: 'system' });
    });

    test('is offered after every other source', async () => {
      const plan = { actions: { LINK: [{ name: 'llama.cpp', version: '9222' }] } };
      const offer = async (scripts: object) =>
        (
          await (
            await machine({}, { micromamba: `echo '${JSON.stringify(plan)}'`, ...scripts })
          ).cli(['runtime', 'install', '--dry-run'])
        ).stdout;
      expect(await offer({})).toMatch(new RegExp(`from conda-forge.*${NOTICE.source}`, 's'));
      expect(await offer({ brew: ':' })).toContain('from Homebrew');
    });

    test.skipIf(lacks('llamaServer'))('is told from what a real one logs', async () => {
      let stderr = '';
      const start = () => execa(rig.llamaServer, ['-v', '-m', 'none', '--port', '0'], { reject: false });
      await expect.poll(async () => ({ stderr } = await start()).stderr).toContain('system_info');
      const { unusedFeatures } = await probe(rig.llamaServer, 'system');
      expect(unusedFeatures).toEqual(stderr.includes('AVX2 = 1') ? [] : ['AVX', 'AVX2', 'FMA']);
    });
  },
);
