import type { Usage } from '../../contract/task.ts';
import { Fault } from '../hosts/driver.ts';
import type { Backend } from '../hosts/host.ts';
import { Attempt } from './attempt.ts';
import type { Lease } from './host-slots.ts';
import type { CallOutcome, Meters } from './meters.ts';
import { RANKS, type Claim } from './queues.ts';
import type { Requester } from './requester.ts';
import type { Slots } from './slots.ts';
import type { Speeds } from './speeds.ts';

const WATCH_EVERY_MS = 100;
// A call is late once another backend could have done it twice over, and this much more.
const LATE_MARGIN_MS = 300;
const LEAST_STALL_MS = 5000;
const SUPERSEDED = new Fault('interrupted', 'Another backend was quicker.');

export interface HedgeDeps {
  slots: Slots;
  speeds: Speeds;
  meters: Meters;
}

/** The backends that could do a call. */
export interface Pool {
  known: Backend[];
  /** Works them out anew, which costs more. */
  renew(): Backend[];
}

export interface Call<Result> {
  claim: Claim;
  requester: Requester;
  pool: Pool;
  /** It has a reason to stay where it is, and moves only when that host stalls. */
  loyal: boolean;
  run(attempt: Attempt): Promise<Result>;
  isVoid?: (result: Result) => boolean;
  onFailure(attempt: Attempt, error: unknown): void;
}

export interface Outcome<Result> {
  result: Result;
  attempt: Attempt;
  /** As the server counted, or else as we did. */
  usage: Usage;
}

/**
 * One call on its way. When it is late or its host stalls, a backup runs on another backend. The first to finish
 * counts and the others are hung up on, so nothing is lost if the first was only slow.
 */
export class HedgedRequest<Result extends { usage?: Usage }> {
  /** Oldest first. */
  readonly #attempts = new Set<Attempt>();
  readonly #hostsAsked = new Set<string>();
  /** Withdraws the backup that waits for a slot. */
  #queued?: AbortController;
  #watch?: NodeJS.Timeout;
  #resolve!: (outcome: Outcome<Result>) => void;
  #reject!: (error: unknown) => void;

  constructor(
    private readonly deps: HedgeDeps,
    private readonly call: Call<Result>,
  ) {}

  async run(): Promise<Outcome<Result>> {
    try {
      return await new Promise((resolve, reject) => {
        [this.#resolve, this.#reject] = [resolve, reject];
        this.#submit(this.call.claim);
      });
    } finally {
      clearInterval(this.#watch);
      this.#queued?.abort(SUPERSEDED);
    }
  }

  /** The call fails with the last of its attempts. A backup that still waits is not worth waiting for. */
  #submit(claim: Claim, backup?: AbortController): void {
    const leaveQueue = (): void => void (this.#queued === backup && (this.#queued = undefined));
    const start = (lease: Lease): Promise<Outcome<Result>> => {
      leaveQueue();
      lease.controller.signal.throwIfAborted();
      return this.#run(lease, backup !== undefined);
    };
    this.deps.slots.use(claim, start).then(this.#resolve, (error: unknown) => {
      leaveQueue();
      if (error !== SUPERSEDED && this.#attempts.size === 0) this.#reject(error);
    });
  }

  async #run(lease: Lease, isBackup: boolean): Promise<Outcome<Result>> {
    const { speeds, meters } = this.deps;
    const { claim, requester, pool } = this.call;
    const { backoff } = claim;
    const { backend } = lease;
    const attempt = new Attempt(lease, isBackup, () => this.#win(attempt));
    const close = (outcome: CallOutcome, usage: Usage): void => {
      if (!this.#attempts.delete(attempt)) return;
      requester.spent(usage);
      meters.count(backend, outcome, usage, attempt.elapsedMs / 1000, isBackup);
    };
    this.#attempts.add(attempt);
    this.#hostsAsked.add(backend.host.name);
    // At once, because a cancelled task is stored before its calls have unwound.
    attempt.signal.addEventListener('abort', () => close('abandoned', this.#usageSoFar(attempt)));
    if (pool.known.length > 1) this.#watch ??= setInterval(() => this.#backUpIfLate(), WATCH_EVERY_MS);
    try {
      if (!isBackup) requester.started(backend);
      const result = await this.call.run(attempt);
      attempt.signal.throwIfAborted();
      const usage = result.usage ?? { promptTokens: claim.promptTokens, completionTokens: attempt.tokens };
      // A host that is quick to give nothing must not pass for a fast one, and so draw all the work.
      if (this.call.isVoid?.(result)) {
        close('failed', usage);
        backoff.failed(backend);
        if (this.#attempts.size > 0) throw new Fault('broken', `${backend.name} gave no answer.`);
      } else {
        close('answered', usage);
        const timing = attempt.timing(usage);
        speeds.learn(backend, timing);
        if (!timing.cold) requester.timed?.(timing);
        backoff.succeeded(backend);
      }
      this.#win(attempt);
      return { result, attempt, usage };
    } catch (error) {
      close('failed', this.#usageSoFar(attempt));
      if (attempt.signal.reason === SUPERSEDED) throw SUPERSEDED;
      // Before the slot is given back, so that the next call is not sent into the same fault.
      this.call.onFailure(attempt, error);
      // After its rest it may be asked again. One that refused would only refuse again.
      if (backoff.restingUntil(backend)) this.#hostsAsked.delete(backend.host.name);
      throw error;
    } finally {
      attempt.end();
    }
  }

  /** Only a model that has written something is known to have read the prompt. */
  #usageSoFar({ tokens }: Attempt): Usage {
    return { promptTokens: tokens > 0 ? this.call.claim.promptTokens : 0, completionTokens: tokens };
  }

  #win(winner: Attempt): void {
    const { speeds } = this.deps;
    const { claim, requester } = this.call;
    clearInterval(this.#watch);
    this.#queued?.abort(SUPERSEDED);
    if (winner.isBackup) requester.started(winner.lease.backend);
    for (const loser of this.#attempts) {
      if (loser === winner) continue;
      const { backend, controller, startedAt } = loser.lease;
      if (this.#isStalled(loser)) claim.backoff.failed(backend);
      const usage = { promptTokens: claim.promptTokens, completionTokens: loser.tokens };
      if (startedAt < winner.lease.startedAt) speeds.learnFromLoss(backend, loser.timing(usage));
      controller.abort(SUPERSEDED);
    }
  }

  #backUpIfLate(): void {
    const { slots, speeds } = this.deps;
    const { claim, pool, loyal } = this.call;
    const attempts = [...this.#attempts];
    const newest = attempts.at(-1);
    if (this.#queued || !newest || newest.elapsedMs < LATE_MARGIN_MS) return;
    const { backend } = newest.lease;
    const allStalled = (): boolean => [...this.#attempts].every((attempt) => this.#isStalled(attempt));
    const stalled = allStalled();
    // While calls wait, every slot has better things to do than repeat one that is merely slow.
    if (!stalled && (loyal || attempts.length > 1 || slots.waitingFor(backend) > 0)) return;

    const others = pool.known.filter(({ host }) => !this.#hostsAsked.has(host.name));
    const completionTokens = Math.max(newest.tokens, speeds.likelyReplyTokens(claim.maxTokens));
    const forecast = speeds.forecast([backend, ...others], { promptTokens: claim.promptTokens, completionTokens });
    const isQuicker = (other: Backend, at: number): boolean =>
      2 * forecast[at + 1]! + LATE_MARGIN_MS < newest.elapsedMs && !claim.backoff.restingUntil(other);
    const quicker = new Set(others.filter(isQuicker).map(({ name }) => name));
    const reconsider = (): Backend[] => pool.renew().filter(({ name }) => quicker.has(name));
    const candidates = quicker.size > 0 ? reconsider() : [];
    if (candidates.length === 0) return;

    if (stalled) void backend.host.probe();
    const backup = (this.#queued = new AbortController());
    // The call has had its turn once, so a stall puts it ahead of others of its rank.
    const rank = (): number => (allStalled() ? claim.rank() - 0.5 : RANKS.spare);
    const signal = AbortSignal.any([claim.signal, backup.signal]);
    this.#submit({ ...claim, candidates, reconsider, rank, signal, favourite: undefined, following: () => 0 }, backup);
  }

  /** Silent for far longer than the whole call should take on that backend. */
  #isStalled({ silentMs, lease }: Attempt): boolean {
    if (silentMs < LEAST_STALL_MS) return false;
    const { speeds } = this.deps;
    const { claim, pool } = this.call;
    const size = { promptTokens: claim.promptTokens, completionTokens: speeds.likelyReplyTokens(claim.maxTokens) };
    return silentMs > 3 * (lease.expectedMs || speeds.forecast([lease.backend, ...pool.known], size)[0]!);
  }
}
