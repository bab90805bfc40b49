import type { CallTiming, TaskUpdate, Usage } from '../../contract/task.ts';
import type { Backend } from '../hosts/host.ts';
import type { Backoff } from './backoff.ts';

/** The task on whose behalf a model is called. */
export interface Requester {
  signal: AbortSignal;
  /** Slots are shared fairly between clients. */
  readonly client?: string;
  /** It is another machine's work, which waits behind all of the owner's. */
  readonly guest?: boolean;
  /** An outsider's own record of failing backends. Its request may be the cause, so nobody else is kept from them. */
  readonly backoff?: Backoff;
  /** In a batch: how many of its calls are not queued yet. */
  unsentCalls?: number;
  isUrgent(): boolean;
  /** It keeps its place in the queue, but may not start yet. */
  isParked?(): boolean;
  /** Nobody is blocked on a quick answer, so a host that is down is worth waiting for. */
  canWait(): boolean;
  /** The call is held up for this reason; without one, it no longer is. */
  held(reason?: string): void;
  started(backend: Backend): void;
  update(update: TaskUpdate): void;
  spent(usage: Usage): void;
  /** A call was answered by a model that was already loaded. */
  timed?(timing: CallTiming): void;
  /** A reply was accepted from this backend, where the call could have gone to another. */
  credit?(backendName: string, warning?: string): void;
}

/** A requester that stands for `base` in everything but `own`, such as to hear of one call's text and tokens. */
export function deriveRequester(base: Requester, own: Partial<Requester>): Requester {
  return {
    signal: base.signal,
    client: base.client,
    guest: base.guest,
    backoff: base.backoff,
    isUrgent: () => base.isUrgent(),
    isParked: () => base.isParked?.() ?? false,
    canWait: () => base.canWait(),
    held: (reason) => base.held(reason),
    started: (backend) => base.started(backend),
    update: (update) => base.update(update),
    spent: (usage) => base.spent(usage),
    timed: (timing) => base.timed?.(timing),
    credit: (backendName, warning) => base.credit?.(backendName, warning),
    ...own,
  };
}
