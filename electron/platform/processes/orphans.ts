import { readFile, readlink, rm } from 'node:fs/promises';
import { messageOf } from '../../contract/errors.ts';
import { readJsonFile } from '../files/small-files.ts';
import { writeWhole } from '../files/write-whole.ts';
import type { Logger } from '../log.ts';
import { runUtility } from './run-program.ts';

/** When a process started and what it runs, which no later holder of its pid shares. Undefined when it is gone. */
export async function identityOf(pid: number): Promise<string | undefined> {
  try {
    // Windows ends a server with its job object, so there is nothing to find later.
    if (process.platform === 'win32') return undefined;
    if (process.platform !== 'linux') return (await ps(pid, 'lstart=,comm=')) || undefined;
    const [boot, fields, program] = await Promise.all([
      readFile('/proc/sys/kernel/random/boot_id', 'utf8'),
      statFields(pid),
      readlink(`/proc/${pid}/exe`),
    ]);
    const startTicks = fields[19];
    return `${boot.trim()} ${startTicks} ${program.replace(/ \(deleted\)$/, '')}`;
  } catch {
    return undefined;
  }
}

const groupOf = async (pid: number): Promise<number> =>
  Number(process.platform === 'linux' ? (await statFields(pid))[2] : await ps(pid, 'pgid='));

async function statFields(pid: number): Promise<string[]> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

async function ps(pid: number, columns: string): Promise<string> {
  const options = { seconds: 30, env: { LC_ALL: 'C', TZ: 'UTC' } };
  return (await runUtility('/bin/ps', ['-o', columns, '-p', String(pid)], options)).stdout.trim();
}

/** A record of our servers, for when the daemon and its watchdog are both killed at once. */
export class Orphans {
  readonly #identities = new Map<number, string>();
  /** Settles when what the last daemon left has been ended. */
  readonly reaped: Promise<void>;

  constructor(
    private readonly file: string,
    private readonly logger: Logger,
  ) {
    this.reaped = this.#reap().catch(() => undefined);
  }

  async remember(pid: number): Promise<void> {
    const identity = await identityOf(pid);
    if (!identity) return;
    this.#identities.set(pid, identity);
    this.#save();
  }

  forget(pid: number): void {
    if (this.#identities.delete(pid)) this.#save();
  }

  #save(): void {
    try {
      writeWhole(this.file, JSON.stringify(Object.fromEntries(this.#identities)), { fsync: false });
    } catch (error) {
      this.logger.warn({ error: messageOf(error) }, 'running servers not recorded');
    }
  }

  async #reap(): Promise<void> {
    const recorded = readJsonFile(this.file) ?? {};
    for (const [key, identity] of Object.entries(recorded)) {
      const pid = Number(key);
      if (!(pid > 1) || (await identityOf(pid)) !== identity) continue;
      // Its group holds all that the server started.
      const group = await groupOf(pid);
      process.kill(group > 1 ? -group : pid, 'SIGKILL');
      this.logger.warn({ pid }, 'ended a server that an earlier daemon left');
    }
    await rm(this.file, { force: true });
  }
}
