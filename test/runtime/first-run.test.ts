import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import catalogue from '../../resources/catalogue.json' with { type: 'json' };
import { assetName, fakeReleases, TAG, tarball } from '../provisioning/support.ts';
import { fakeHub, type HubOptions } from '../support/fake-hub.ts';
import { freePort } from '../support/real-servers.ts';
import { lacks, rig } from '../support/rig.ts';
import { CLI, newSwarm } from '../support/swarm.ts';
import { tempFolder } from '../support/temp.ts';
import { tinyBytes } from './support.ts';

const [BETTER, LAST] = catalogue.slice(-2);
const ASK = ['ask', 'What is this?', 'note.txt', '--max-tokens', '20'];

/** No llama-server and no model, and memory for only the two smallest of the catalogue. */
async function emptyMachine(options: HubOptions = {}) {
  const repos = Object.fromEntries([BETTER, LAST].map(({ repo, file }) => [repo, { [file]: tinyBytes() }]));
  const hub = await fakeHub({ repos, ...options });
  const archive = tarball({ 'llama-server': `exec "${rig.llamaServer}" "$@"` });
  const releases = await fakeReleases({ [TAG]: { [assetName(TAG)]: archive } });
  const variables = { PATH: tempFolder(), HF_ENDPOINT: hub.url, HOMESWARM_LLAMA_MIRROR: releases.url };
  const swarm = newSwarm({ 'note.txt': 'A note.' }, variables);
  await swarm.run('settings.set', { changes: { ramLimitMib: 2600 } });
  const downloads = () => [...releases.downloaded, ...hub.transfers()];
  return { ...swarm, hub, downloads };
}

describe.skipIf(lacks('llamaServer'))('the first run', () => {
  test('says what it would download and how big that is, and with --yes goes on to stream an answer', async () => {
    const { cli, run, downloads } = await emptyMachine();
    expect((await cli(['ask', 'hi', 'mistyped.txt', '--yes'])).stderr).toContain('mistyped.txt');
    const asked = await cli(ASK);
    expect(asked).toMatchObject({ exitCode: 1, stdout: '' });
    expect(asked.stderr).toMatch(
      new RegExp(`llama.cpp ${TAG}.*, \\d+ B, from .*${BETTER.title}, 3\\d\\d KB, from .*--yes`, 's'),
    );
    expect(downloads()).toEqual([]);

    // The tiny model never stops by itself, so its answer ends as one that was cut off.
    const { stdout, stderr } = await cli([...ASK, '--yes']);
    expect(stdout).toHaveLength(20);
    expect(stderr).toMatch(/Downloading.*100%.*was cut off/s);
    expect(await run('setup.plan', {})).toEqual({ needed: false, refused: [] });
    expect((await run('models.catalogue', {})).filter(({ installedAs }) => installedAs)).toMatchObject([
      { id: BETTER.id },
    ]);
  });

  test.skipIf(process.platform !== 'linux')('asks on a terminal', async () => {
    const { env, project, downloads } = await emptyMachine();
    const answering = async (answer: string) => {
      const command = `"${process.execPath}" "${CLI}" ask hi --max-tokens 5`;
      const terminal = execa('/usr/bin/script', ['-qec', command, '/dev/null'], {
        env,
        extendEnv: false,
        cwd: project,
        reject: false,
      });
      terminal.stdout.on('data', (text) => String(text).includes('Go ahead?') && terminal.stdin.write(answer));
      return (await terminal).stdout;
    };
    expect(await answering('n\n')).toContain('Nothing was downloaded.');
    expect(downloads()).toEqual([]);
    expect(await answering('\n')).toContain('was cut off');
  });

  test.each(['at the look-up', 'at the transfer'])(
    'offers the next model when a download is refused %s',
    async (when) => {
      const { cli, hub, home } = await emptyMachine(when === 'at the look-up' ? { forbidden: [BETTER.repo] } : {});
      const { push } = hub.requests;
      // The repository is withdrawn just as its file is first asked for.
      hub.requests.push = (request) => {
        if (request.server === 'cdn') delete hub.repos[BETTER.repo];
        return push.call(hub.requests, request);
      };
      const { stdout, stderr } = await cli([...ASK, '--yes']);
      expect(stderr).toMatch(new RegExp(`${BETTER.title} cannot be downloaded.*${LAST.title}, `, 's'));
      expect(stdout).toHaveLength(20);
      expect(existsSync(join(home, 'models', BETTER.repo, BETTER.file))).toBe(false);
    },
  );

  test('downloads nothing when no model can be had, or when the user has a host of their own', async () => {
    const { cli, run, downloads } = await emptyMachine({ forbidden: [BETTER.repo, LAST.repo] });
    expect((await cli([...ASK, '--yes'])).stderr).toMatch(
      /No model of the catalogue can be downloaded.*HOMESWARM_MODELS/,
    );
    await run('hosts.add', { name: 'asleep', url: `http://127.0.0.1:${await freePort()}` });
    expect((await cli([...ASK, '--yes'])).stderr).toContain('Host asleep is down');
    expect(downloads()).toEqual([]);
  });
});
