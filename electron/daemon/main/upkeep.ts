import { setTimeout as sleep } from 'node:timers/promises';
import { expireConversations } from '../../compat/stream/daemon/conversations.ts';
import { messageOf } from '../../contract/errors.ts';
import { isFinished } from '../../contract/task.ts';
import { Cap } from '../store/cap.ts';
import type { Services } from './wiring.ts';

const PROBE_EVERY_MS = 15_000;
const EXPIRE_EVERY_MS = 60 * 60_000;
const CAP_AFTER_MS = 1000;
/** While what must be kept is over the cap, looking again at once would find nothing. */
const CAP_RETRY_MS = 60_000;
const DAY_MS = 24 * 60 * 60_000;

/** What the daemon does unasked: watch the hosts, and forget old work. Returns the function that ends it. */
export function startUpkeep(deps: Services): () => void {
  const { hosts, backends, slots, events } = deps;
  // A cloud host may charge or throttle by the request, so it is probed only when a call needs it.
  const probe = (): void => void hosts.refresh((host) => host.place !== 'cloud' || !host.probed);
  const timers = [setInterval(probe, PROBE_EVERY_MS), setInterval(() => expire(deps), EXPIRE_EVERY_MS)];
  const stopListening = events.on((event) => {
    if (event.type !== 'changed' || (event.topic !== 'hosts' && event.topic !== 'settings')) return;
    slots.review((backend) => {
      const replaced = hosts.find(backend.host.name) !== backend.host;
      return replaced ? `Host ${backend.host.name} was changed.` : backends.problemWith(backend, true);
    });
  });
  probe();
  expire(deps);
  const stopCapping = keepUnderCap(deps);
  return () => {
    stopCapping();
    timers.forEach(clearInterval);
    stopListening();
  };
}

/** Looking costs next to nothing while there is room, so it follows each task. */
function keepUnderCap({ database, savedResults, settings, events, logger }: Services): () => void {
  const cap = new Cap(database, savedResults);
  const stopped = new AbortController();
  const { signal } = stopped;
  let [isDue, isWatching] = [false, false];
  async function watch(): Promise<void> {
    while (isDue) {
      await sleep(CAP_AFTER_MS, undefined, { signal });
      isDue = false;
      const { storageLimitMib } = settings.current;
      if (await cap.enforce(storageLimitMib * 2 ** 20, signal)) continue;
      logger.warn({ storageLimitMib }, 'what must be kept is over the limit');
      isDue = true;
      await sleep(CAP_RETRY_MS, undefined, { signal });
    }
  }
  function lookSoon(): void {
    isDue = true;
    if (isWatching) return;
    isWatching = true;
    watch()
      .catch((error: unknown) => signal.aborted || logger.error({ error: messageOf(error) }, 'no room made'))
      .finally(() => (isWatching = false));
  }
  const stopListening = events.on((event) => {
    if (event.type === 'task' ? isFinished(event.task) : event.type === 'changed' && event.topic === 'settings')
      lookSoon();
  });
  lookSoon();
  return () => {
    stopListening();
    stopped.abort();
  };
}

function expire(deps: Services): void {
  const { settings, taskStore, sessions, savedResults, partResults, largeReads, overheads, database, logger } = deps;
  const before = Date.now() - settings.current.keepTaskDays * DAY_MS;
  try {
    for (const store of [taskStore, sessions, savedResults, partResults, largeReads, overheads]) store.expire(before);
    expireConversations(database, before);
    database.all('PRAGMA incremental_vacuum');
  } catch (error) {
    logger.error({ error: messageOf(error) }, 'old work not removed');
  }
}
