import { describe, expect, onTestFinished, test } from 'vitest';
import type { TaskSummary } from '../../../electron/contract/task.ts';
import { planned } from '../../support/edit-model.mjs';
import { realLlamaProcess, tinyModel } from '../../support/real-servers.ts';
import { lacks } from '../../support/rig.ts';
import { gate, never, type Received } from '../../support/scripted-backend.ts';
import { newSwarm, swarmWithBackend } from '../../support/swarm.ts';
import { SHORT_ANSWER } from '../engine/runtime/support.ts';

type Swarm = ReturnType<typeof newSwarm>;

const JOBS = Array.from({ length: 200 }, (_, index) => `job ${index}`);

/** Every ending of a task that the daemon announces. */
async function followEndings({ run }: Swarm, onEnding: (count: number) => void = () => {}) {
  const endings: TaskSummary[] = [];
  const [connected, controller] = [gate(), new AbortController()];
  onTestFinished(() => controller.abort());
  const following = run(
    'events.follow',
    {},
    {
      signal: controller.signal,
      onUpdate(event) {
        connected.open();
        if (event.type === 'task' && event.task.finishedAt) onEnding(endings.push(event.task));
      },
    },
  );
  following.catch(() => {});
  await connected.opened;
  return endings;
}

describe('with one of three hosts killed and another hung in mid-run, 200 of 200 tasks finish, each once', () => {
  test('when the hung one still answers its probes', async () => {
    const swarm = newSwarm();
    const queued = gate();
    const answered: string[] = [];
    const hostThatSticksAfter = (name: string, calls: number) => {
      const script = async ({ prompt, index }: Received) => {
        await queued.opened;
        if (index >= calls) return { text: 'half an ans', hold: never };
        answered.push(prompt);
        return `re: ${prompt}`;
      };
      return swarm.addBackend({ script }, name);
    };
    const killed = await hostThatSticksAfter('killed', 8);
    const hung = await hostThatSticksAfter('hung', 8);
    await hostThatSticksAfter('sound', Infinity);
    const endings = await followEndings(swarm);
    const tasks = await Promise.all(JOBS.map((prompt) => swarm.run('spawn_task', { prompt })));
    queued.open();
    await expect.poll(() => Math.min(killed.requests.length, hung.requests.length)).toBeGreaterThan(8);
    await killed.stop();

    await expect.poll(() => endings.length, { timeout: 60_000 }).toBe(200);
    const results = await Promise.all(tasks.map(({ id }) => swarm.run('tasks.wait', { id })));
    expect(results.map(({ result }) => result)).toEqual(JOBS.map((prompt) => `re: ${prompt}`));
    expect(endings.map(({ id }) => id).sort()).toEqual(tasks.map(({ id }) => id).sort());
    expect(new Set(answered).size).toBe(200);
    await expect.poll(() => hung.running).toBe(0);
  });

  test.skipIf(lacks('llamaServer'))('on real llama-servers, with SIGKILL and SIGSTOP', async () => {
    const swarm = newSwarm();
    const args = ['-m', tinyModel(), '-c', '2048', '-np', '2'];
    const servers = await Promise.all([0, 1, 2].map(() => realLlamaProcess(args)));
    for (const [at, { url }] of servers.entries()) await swarm.run('hosts.add', { name: `host${at}`, url });
    const endings = await followEndings(swarm, (count) => {
      if (count !== 30) return;
      process.kill(servers[0]!.pid, 'SIGKILL');
      process.kill(servers[1]!.pid, 'SIGSTOP');
    });
    // Held until all are queued, so that the faults strike a full queue.
    for (const { pid } of servers) process.kill(pid, 'SIGSTOP');
    const tasks = await Promise.all(JOBS.map((prompt) => swarm.run('spawn_task', { prompt, schema: SHORT_ANSWER })));
    for (const { pid } of servers) process.kill(pid, 'SIGCONT');

    await expect.poll(() => endings.length, { timeout: 60_000 }).toBe(200);
    expect(endings.filter(({ status }) => status !== 'completed')).toEqual([]);
    expect(endings.map(({ id }) => id).sort()).toEqual(tasks.map(({ id }) => id).sort());
    expect(new Set(endings.map(({ backend }) => backend)).size).toBe(3);
  });
});

test.each([
  [
    'ask_files',
    { question: 'Kind?', per_file: true, schema: { type: 'object', properties: { kind: { type: 'string' } } } },
  ],
  ['edit_files', { instruction: 'Make it new', apply: false }],
])('%s fills the slots of every host, and names the models that did the work', async (tool, input) => {
  const swarm = newSwarm(Object.fromEntries(JOBS.slice(0, 12).map((job, at) => [`${at}.txt`, `${job} is old\n`])));
  const full = gate();
  const script = async ({ body, prompt }: Received) => {
    const plan = planned(body, { kind: 'change' });
    if (plan) return plan;
    await full.opened;
    return body.response_format ? '{"kind":"job"}' : `\`\`\`\n${/job \d+/.exec(prompt)![0]} is new\n\`\`\``;
  };
  const a = await swarm.addBackend({ script, slots: 2, models: ['qwen-8b'] }, 'a');
  const b = await swarm.addBackend({ script, slots: 5, models: ['llama-7b'] }, 'b');
  const { call } = await swarm.connect();
  const result = call(tool, { ...input, files: ['*.txt'] });
  await expect.poll(() => [a.running, b.running]).toEqual([2, 5]);
  full.open();
  const notes = expect.stringMatching(/By (?=.*a\/qwen-8b \(\d+ calls\))(?=.*b\/llama-7b \(\d+ calls\))/);
  expect(await result).toMatchObject({ isError: false, notes });
  // Remembered parts are still credited to whoever read them.
  if (tool === 'ask_files') expect(await call(tool, { ...input, files: ['*.txt'] })).toMatchObject({ notes });
});

test('a much smaller model works only when the user adds it, or with a warning when nothing else can', async () => {
  const swarm = newSwarm();
  const held = gate();
  const big = await swarm.addBackend(
    { models: ['qwen-8b'], slots: 1, script: () => ({ text: 'big', hold: held.opened }) },
    'big',
  );
  const small = await swarm.addBackend({ models: ['smol-1b'], script: () => 'small' }, 'small');
  const { call, text } = await swarm.connect();
  const pool = async (...args: string[]) => (await swarm.cli(['pool', ...args])).stdout;

  await text('spawn_task', { prompt: 'takes the one slot' });
  const waiting = call('delegate_task', { prompt: 'waits' });
  await expect.poll(async () => (await swarm.run('backends.list', {}))[0]!.load).toEqual({ running: 1, waiting: 1 });
  expect(await pool()).toMatch(
    /big\/qwen-8b +in +- +1\/1 +It is the default[^]*small\/smol-1b +out .*much smaller than big\/qwen-8b/,
  );
  expect(small.requests).toEqual([]);
  expect(await pool('add', 'SMOL-1b')).toMatch(/small\/smol-1b +in .*You added it/);
  expect(await waiting).toMatchObject({ text: 'small', notes: 'By small/smol-1b.' });

  await swarm.run('pool.set', { name: 'smol-1b', to: 'auto' });
  held.open();
  await big.stop();
  expect((await call('delegate_task', { prompt: 'hi' })).notes).toMatch(
    /small\/smol-1b stood in for the much larger big\/qwen-8b/,
  );

  await swarm.killDaemon();
  expect((await call('delegate_task', { prompt: 'hi' })).notes).toBe('By small/smol-1b.');

  expect(await pool('remove', 'small')).toMatch(/small\/smol-1b +out .*You took it out/);
  expect(await call('delegate_task', { prompt: 'hi' })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/only when a call names it/),
  });
  expect(await text('delegate_task', { prompt: 'hi', backend: 'smol-1b' })).toBe('small');
  expect(await swarm.cli(['pool', 'add', 'nope'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/No backend, model or host is named nope/),
  });
});

test.each(['model', 'org/model'])(
  'after a restart, a task that names only %s waits for a host that has not answered',
  async (model) => {
    const swarm = newSwarm();
    const backend = await swarm.addBackend({ models: [model], script: () => ({ hold: never }) });
    const { id } = await swarm.run('spawn_task', { prompt: 'hi', backend: model });
    await backend.stop();
    await swarm.killDaemon();
    await expect
      .poll(async () => (await swarm.run('task_status', { task_id: id })).progress)
      .toContain('Waiting for a host');
    await expect(swarm.run('spawn_task', { prompt: 'hi', backend: 'typo' })).rejects.toThrow('unknown backend');
    backend.script = () => 'late';
    await backend.restart();
    expect(await swarm.run('tasks.wait', { id })).toMatchObject({ result: 'late' });
  },
);

test('a task with an image waits for a model that can see, and is never answered by one that cannot', async () => {
  const swarm = newSwarm({ 'cat.png': Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex') });
  const eyes = await swarm.addBackend({ vision: true, script: () => never }, 'eyes');
  const blind = await swarm.addBackend({ script: () => 'a guess' }, 'blind');
  const { id } = await swarm.run('spawn_task', { prompt: 'What is this?', files: ['cat.png'] });
  await expect.poll(() => eyes.running).toBe(1);
  await eyes.stop();
  await expect
    .poll(() => swarm.run('task_status', { task_id: id }))
    .toMatchObject({ progress: expect.stringContaining('Waiting for a host. blind/model cannot see images') });
  eyes.script = () => 'a cat';
  await eyes.restart();
  expect(await swarm.run('tasks.wait', { id })).toMatchObject({ result: 'a cat' });
  expect(blind.requests).toEqual([]);
});

test('a task whose host was removed does not wait for another that has not answered', async () => {
  const { run, addBackend } = newSwarm();
  const other = await addBackend({}, 'other');
  await other.stop();
  await run('hosts.add', { name: 'other', url: other.url });
  await addBackend({ script: () => never });
  const { id } = await run('spawn_task', { prompt: 'hi', backend: 'box/model' });
  await run('hosts.remove', { name: 'box' });
  expect((await run('tasks.wait', { id })).error?.message).toContain('unknown backend');
});

test('registering a host again as it is leaves its running calls alone', async () => {
  const held = gate();
  const { run, backend } = await swarmWithBackend({ script: () => ({ text: 'done', hold: held.opened }) });
  const { id } = await run('spawn_task', { prompt: 'hi' });
  await expect.poll(() => backend.running).toBe(1);
  expect(await run('register_backend_host', { name: 'box', base_url: `${backend.url}/v1` })).toMatchObject({
    up: true,
  });
  held.open();
  expect(await run('tasks.wait', { id })).toMatchObject({ result: 'done' });
  expect(backend.requests).toHaveLength(1);
});

test('a queued prompt that fits only on a host that is down waits for it', async () => {
  const swarm = newSwarm();
  const roomy = await swarm.addBackend({ context: 32_768, script: () => never }, 'roomy');
  await swarm.addBackend({ context: 1024 }, 'tight');
  const { id } = await swarm.run('spawn_task', { prompt: 'word '.repeat(4000) });
  await expect.poll(() => roomy.running).toBe(1);
  await roomy.stop();
  await expect
    .poll(() => swarm.run('task_status', { task_id: id }))
    .toMatchObject({ progress: expect.stringContaining('Waiting for a host. tight/model has too little context') });
  roomy.script = () => 'read it all';
  await roomy.restart();
  expect(await swarm.run('tasks.wait', { id })).toMatchObject({ result: 'read it all' });
});

test('a cancelled task records the tokens that it had cost', async () => {
  const { run } = await swarmWithBackend({ script: () => ({ text: 'one two three four five', hold: never }) });
  const { id } = await run('spawn_task', { prompt: 'Count for me.' });
  await expect.poll(async () => (await run('task_status', { task_id: id })).partial).toMatch(/five/);
  await run('cancel_task', { task_id: id });
  // The scripted host sends three characters as a token.
  expect(await run('task_status', { task_id: id })).toMatchObject({
    status: 'cancelled',
    promptTokens: 12,
    completionTokens: 8,
  });
});
