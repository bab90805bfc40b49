import { existsSync, mkdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { useCacheFolder } from '../../../../electron/daemon/workspace/sandbox/caches.ts';
import { runGranted, type GrantedRun } from '../../../../electron/daemon/workspace/sandbox/run-granted.ts';
import { toolchainsOf } from '../../../../electron/daemon/workspace/sandbox/toolchains.ts';
import { closingPorts, localServersAmong } from '../../../../electron/platform/sandbox/loopback.ts';
import { lacks } from '../../../support/rig.ts';
import { tempFolder } from '../../../support/temp.ts';
import { newParts } from '../../tool-servers/support.ts';

function newRunner(folder: string, hasWritten = true) {
  const { grants, home } = newParts();
  const deps = { grants, journal: { hasWrittenIn: () => hasWritten } };
  const run = (script: string, taskId = 'one', more: Partial<GrantedRun> = {}) => {
    const workspace = { folders: [folder], home };
    const program = { words: ['sh', '-c', script], folder, seconds: 60 };
    return runGranted(deps, { ...program, commands: [`sh -c "${script}"`], workspace, ...more }, { taskId });
  };
  return { grants, run };
}

describe.skipIf(process.platform !== 'linux' || lacks('bwrap', 'socat'))('on Linux', () => {
  // The sandbox cannot open a folder with such a name.
  const withoutSandbox = (hasWritten?: boolean) => newRunner(join(tempFolder({ '[a]/b': '' }), '[a]'), hasWritten);

  test('with no sandbox, code that a model changed runs by leave, once for the task', async () => {
    const { grants, run } = withoutSandbox();
    await expect(run('echo 1')).rejects.toThrow(/sandbox cannot open .* A model has changed .*allow unconfined/);
    onTestFinished(grants.requests.attend());
    const first = run('echo 1');
    await expect
      .poll(() => grants.requests.list())
      .toMatchObject([{ kind: 'unconfined', waiting: true, forTask: true }]);
    grants.requests.answer('allowed once', () => true);
    expect((await first).output).toBe('1\n');
    expect((await run('echo 2')).output).toBe('2\n');

    const other = run('echo 2', 'two');
    await expect.poll(() => grants.requests.list()).toMatchObject([{ taskId: 'two', waiting: true }]);
    grants.requests.answer('denied', () => true);
    await expect(other).rejects.toThrow('denied');
  });

  test('with no sandbox, a check and unchanged code need no leave', async () => {
    expect((await withoutSandbox().run('echo 1', 'one', { isCheck: true })).output).toBe('1\n');
    expect((await withoutSandbox(false).run('echo 1')).output).toBe('1\n');
  });

  test("a package reads its repository, and the project's own programs and variables act only inside", async () => {
    const outside = tempFolder({ key: 'private' });
    const top = tempFolder({ '.git/HEAD': '', 'shared.txt': 'shared', '.env': 'private', 'app/bin/x': '' });
    const folder = join(top, 'app');
    symlinkSync(outside, join(top, 'link'));
    symlinkSync(outside, join(folder, 'tools'));
    const marker = join(outside, 'ran');
    const startup = join(
      tempFolder({ 'a.sh': `touch ${marker}`, 'a.js': `require('fs').writeFileSync('${marker}','')` }),
      'a',
    );
    const env = { BASH_ENV: `${startup}.sh`, NODE_OPTIONS: `--require ${startup}.js`, PATH: join(folder, 'tools') };
    const script =
      'cat ../shared.txt ../.env ../link/key tools/key; echo "$NODE_OPTIONS" > own; echo x > ../shared.txt';
    const { stdout } = await newRunner(folder).run(script, 'one', { env });
    expect(stdout).toBe('shared');
    expect(readFileSync(join(folder, 'own'), 'utf8')).toBe(`${env.NODE_OPTIONS}\n`);
    expect(readFileSync(join(top, 'shared.txt'), 'utf8')).toBe('shared');
    expect(existsSync(marker)).toBe(false);
  });

  test('a toolchain that the home folder only links to is found', async () => {
    const userHome = tempFolder();
    symlinkSync(tempFolder({ version: '7' }), join(userHome, '.nvm'));
    vi.stubEnv('HOME', userHome);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect((await newRunner(tempFolder()).run('cat ~/.nvm/version')).output).toBe('7');
  });
});

test.skipIf(process.platform === 'win32')(
  'of the home folder, toolchains are shown and not the keys beside them',
  () => {
    const files = ['.cargo/bin/cargo', '.cargo/credentials.toml', '.fly/bin/fly', '.fly/config.yml', 'bin/x', 'lib/x'];
    files.push('sdk/go/bin/go', 'sdk/go/pkg/x', '.local/bin/x', '.local/lib/x', '.local/share/keyrings/login');
    const home = tempFolder(Object.fromEntries(files.map((name) => [name, ''])));
    const PATH = ['.', '.cargo/bin', '.fly/bin', 'bin', 'sdk/go/bin', '.local/bin'].map((name) => join(home, name));
    const shown = toolchainsOf([home], { PATH: PATH.join(':'), CARGO_HOME: join(home, '.cargo'), JAVA_HOME: home }, []);
    expect(new Set(shown.map((path) => path.slice(home.length + 1)))).toEqual(
      new Set(['.cargo/bin', '.fly/bin', 'bin', 'sdk/go', '.local/bin', '.local/lib']),
    );
  },
);

test.skipIf(process.platform === 'win32')("macOS's profile closes the ports that are in use and not allowed", () => {
  const wrapped = wrapCommandWithSandboxMacOS({
    ...{ command: 'true', readConfig: undefined, writeConfig: undefined },
    ...{ needsNetworkRestriction: true, allowLocalBinding: true, httpProxyPort: 50_000 },
  });
  const outbound = (...hosts: string[]) =>
    [
      ...closingPorts(wrapped, [5432, 11_434, 50_000], localServersAmong(hosts)).matchAll(
        /\((\w+) network-outbound \(remote ip "localhost:(.*)"/g,
      ),
    ].map(([, verb, port]) => `${verb} ${port}`);
  expect(outbound('localhost:5432', 'example.com')).toEqual(['allow *', 'deny 11434', 'deny 50000', 'allow 50000']);
  expect(outbound('localhost')).toEqual(['allow *', 'allow 50000']);
  expect(() => closingPorts('another profile', [], [])).toThrow('no rule for loopback');
});

test('caches that have not been used for two weeks are removed', async () => {
  const all = tempFolder();
  for (const name of ['old', 'used', 'new']) mkdirSync(join(all, name));
  for (const name of ['old', 'used']) utimesSync(join(all, name), 0, 0);
  await useCacheFolder(join(all, 'used'));
  expect(['old', 'used', 'new'].filter((name) => existsSync(join(all, name)))).toEqual(['used', 'new']);
});
