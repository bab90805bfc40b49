import { rename } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HomeswarmError } from '../../contract/errors.ts';

/** Short, because the whole daemon waits meanwhile. */
const BLOCKING_PAUSES_MS = [10, 30, 100, 300, 600, 1000];
/** A virus scan of a large library takes many seconds. */
const PAUSES_MS = [...BLOCKING_PAUSES_MS, 2000, 4000, 8000, 15_000];

/** Windows refuses a rename while another program has either file open, as virus scanners and indexers briefly do. */
function isHeld(error: unknown, platform: NodeJS.Platform): boolean {
  const { syscall, code = '' } = error as NodeJS.ErrnoException;
  return platform === 'win32' && syscall === 'rename' && ['EPERM', 'EACCES', 'EBUSY'].includes(code);
}

export async function renameWhenFree(from: string, to: string, platform = process.platform): Promise<void> {
  for (let tries = 0; ; tries++) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!isHeld(error, platform)) throw error;
      if (tries === PAUSES_MS.length) throw stillHeld(error);
      await sleep(PAUSES_MS[tries]);
    }
  }
}

/** Runs `work`, which ends in a rename, again while the file is held. */
export function repeatWhileHeld(work: () => void, platform = process.platform): void {
  for (let tries = 0; ; tries++) {
    try {
      return work();
    } catch (error) {
      if (!isHeld(error, platform)) throw error;
      if (tries === BLOCKING_PAUSES_MS.length) throw stillHeld(error);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, BLOCKING_PAUSES_MS[tries]);
    }
  }
}

function stillHeld(cause: unknown): HomeswarmError {
  const name = basename((cause as { dest?: string }).dest ?? 'the file');
  const remedy = 'Close it there and try again.';
  return new HomeswarmError('unavailable', `Another program has ${name} open, and it is unchanged.`, { remedy, cause });
}
