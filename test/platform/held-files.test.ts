import { rename } from 'node:fs/promises';
import { expect, test, vi } from 'vitest';
import { renameWhenFree, repeatWhileHeld } from '../../electron/platform/files/held-files.ts';

vi.mock('node:fs/promises', () => ({ rename: vi.fn() }));
vi.mock('node:timers/promises', () => ({ setTimeout: (): Promise<void> => Promise.resolve() }));

const failure = (code: string, syscall = 'rename'): Error => Object.assign(new Error(code), { code, syscall });

test.for([
  ['win32', 'EPERM', 'rename', 2],
  ['win32', 'EBUSY', 'rename', 2],
  ['win32', 'EPERM', 'open', 1],
  ['win32', 'ENOENT', 'rename', 1],
  ['darwin', 'EPERM', 'rename', 1],
] as const)('on %s, a write that fails once with %s in %s is tried %i times', ([platform, code, syscall, tries]) => {
  const work = vi.fn().mockImplementationOnce(() => {
    throw failure(code, syscall);
  });
  if (tries === 1) expect(() => repeatWhileHeld(work, platform)).toThrow(code);
  else repeatWhileHeld(work, platform);
  expect(work).toHaveBeenCalledTimes(tries);
});

test('a rename on Windows waits for a file that is held, but not for ever', async () => {
  vi.mocked(rename).mockRejectedValueOnce(failure('EPERM')).mockRejectedValueOnce(failure('EBUSY'));
  await renameWhenFree('a', 'b', 'win32');
  expect(rename).toHaveBeenCalledTimes(3);
  vi.mocked(rename).mockRejectedValue(failure('EPERM'));
  await expect(renameWhenFree('a', 'b', 'win32')).rejects.toThrow('Close it there and try again');
});
