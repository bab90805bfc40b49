import { setTimeout as sleep } from 'node:timers/promises';
import type { BackendStatus } from '../../contract/backend.ts';
import { HomeswarmError, plainOf } from '../../contract/errors.ts';
import type { HostStatus } from '../../contract/host.ts';
import type { Usage } from '../../contract/task.ts';
import type { Backends, Requirements } from '../hosts/backends.ts';
import { BadReply } from '../hosts/bad-reply.ts';
import { calibrationOf } from '../hosts/calibration.ts';
import { Fault } from '../hosts/driver.ts';
import type { Backend, Host } from '../hosts/host.ts';
import type { SettingsStore } from '../store/settings.ts';
import type { Attempt } from './attempt.ts';
import type { Backoff } from './backoff.ts';
import { HedgedRequest, type HedgeDeps, type Outcome, type Pool } from './hedged-request.ts';
import { RANKS, type Claim } from './queues.ts';
import type { Requester } from './requester.ts';
import { MAX_BROKEN_TRIES, MAX_BUSY_TRIES, pauseAfter } from './retry-limits.ts';

const HOST_WAIT_MS = 60 * 60_000;
const HOST_RECHECK_MS = 1000;

/** A request that some backend is to answer. */
export interface ScheduledRequest<Result> {
  requirements: Requirements;
  /** The backend that has its prompt cached. */
  cachedOn?: string;
  /** Backends that have answered it badly, and get it again only when no other can. */
  avoid?: string[];
  maxTokens: number;
  /** The size of the prompt on the best backend. Throws when it does not fit there. */
  measure(lead: Backend): Promise<number> | number;
  /** Whether another member of the pool could do it as well as `lead`. */
  suits(backend: Backend, lead: Backend): boolean;
  /** May be called for several backends, even at the same time. */
  run: (attempt: Attempt) => Promise<Result>;
  /** The backend came back with nothing at all. */
  isVoid?: (result: Result) => boolean;
  onRetry?(reason: string): void;
  /** What the model had written when it last broke off. */
  partial?(): string;
}

/** What has gone wrong with one request so far. */
interface Troubles {
  broken: number;
  busy: number;
  /** By backend name. These are tried again only when no other is left. */
  failedOn: Set<string>;
  refusedBy: Backend[];
  last?: Attempt;
}

/** Gets a request answered by the backend that will finish it soonest, and by another when that one fails. */
export class Scheduler {
  constructor(private readonly deps: HedgeDeps & { backends: Backends; settings: SettingsStore; backoff: Backoff }) {}

  /** The backends that may take a call, best first. Waits for one when the requester can. */
  async poolFor(requirements: Requirements, requester: Requester): Promise<Backend[]> {
    for (let deadline = Date.now() + HOST_WAIT_MS; ;) {
      try {
        return await this.deps.backends.choosePool(requirements);
      } catch (error) {
        if (this.deps.settings.current.paused) deadline = Date.now() + HOST_WAIT_MS;
        if (!this.deps.backends.isWorthWaiting(requirements, error) || !requester.canWait() || Date.now() > deadline)
          throw error;
        requester.held(`Waiting for a host. ${plainOf(error).text}`);
        // Whole seconds, so that all waiting tasks wake together and share one probe.
        await sleep(HOST_RECHECK_MS - (Date.now() % HOST_RECHECK_MS), undefined, { signal: requester.signal });
        requester.held();
      }
    }
  }

  async send<Result extends { usage?: Usage }>(
    request: ScheduledRequest<Result>,
    requester: Requester,
  ): Promise<Outcome<Result>> {
    const { backends } = this.deps;
    const troubles: Troubles = { broken: 0, busy: 0, failedOn: new Set(request.avoid), refusedBy: [] };
    for (;;) {
      const whole = await this.poolFor(request.requirements, requester);
      const lead = whole[0]!;
      const promptTokens = await request.measure(lead);
      // Counting tokens takes a moment, in which a host may have gone.
      if (backends.problemWith(lead, true)) continue;
      const suits = (backend: Backend): boolean => backend.name === lead.name || request.suits(backend, lead);
      const pool: Pool = {
        known: whole.filter((backend) => !backends.problemWith(backend, true) && suits(backend)),
        renew: () => (pool.known = backends.poolFor(request.requirements).filter(suits)),
      };
      try {
        const outcome = await this.#sendHedged(request, requester, pool, promptTokens, troubles);
        // Another took the same request, so the fault was theirs.
        for (const backend of troubles.refusedBy) this.#backoffOf(requester).failed(backend);
        return outcome;
      } catch (error) {
        const { committed, lease } = troubles.last ?? {};
        if (committed || requester.signal.aborted || !(error instanceof HomeswarmError)) throw error;
        if (!(error instanceof Fault)) {
          // A member whose context proves too small, or whose model will not load, must not fail what the lead can do.
          if (!lease || lease.backend.name === lead.name || ++troubles.busy > MAX_BUSY_TRIES) throw error;
        } else if (lease) {
          const hasOthers = pool.known.some(({ name }) => !troubles.failedOn.has(name));
          await this.#recover(error, lease.backend, hasOthers, troubles, request, requester);
        }
        request.onRetry?.(error.message);
      }
    }
  }

  statusOf = (host: Host): HostStatus => host.status(this.deps.slots.runningOn(host.name));

  statuses(): BackendStatus[] {
    const { backends, settings, speeds, slots, backoff } = this.deps;
    const defaultName = backends.best({})?.name;
    const memberships = backends.memberships();
    return backends.all().map((backend) => {
      const { name, host, model } = backend;
      return {
        name,
        host: host.name,
        url: host.record.url,
        onThisMachine: host.place === 'this machine',
        model,
        switched: settings.current.backendSwitches[name],
        problem: backends.problemWith(backend),
        failure: backends.obstacleTo(backend)?.plain,
        passesOver: name === defaultName ? backends.passedOver()?.name : undefined,
        isDefault: name === defaultName,
        speed: speeds.speedOf(backend),
        calibration: calibrationOf(settings, backend),
        load: slots.loadOf(backend),
        pool: memberships.get(name)!,
        restingUntil: backoff.restingUntil(backend),
      };
    });
  }

  #backoffOf(requester: Requester): Backoff {
    return requester.backoff ?? this.deps.backoff;
  }

  #sendHedged<Result extends { usage?: Usage }>(
    request: ScheduledRequest<Result>,
    requester: Requester,
    pool: Pool,
    promptTokens: number,
    troubles: Troubles,
  ): Promise<Outcome<Result>> {
    const { backends } = this.deps;
    const backoff = this.#backoffOf(requester);
    troubles.last = undefined;
    const isHome = (backend: Backend): boolean => backend.name === request.cachedOn && !backoff.restingUntil(backend);
    const candidatesIn = (all: Backend[]): Backend[] => {
      const untried = all.filter(({ name }) => !troubles.failedOn.has(name));
      const left = untried.length > 0 ? untried : all;
      return left.some(isHome) ? left.filter(isHome) : left;
    };
    const candidates = candidatesIn(pool.known);
    const first = candidates[0]!;
    // A batch is wanted soon rather than from one model, so a slow favourite must not hold up its end.
    const favourite = requester.unsentCalls === undefined && backends.isFavourite(first) ? first : undefined;
    const claim: Claim = {
      candidates,
      reconsider: () => candidatesIn(pool.renew()),
      favourite,
      promptTokens,
      maxTokens: request.maxTokens,
      client: requester.client ?? '',
      backoff,
      rank: () => rankOf(requester),
      following: () => requester.unsentCalls ?? 0,
      signal: requester.signal,
    };
    const onFailure = (attempt: Attempt, error: unknown): void => {
      const { backend } = attempt.lease;
      const kind = error instanceof Fault ? error.kind : undefined;
      troubles.last = attempt;
      if (kind !== 'interrupted' && kind !== 'pool_full') troubles.failedOn.add(backend.name);
      if (!(error instanceof Fault)) return;
      if (kind === 'pool_full') backend.host.sharesCache = true;
      if (kind === 'unreachable') backend.host.markDown(error);
      if (kind === 'busy' || kind === 'broken') backoff.failed(backend, error.retryAfterMs);
    };
    const { run, isVoid } = request;
    const loyal = favourite !== undefined || isHome(first);
    return new HedgedRequest(this.deps, { claim, requester, pool, loyal, run, isVoid, onFailure }).run();
  }

  /** Returns when the call should be sent again. With another backend to try, there is nothing to wait for. */
  async #recover(
    fault: Fault,
    backend: Backend,
    hasOthers: boolean,
    troubles: Troubles,
    request: Pick<ScheduledRequest<unknown>, 'partial'>,
    { signal }: Requester,
  ): Promise<void> {
    const { host } = backend;
    const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal });
    switch (fault.kind) {
      case 'interrupted':
        return;
      case 'unreachable':
      case 'pool_full':
      case 'busy':
        if (hasOthers && fault.kind !== 'pool_full') return;
        if (++troubles.busy > MAX_BUSY_TRIES)
          throw new HomeswarmError('unavailable', fault.message, { reason: 'no_backend', plain: plainOf(fault) });
        if (fault.kind !== 'unreachable') await pause(pauseAfter(fault, troubles.busy));
        return;
      case 'broken': {
        if (hasOthers && troubles.broken + 1 < MAX_BROKEN_TRIES) {
          troubles.broken++;
          return void host.probe();
        }
        // When the host has died, the fault is not this call's, and the work waits for a host like any other.
        await pause(pauseAfter(fault, troubles.broken));
        await host.probe();
        if (host.up ? ++troubles.broken < MAX_BROKEN_TRIES : ++troubles.busy <= MAX_BUSY_TRIES) return;
        const message = `The reply broke off ${MAX_BROKEN_TRIES} times. ${fault.problem} Check the host's log.`;
        const { text, ...plain } = plainOf(fault);
        const details = {
          log: fault.details.log,
          plain: { ...plain, text: `The reply broke off ${MAX_BROKEN_TRIES} times. ${text}` },
        };
        throw new BadReply(message, request.partial?.() ?? '', undefined, details);
      }
      case 'rejected':
        // One host may have a wrong key, or lack the model by now. When a second refuses too, the request is at fault.
        if (!hasOthers || troubles.refusedBy.push(backend) > 1) throw fault;
    }
  }
}

function rankOf(requester: Requester): number {
  if (requester.isParked?.()) return RANKS.parked;
  if (requester.guest) return RANKS.guest;
  return requester.isUrgent() ? RANKS.urgent : RANKS.batch;
}
