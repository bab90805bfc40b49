import { spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { execa, type Options } from 'execa';

/** For `test.skipIf(cannotGoOffline())`: a network namespace needs Linux, and root. */
export function cannotGoOffline() {
  const cannot = spawnSync('unshare', ['-n', 'ip', 'link', 'set', 'lo', 'up']).status !== 0;
  const notice = 'No network namespace can be made here (`unshare -n` needs Linux and root).';
  if (cannot && process.env.HOMESWARM_RIG_REQUIRED) throw new Error(notice);
  if (cannot) console.warn(`TESTS WERE SKIPPED. ${notice}`);
  return cannot;
}

/**
 * Runs a program where only its own loopback exists, with no input and no variables but `env` and a plain PATH.
 * Servers outside cannot be reached from it, so a program that needs one must start it itself.
 */
export function offline(program: string, args: string[], env: Record<string, string>, options: Options = {}) {
  const variables = Object.entries({ PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, ...env });
  const command = ['env', '-i', ...variables.map(([name, value]) => `${name}=${value}`), program, ...args];
  return execa('unshare', ['-n', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command], {
    stdin: 'ignore',
    all: true,
    reject: false,
    ...options,
  } as { all: true; reject: false });
}
