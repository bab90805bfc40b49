// A changed flag voids V8's code cache, so a bridge waits until its start is over.
const AFTER_START_MS = 1500;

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

/** A process that only passes messages on gains nothing from the optimizing compiler, which takes 7 MB. */
export function keepBridgeSmall(): void {
  setTimeout(() => {
    keepHeapSmall();
    setFlags('--no-opt');
  }, AFTER_START_MS).unref();
}
