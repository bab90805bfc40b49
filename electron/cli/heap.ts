import { setFlagsFromString } from 'node:v8';

/** V8 grows its young generation to 48 MB under steady small garbage, which a process that stays running never needs. */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
}
