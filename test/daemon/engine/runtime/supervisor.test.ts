import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readAddress } from '../../../../electron/platform/home.ts';
import { identityOf } from '../../../../electron/platform/processes/orphans.ts';
import { describe as describeShape } from '../../../support/model-shapes.mjs';
import { lacks, rig } from '../../../support/rig.ts';
import { CLI } from '../../../support/swarm.ts';
import { tempFolder } from '../../../support/temp.ts';
import { isRunning } from '../../../support/processes.mjs';
import { machine, sparseModel, tinyBytes, wrappedServer } from './support.ts';

async function watchdogOf(home: string) {
  const { stdout } = await execa('pgrep', ['-P', String(readAddress(home)!.pid), '-f', 'homeswarm-watchdog']);
  return Number(stdout);
}

/** Starts a request that the tiny model would not finish for minutes, and waits until it is writing. */
async function endlessCall({ run }: ReturnType<typeof machine>, name: string) {
  const { id } = await run('spawn_task', {
    prompt: 'Go on',
    backend: `local/${name}`,
    max_tokens: 30_000,
    temperature: 1,
  });
  await expect.poll(async () => (await run('task_status', { task_id: id })).partial).toBeTruthy();
  return id;
}

describe.skipIf(lacks('llamaServer'))('the supervisor', () => {
  test('loads on demand with the plan that was shown, on loopback, behind a key', async () => {
    const { run, ask, launches, cli } = machine(['alpha'], wrappedServer(), { LLAMA_ARG_API_PREFIX: '/elsewhere' });
    const [{ fit, state }] = (await run('models.list', {})).models;
    expect([state, launches()]).toEqual(['unloaded', []]);
    expect(await ask('alpha')).toMatchObject({ status: 'completed', result: expect.stringContaining('"ok"') });

    const [server] = (await run('models.servers', {})).servers;
    expect(server!.plan).toEqual(fit.plan);
    expect(launches()).toEqual([
      expect.stringMatching(`-c ${fit.plan.context * fit.plan.slots} -np ${fit.plan.slots} .*--host 127.0.0.1`),
    ]);
    expect(launches()[0]).not.toContain('key');
    expect((await fetch(`${server!.url}/props`)).status).toBe(401);
    await cli(['stop']);
    expect(isRunning(server!.pid)).toBe(false);
  });

  test('`models start` uses the plan that `models fit` shows for the same options', async () => {
    const { run } = machine(['alpha'], wrappedServer({ gpuMib: [4096, 8192] }));
    for (const options of [{}, { context: 3000 }, { slots: 3, cacheType: 'q8_0' as const }]) {
      const { fit } = await run('models.fit', { model: 'alpha', ...options });
      expect((await run('models.start', { model: 'alpha', ...options })).plan).toEqual(fit.plan);
      const [{ context, slots }] = (await run('hosts.list', {})).find(({ name }) => name === 'local')!.models!;
      expect(fit.plan).toMatchObject({ context, slots });
    }
  });

  test('a cache estimate that a real load shows to be wrong is corrected, once and for later daemons too', async () => {
    const { run, cli, models } = machine(['alpha'], wrappedServer({ build: 9222 }));
    // llama.cpp ignores this key in this architecture, so the cache is twice what the header says.
    const metadata = { ...describeShape('tiny').metadata, 'llama.attention.shared_kv_layers': 1 };
    sparseModel(join(models, 'odd.gguf'), 'tiny', { metadata });
    const cacheOf = async (model: string) => (await run('models.fit', { model, context: 4096 })).fit.ram.cacheBytes;
    const truth = await cacheOf('alpha');
    expect(await cacheOf('odd')).toBe(truth / 2);
    await run('models.start', { model: 'alpha' });
    for (const context of [2048, 8192]) await run('models.start', { model: 'odd', context });
    await cli(['stop']);
    expect([await cacheOf('alpha'), await cacheOf('odd')]).toEqual([truth, truth]);
  });

  test('40 calls for two models with room for one are all answered with at most 3 swaps', async () => {
    const { ask, launches, loaded, roomFor } = machine(['alpha', 'beta']);
    await roomFor(1);
    const tasks = await Promise.all(Array.from({ length: 40 }, (_, index) => ask(index % 2 ? 'beta' : 'alpha')));
    expect(tasks.filter(({ status }) => status !== 'completed')).toEqual([]);
    expect(launches().length - 1).toBeLessThanOrEqual(3);
    expect(await loaded()).toHaveLength(1);
  });

  test('holds as many as fit, and evicts the least recently used', async () => {
    const { ask, launches, loaded, roomFor } = machine(['alpha', 'beta', 'gamma']);
    await roomFor(2);
    for (const name of ['alpha', 'beta', 'alpha', 'gamma']) await ask(name);
    expect(await loaded()).toEqual(['alpha', 'gamma']);
    expect(launches()).toHaveLength(3);
  });

  test('a request in flight is cut neither by idleness nor by a stop', async () => {
    const swarm = machine(['alpha'], wrappedServer(), { HOMESWARM_IDLE_SECONDS: '0.2' });
    const { run, ask, loaded, launches } = swarm;
    const id = await endlessCall(swarm, 'alpha');
    const [{ pid, uptimeSeconds }] = (await run('models.servers', {})).servers;
    await expect
      .poll(async () => (await run('models.servers', {})).servers[0]!.uptimeSeconds)
      .toBeGreaterThan(uptimeSeconds + 0.6);
    const stopping = run('models.stop', {});
    await expect.poll(loaded).toEqual([]);
    const written = async () => (await run('task_status', { task_id: id })).partial!.length;
    await expect.poll(written).toBeGreaterThan((await written()) + 200);
    expect([isRunning(pid), launches().length]).toEqual([true, 1]);
    await run('cancel_task', { task_id: id });
    await stopping;
    expect(isRunning(pid)).toBe(false);

    expect(await ask('alpha')).toMatchObject({ status: 'completed' });
    await expect.poll(loaded).toEqual([]);
  });

  test('no server is left within 5 s of a kill -9 of the daemon, even one that ignores SIGTERM', async () => {
    const { run, home, killDaemon } = machine();
    const { pid } = await run('models.start', { model: 'alpha' });
    const watchdog = await watchdogOf(home);
    process.kill(pid, 'SIGSTOP');
    await killDaemon();
    await expect.poll(() => [pid, watchdog].filter(isRunning), { timeout: 5000 }).toEqual([]);
  });

  test.skipIf(lacks('electron'))('the watchdog also works when the daemon runs on Electron', async () => {
    const { run, env, home, killDaemon } = machine();
    const options = { env: { ...env, ELECTRON_RUN_AS_NODE: '1' }, extendEnv: false, reject: false };
    const daemon = execa(rig.electron, [CLI, 'serve', '--port', '0'], options);
    await expect.poll(() => readAddress(home)?.pid).toBe(daemon.pid);
    const { pid } = await run('models.start', { model: 'alpha' });
    await killDaemon();
    await expect.poll(() => isRunning(pid), { timeout: 5000 }).toBe(false);
  });

  test('the next daemon ends a server whose watchdog was killed too, and never a reused pid', async () => {
    const { run, home, killDaemon } = machine();
    const { pid } = await run('models.start', { model: 'alpha' });
    const watchdog = await watchdogOf(home);
    process.kill(watchdog, 'SIGSTOP');
    await killDaemon();
    process.kill(watchdog, 'SIGKILL');
    expect(isRunning(pid)).toBe(true);

    const bystander = execa('sleep', ['600'], { reject: false });
    onTestFinished(() => void bystander.kill());
    const file = join(home, 'llama-servers.json');
    writeFileSync(
      file,
      JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), [bystander.pid!]: await identityOf(pid) }),
    );
    await run('models.start', { model: 'alpha' });
    await expect.poll(() => isRunning(pid)).toBe(false);
    expect(isRunning(bystander.pid!)).toBe(true);
  });

  test('restarts a crashed server twice, then reports the end of its log until it is started again', async () => {
    const { run, ask, launches } = machine();
    await run('models.start', { model: 'alpha', context: 1024, slots: 1 });
    for (let crashes = 0, last = 0; crashes < 3; crashes++) {
      const pid = async () => (await run('models.servers', {})).servers[0]?.pid ?? last;
      await expect.poll(pid).not.toBe(last);
      process.kill((last = await pid()), 'SIGKILL');
    }
    await expect.poll(async () => (await run('models.list', {})).models[0]!.state).toBe('failed');
    expect((await ask('alpha')).error!.message).toMatch(
      /SIGKILL.*crashed 3 times.*The end of .*llama-server-alpha.log:\n./s,
    );
    expect(launches()).toEqual(Array(3).fill(expect.stringContaining('-c 1024 ')));
    await run('models.start', { model: 'alpha' });
    expect(await ask('alpha')).toMatchObject({ status: 'completed' });
  });

  test('a call whose server crashes is sent again', async () => {
    const swarm = machine();
    const id = await endlessCall(swarm, 'alpha');
    process.kill((await swarm.run('models.servers', {})).servers[0]!.pid, 'SIGKILL');
    await expect.poll(() => swarm.launches().length).toBe(2);
    await expect.poll(() => swarm.loaded()).toEqual(['alpha']);
    await expect
      .poll(() => swarm.run('task_status', { task_id: id }))
      .toMatchObject({ status: 'running', partial: expect.any(String) });
  });

  test('after running out of memory it retries with a smaller plan, and says so', async () => {
    const before = 'case "$*" in *"-ngl 3"*) echo "cudaMalloc failed: out of memory" >&2; exit 1;; esac';
    const { run, launches } = machine(['alpha'], wrappedServer({ before, gpuMib: [8192] }));
    const messages: string[] = [];
    const server = await run('models.start', { model: 'alpha' }, { onUpdate: ({ message }) => messages.push(message) });
    expect(launches()[0]).toMatch(/-ngl 3 .*--device CUDA0/);
    expect(server.plan.gpuLayers).toBeLessThan(3);
    expect(server.notes[0]).toMatch(/Memory ran out .* smaller plan/);
    expect(messages).toContain(server.notes[0]);
  });

  test('a model that fails to load is tried once for a whole queue, and its experts were to stay in RAM', async () => {
    const before = 'echo "unknown model architecture: qwen35moe" >&2; exit 1';
    const { run, ask, models, launches } = machine([], wrappedServer({ before, gpuMib: [20_000] }));
    sparseModel(join(models, 'moe.gguf'), 'qwen3.5-35b-a3b');
    const [{ fit }] = (await run('models.list', {})).models;
    const tasks = await Promise.all(Array.from({ length: 8 }, () => ask('moe')));
    for (const { error } of tasks)
      expect(error!.message).toMatch(/exited with code 1.*runtime install --update.*qwen35moe/s);
    expect(launches()).toEqual([expect.stringContaining(`-ngl 41 --n-cpu-moe ${fit.plan.expertLayersInRam} `)]);
  });

  test('a model that is too big is refused with numbers, and a call that names none gets one that fits', async () => {
    const { run, cli, models, launches } = machine([]);
    sparseModel(join(models, 'big.gguf'), 'llama-3.1-8b');
    await run('settings.set', { changes: { ramLimitMib: 2048 } });
    const refusal =
      /big does not fit in memory. Too big: .* needs [\d.]+ GB, and there is 2.0 GB of RAM.*smaller model/;
    expect(await cli(['ask', 'hi', '--backend', 'local/big'])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(refusal),
    });
    expect(launches()).toEqual([]);
    writeFileSync(join(models, 'small.gguf'), tinyBytes());
    await run('models.list', { refresh: true });
    await expect.poll(async () => (await run('daemon.status', {})).defaultBackend).toBe('local/small');
    expect((await cli(['ask', 'hi', '--backend', 'local/big'])).stderr).toMatch(refusal);
  });

  test('a model that failed to load gives way to one that works, until it is started again', async () => {
    const before = 'case "$*" in *alpha*) [ -e mended ] || { echo "bad tensor" >&2; exit 1; };; esac';
    const { run, ask, models } = machine(['alpha', 'beta'], wrappedServer({ before }));
    const defaultBackend = async () => (await run('daemon.status', {})).defaultBackend;
    await expect.poll(defaultBackend).toBe('local/alpha');
    expect((await ask('alpha')).error!.message).toContain('alpha did not load');
    await expect.poll(defaultBackend).toBe('local/beta');
    await expect(ask('alpha')).rejects.toThrow(/^alpha did not load[^\n]*models start alpha/);
    writeFileSync(join(models, 'mended'), '');
    await run('models.start', { model: 'alpha' });
    expect(await defaultBackend()).toBe('local/alpha');
  });

  test('nothing loads a model while Homeswarm is paused or the model is off', async () => {
    const { run, loaded, launches } = machine();
    await run('hosts.list', {});
    await run('backends.switch', { name: 'local/alpha', to: 'on' });
    expect(await loaded()).toEqual(['alpha']);
    await run('backends.pause', { paused: true });
    await expect(run('models.start', { model: 'alpha' })).rejects.toThrow('paused');
    await run('backends.switch', { name: 'local/alpha', to: 'off' });
    await run('backends.pause', { paused: false });
    await expect(run('models.start', { model: 'alpha' })).rejects.toThrow('switched local/alpha off');
    expect([await loaded(), launches().length]).toEqual([[], 1]);
  });

  test('a stop interrupts a load', async () => {
    const { run, launches } = machine(['alpha'], wrappedServer({ before: 'sleep 600' }));
    const starting = run('models.start', { model: 'alpha' }).catch((error: Error) => error.message);
    await expect.poll(() => launches().length).toBe(1);
    await run('models.stop', {});
    expect(await starting).toBe('alpha was stopped before it had loaded.');
  });

  test('a model loads from a folder that is not ASCII, with such a temporary folder too', async () => {
    const parent = tempFolder({ 'm/alpha.gguf': tinyBytes() });
    const folder = join(parent, '測試 é $(x)');
    renameSync(join(parent, 'm'), folder);
    const { ask, launches } = machine([], wrappedServer(), { HOMESWARM_MODELS: folder, TMPDIR: folder, TEMP: folder });
    expect(await ask('alpha')).toMatchObject({ status: 'completed' });
    expect(launches()[0]).toMatch(/^[ -~]+$/);
  });
});
