import { createRequire } from 'node:module';
import pLimit from 'p-limit';
import type { Tinypool } from 'tinypool';
import { HomeswarmError, systemCodeOf, type ErrorData } from '../../contract/errors.ts';

const MAX_WORKERS = 3;
/** @limit {MB} Memory for reading, searching or checking one input */
const HEAP_LIMIT_MB = 512;
// Ending a worker is the only sure way to give back what a large job took.
const KEPT_HEAP_BYTES = 48 * 2 ** 20;
const SPARE_IDLE_MS = 3000;
// Starting a worker costs far more than most jobs, so one stays for the caller's next turn.
const LAST_IDLE_MS = 30_000;

/** daemon/main/jobs.ts fills this with each job's `run`. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Jobs {}
type JobInput<Name extends keyof Jobs> = Parameters<Jobs[Name]>[0];
type JobOutput<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>;
export type JobOutcome = { output: unknown } | { error: ErrorData };

export interface JobLimits {
  seconds: number;
  /** Starts the message when a limit is hit, such as `Reading model.gguf`. */
  doing: string;
  /** Ends that message. */
  remedy: string;
}

const limit = pLimit(MAX_WORKERS);
let pool: Promise<Tinypool> | undefined;
let retirement: NodeJS.Timeout | undefined;

/** Runs a job off the main thread, and ends it when it takes too much time or memory. */
export function runJob<Name extends keyof Jobs>(
  name: Name,
  input: JobInput<Name>,
  { seconds, doing, remedy }: JobLimits,
): Promise<JobOutput<Name>> {
  // Queued here and not in the pool, so that a job's time starts with its turn.
  return limit(async (): Promise<JobOutput<Name>> => {
    const workers = await (pool ??= startPool());
    const signal = AbortSignal.timeout(seconds * 1000);
    try {
      const outcome = (await workers.run({ name, input }, { signal })) as JobOutcome;
      if ('error' in outcome) throw new HomeswarmError(outcome.error.code, outcome.error.message);
      return outcome.output as JobOutput<Name>;
    } catch (error) {
      if (!signal.aborted && systemCodeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      const exceeded = signal.aborted ? `${seconds} s` : `${HEAP_LIMIT_MB} MB of memory`;
      throw new HomeswarmError('too_large', `${doing} took more than ${exceeded}. ${remedy}`);
    } finally {
      clearTimeout(retirement);
      retirement = setTimeout(retirePool, LAST_IDLE_MS).unref();
    }
  });
}

async function startPool(): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool');
  const workers = new Tinypool({
    filename: createRequire(import.meta.url).resolve('#worker'),
    minThreads: 1,
    maxThreads: MAX_WORKERS,
    idleTimeout: SPARE_IDLE_MS,
    maxMemoryLimitBeforeRecycle: KEPT_HEAP_BYTES,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MB, maxYoungGenerationSizeMb: 8 },
    // A worker that blocks while it waits does not collect its garbage.
    useAtomics: false,
  });
  // A stray failure after a job has answered must not take the daemon with it.
  return workers.on('error', () => undefined);
}

function retirePool(): void {
  if (limit.activeCount > 0) return;
  pool?.then((workers) => workers.destroy()).catch(() => undefined);
  pool = undefined;
}
