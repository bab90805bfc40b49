import type { Fault } from '../hosts/driver.ts';

/** For a reply that is whole, but flawed. */
export const MAX_TRIES = 3;
export const MAX_BROKEN_TRIES = 3;
/** @limit Tries of a call that a host answers with 429 or 503 */
export const MAX_BUSY_TRIES = 10;

export const pauseAfter = ({ retryAfterMs }: Fault, tries: number): number =>
  Math.min(retryAfterMs ?? 100 * 2 ** tries, 60_000);

const isBusy = ({ kind }: Fault): boolean => kind === 'busy' || kind === 'pool_full';

/** The pause in ms before a request goes to the same server again, after these faults. Undefined: give it up. */
export function retryDelay(faults: Fault[]): number | undefined {
  const last = faults.at(-1)!;
  const alike = faults.filter((fault) => isBusy(fault) === isBusy(last)).length;
  if (isBusy(last) ? alike > MAX_BUSY_TRIES : alike >= MAX_BROKEN_TRIES) return undefined;
  return pauseAfter(last, alike);
}
