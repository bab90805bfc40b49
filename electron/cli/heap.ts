// A changed flag voids V8's code cache, so a bridge waits until its start is over.
const AFTER_START_MS = 1500;
const COLLECT_EVERY_MS = 120_000;

function setFlags(...flags: string[]): void {
  for (const flag of flags) process.getBuiltinModule('node:v8').setFlagsFromString(flag);
}

/** Left alone, V8 lets garbage pile up to several times the live heap, which a process that stays running never needs. */
export function keepHeapSmall(): void {
  const limitGrowth = (): void => setFlags('--semi-space-growth-factor=1', '--heap-growing-percent=30');
  limitGrowth();
  // V8 puts the factor back to 2 whenever it makes a worker's heap.
  process.on('worker', (worker) => worker.once('online', limitGrowth));
}

/** For a process that only passes messages on, of which each client has one. */
export function keepBridgeSmall(): void {
  setTimeout(() => {
    keepHeapSmall();
    // The optimizing compiler takes 7 MB and gains a bridge nothing.
    setFlags('--no-opt', '--expose-gc');
    // Each call leaves about 10 KB of old garbage, and at a client's pace V8 would keep it for hours.
    const collect = (): void => void process.getBuiltinModule('node:vm').runInNewContext('gc()');
    setInterval(collect, COLLECT_EVERY_MS).unref();
  }, AFTER_START_MS).unref();
}
