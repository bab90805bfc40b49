import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { Backend } from '../../../electron/daemon/hosts/host.ts';
import { formPool } from '../../../electron/daemon/hosts/pool.ts';
import { simulatedFleet, type Machine } from '../../support/simulated-fleet.ts';

// The clock is simulated, so the times below are exact and depend on no machine.
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

async function timed<Result>(work: Promise<Result>) {
  const start = Date.now();
  let ms: number | undefined;
  void Promise.allSettled([work]).then(() => (ms = Date.now() - start));
  for (let turns = 0; ms === undefined && turns < 100_000; turns++) await vi.advanceTimersToNextTimerAsync();
  return { ms: ms!, result: await work };
}

type Fleet = Awaited<ReturnType<typeof simulatedFleet>>;
const batch = ({ call }: Fleet, count: number, client = 'a') =>
  Promise.all(Array.from({ length: count }, (_, at) => call(`${client} ${at}`, {}, { client })));
const hostOf = async (call: ReturnType<Fleet['call']>) => (await timed(call)).result.host;

test('a batch over hosts of speeds 1, 2 and 5 runs at their summed rate', async () => {
  const fleet = await simulatedFleet({ one: { ms: 10_000 }, two: { ms: 5000 }, five: { ms: 2000 } });
  const { ms } = await timed(batch(fleet, 100));
  expect((100 * 1250) / ms).toBeGreaterThan(0.97);
  expect(fleet.sent).toHaveLength(100);
});

test('a call goes to the fastest host, and waits for it when that is sooner than a slow one that is free', async () => {
  const fleet = await simulatedFleet({ slow: { ms: 10_000 }, fast: { ms: 1000 } });
  await timed(batch(fleet, 20));
  await vi.advanceTimersByTimeAsync(60_000);
  const few = await timed(batch(fleet, 4));
  expect([few.ms, ...new Set(few.result.map(({ host }) => host))]).toEqual([4000, 'fast']);
  const many = await timed(batch(fleet, 22));
  expect([many.ms, many.result.filter(({ host }) => host === 'slow').length]).toEqual([20_000, 2]);
});

test('a host that was never measured and proves very slow does not hold up the end of a batch', async () => {
  const fleet = await simulatedFleet({ crawling: { ms: 600_000 }, fast: { ms: 1000 } });
  const { ms, result } = await timed(batch(fleet, 4));
  expect(ms).toBeLessThan(5000);
  expect(result.map(({ text }) => text)).toEqual(['re: a 0', 're: a 1', 're: a 2', 're: a 3']);
});

test('a model that is not loaded gets work only when the backlog pays for loading it', async () => {
  const fleet = await simulatedFleet({
    cold: { ms: 1000, model: { loaded: false } },
    warm: { ms: 1000, model: { loaded: true } },
  });
  await timed(fleet.call('first'));
  expect((await timed(batch(fleet, 3))).result.map(({ host }) => host)).toEqual(['warm', 'warm', 'warm']);
  expect((await timed(batch(fleet, 60))).result.map(({ host }) => host)).toContain('cold');
});

test('a call goes only where it fits, and with a model named only to hosts of that model', async () => {
  const fleet = await simulatedFleet({
    small: { ms: 10, model: { context: 2048 } },
    large: { ms: 1000 },
    other: { ms: 10, model: { name: 'other-8b', context: 2048 } },
  });
  const hostsOf = async (prompt: string, request = {}) => {
    await timed(Promise.all([1, 2, 3, 4].map(() => fleet.call(prompt, request))));
    return [...new Set(fleet.sent.splice(0).map(({ host }) => host))].sort();
  };
  expect(await hostsOf('short', { backend: 'chat-8b' })).toEqual(['large', 'small']);
  expect(await hostsOf(Array.from({ length: 1000 }, (_, at) => at).join(' '))).toEqual(['large']);
});

test('a conversation stays where its prompt is cached, until that host hangs', async () => {
  const home: Machine = { ms: 3000 };
  const fleet = await simulatedFleet({ home, fast: { ms: 500 } });
  await timed(batch(fleet, 12));
  const messages = (['user', 'assistant', 'user'] as const).map((role) => ({ role, content: 'text' }));
  const next = () => hostOf(fleet.call('', { messages, preferred: 'home/chat-8b' }));
  expect(await next()).toBe('home');
  home.fault = 'hangs';
  expect(await next()).toBe('fast');
});

test('a call that moved from a failing host to a hung one goes back when the first has recovered', async () => {
  const flaky: Machine = { ms: 1, fault: 'fails' };
  const fleet = await simulatedFleet({ flaky, hung: { ms: 1, fault: 'hangs' } });
  setTimeout(() => (flaky.fault = undefined), 1000);
  expect(await hostOf(fleet.call('job'))).toBe('flaky');
  expect(fleet.sent.map(({ host }) => host)).toEqual(['flaky', 'hung', 'flaky']);
});

test('a host that hung once gets its work back', async () => {
  const fast: Machine = { ms: 500 };
  const fleet = await simulatedFleet({ fast, slow: { ms: 2000 } });
  await timed(batch(fleet, 10));
  fast.fault = 'hangs';
  expect(await hostOf(fleet.call('hangs'))).toBe('slow');
  fast.fault = undefined;
  await vi.advanceTimersByTimeAsync(61_000);
  expect(await hostOf(fleet.call('again'))).toBe('fast');
});

test.each(['fails', 'says nothing'] as const)(
  'a host that %s at once is tried ever more seldom, and fails no call',
  async (fault) => {
    const bad: Machine = { ms: 1, fault };
    const fleet = await simulatedFleet({ bad, good: { ms: 1000 } });
    await timed(batch(fleet, 100));
    // After 0, 2, 6, 14, 30 and 62 seconds.
    expect(fleet.sent.filter(({ host }) => host === 'bad')).toHaveLength(6);
    Object.assign(bad, { ms: 1000, fault: undefined });
    await vi.advanceTimersByTimeAsync(60_000);
    expect((await timed(batch(fleet, 10))).ms).toBe(5000);
  },
);

test('clients take turns, a waiting caller goes first, and a guest last', async () => {
  const fleet = await simulatedFleet({ only: { ms: 1000 } });
  const calls = [
    batch(fleet, 5, 'a'),
    fleet.call('guest', {}, { client: 'g', guest: true }),
    batch(fleet, 2, 'b'),
    fleet.call('urgent', {}, { client: 'c', isUrgent: () => true }),
  ];
  await timed(Promise.all(calls));
  expect(fleet.sent.map(({ prompt }) => prompt).join()).toBe('a 0,urgent,b 0,a 1,b 1,a 2,a 3,a 4,guest');
});

test('with one sound host in any fleet, every call gets its own answer and no host is overfilled', async () => {
  const machine = (fault: fc.Arbitrary<Machine['fault']>) =>
    fc.record({
      ms: fc.integer({ min: 1, max: 3000 }),
      model: fc.record({ slots: fc.integer({ min: 1, max: 4 }) }),
      fault,
    });
  const faults = fc.constantFrom<Machine['fault']>(undefined, 'hangs', 'fails', 'says nothing');
  // A call that has gone wrong three times is taken to be at fault itself.
  const others = fc
    .array(machine(faults), { maxLength: 4 })
    .filter((some) => some.filter(({ fault }) => fault && fault !== 'hangs').length < 3);
  const property = fc.asyncProperty(
    others,
    machine(fc.constant(undefined)),
    fc.integer({ min: 1, max: 20 }),
    async (first, sound, count) => {
      const machines = Object.fromEntries([...first, sound].map((each, at) => [`host${at}`, each]));
      const fleet = await simulatedFleet(machines);
      const { result, ms } = await timed(batch(fleet, count));
      expect(result.map(({ text }) => text)).toEqual(Array.from({ length: count }, (_, at) => `re: a ${at}`));
      // A call that was left with a hung host would take the 30 minutes that silence is allowed.
      expect(ms).toBeLessThan(10 * 60_000);
      for (const [name, most] of Object.entries(fleet.mostRunning))
        expect(most).toBeLessThanOrEqual(machines[name]!.model.slots);
      await vi.advanceTimersByTimeAsync(0);
      expect([fleet.slots.busy, fleet.slots.waitingFor()]).toEqual([false, 0]);
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 60 });
});

test.for(['fails', 'says nothing'] as const)(
  "a host that %s on an outsider's request rests for that outsider alone",
  async (fault) => {
    const best: Machine = { ms: 100, fault };
    const fleet = await simulatedFleet({ best, other: { ms: 100 } }, { defaultBackend: 'best/chat-8b' });
    const relay = async (client: string) => {
      const outsider = { client, signal: new AbortController().signal };
      const { result } = await timed(fleet.relay.chat({ messages: [{ role: 'user', content: 'hi' }] }, outsider));
      return result.backend.host.name;
    };
    await relay('/v1');
    best.fault = undefined;
    expect(await relay('/v1')).toBe('other');
    expect(await hostOf(fleet.call('ours'))).toBe('best');
    expect(await relay('laptop')).toBe('best');
  },
);

test('a model that the user adds to the pool is the one that its host gives, unless that host has the default', () => {
  const ranked = ['desk/8b', 'mini/8b', 'desk/4b', 'mini/4b'].map((name) => {
    const [host, model] = name.split('/');
    return { name, host: { name: host }, model: { name: model, parameters: parseInt(model!) * 1e9 } } as Backend;
  });
  const members = [...formPool(ranked, { '4b': 'in' })].filter(([, { member }]) => member);
  expect(members.map(([{ name }]) => name)).toEqual(['desk/8b', 'mini/4b']);
});

test.for([
  ['slow', 10_000, ['first', 'second', 'background']],
  ['fast', 100, ['first', 'background', 'second']],
])('a %s host with a free slot, while a caller waits for a task of two calls', async ([, ms, order]) => {
  const fleet = await simulatedFleet({ box: { ms, model: { slots: 2 } } });
  await timed(fleet.call('to learn its speed'));
  const urgent = (prompt: string) => fleet.call(prompt, {}, { isUrgent: () => true });
  await timed(Promise.all([urgent('first').then(() => urgent('second')), fleet.call('background')]));
  expect(fleet.sent.slice(1).map(({ prompt }) => prompt)).toEqual(order);
});
