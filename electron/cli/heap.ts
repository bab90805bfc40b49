// A changed flag voids V8's code cache, so it waits until the start is over.
const AFTER_START_MS = 1500;

/** Left alone, V8 lets garbage pile up to several times the live heap, which a process that stays running never needs. */
export function keepHeapSmall(): void {
  setTimeout(() => {
    const { setFlagsFromString } = process.getBuiltinModule('node:v8');
    setFlagsFromString('--semi-space-growth-factor=1');
    setFlagsFromString('--heap-growing-percent=30');
  }, AFTER_START_MS).unref();
}
