import type { Usage } from '../../contract/task.ts';
import type { Backend } from '../backends/backends.ts';
import { Fault } from '../backends/driver.ts';
import type { Backoff } from './backoff.ts';
import { Flight } from './flight.ts';
import type { Seat } from './lane.ts';
import { RANKS, type Claim } from './lines.ts';
import type { CallOutcome, Meters } from './meters.ts';
import type { Requester } from './requester.ts';
import type { Slots } from './slots.ts';
import type { Speeds } from './speeds.ts';

const WATCH_EVERY_MS = 100;
// A call is late once another backend could have done it twice over, and this much more.
const LATE_MARGIN_MS = 300;
const LEAST_STALL_MS = 5000;
const OUTRUN = new Fault('interrupted', 'Another backend was quicker.');

export interface RaceParts {
  slots: Slots;
  speeds: Speeds;
  backoff: Backoff;
  meters: Meters;
}

export interface Entry<Result> {
  claim: Claim;
  requester: Requester;
  /** The backends that could take the call over, as first known and as they are now. */
  pool: Backend[];
  currentPool(): Backend[];
  /** It has a reason to stay where it is, and moves only when that host stalls. */
  loyal: boolean;
  run(flight: Flight): Promise<Result>;
  isVoid?: (result: Result) => boolean;
  onFailure(flight: Flight, error: unknown): void;
}

export interface Finish<Result> {
  result: Result;
  flight: Flight;
  /** As the server counted, or else as we did. */
  usage: Usage;
}

/**
 * One call on its way. When it is late or its host stalls, a backup runs on another backend. The first to finish
 * counts and the other is hung up on, so nothing is lost if the first was only slow.
 */
export class Race<Result extends { usage?: Usage }> {
  readonly #flights = new Set<Flight>();
  #backup?: { finish: Promise<Finish<Result>>; controller: AbortController };

  constructor(
    private readonly parts: RaceParts,
    private readonly entry: Entry<Result>,
  ) {}

  async run(): Promise<Finish<Result>> {
    try {
      return await this.parts.slots.use(this.entry.claim, (seat) => this.#fly(seat, false));
    } catch (error) {
      // A backup that has started, or has already won, settles the call. One that still waits is not worth waiting for.
      if (error === OUTRUN || this.#flights.size > 0) return await this.#backup!.finish;
      throw error;
    } finally {
      this.#backup?.controller.abort(OUTRUN);
    }
  }

  async #fly(seat: Seat, isBackup: boolean): Promise<Finish<Result>> {
    const { speeds, backoff, meters } = this.parts;
    const { claim, requester, pool } = this.entry;
    const { backend } = seat;
    const flight = new Flight(seat, isBackup, () => this.#win(flight));
    const soFar = (): Usage => ({
      promptTokens: flight.tokens > 0 ? claim.promptTokens : 0,
      completionTokens: flight.tokens,
    });
    const close = (outcome: CallOutcome, usage: Usage): void => {
      if (!this.#flights.delete(flight)) return;
      requester.spent(usage);
      meters.count(backend, outcome, usage, flight.elapsedMs / 1000, isBackup);
    };
    this.#flights.add(flight);
    // At once, because a cancelled task is stored before its calls have unwound.
    flight.signal.addEventListener('abort', () => close('abandoned', soFar()));
    const watch = !isBackup && pool.length > 1 ? setInterval(() => this.#watch(flight), WATCH_EVERY_MS) : undefined;
    try {
      if (!isBackup) requester.started(backend);
      const result = await this.entry.run(flight);
      flight.signal.throwIfAborted();
      const usage = result.usage ?? { ...soFar(), promptTokens: claim.promptTokens };
      // A host that is quick to give nothing must not pass for a fast one, and so draw all the work.
      if (this.entry.isVoid?.(result)) {
        close('failed', usage);
        backoff.failed(backend);
        if (isBackup && !flight.committed) throw new Fault('broken', `${backend.name} gave no answer.`);
      } else {
        close('answered', usage);
        speeds.learn(backend, flight.timing(usage));
        backoff.succeeded(backend);
      }
      this.#win(flight);
      return { result, flight, usage };
    } catch (error) {
      close('failed', soFar());
      if (flight.signal.reason === OUTRUN) throw OUTRUN;
      // Before the slot is given back, so that the next call is not sent into the same fault.
      this.entry.onFailure(flight, error);
      throw error;
    } finally {
      clearInterval(watch);
      flight.end();
    }
  }

  #win(winner: Flight): void {
    const { speeds, backoff } = this.parts;
    if (!winner.isBackup) return this.#backup?.controller.abort(OUTRUN);
    this.entry.requester.started(winner.seat.backend);
    for (const loser of this.#flights) {
      if (loser === winner) continue;
      const { backend, controller } = loser.seat;
      if (this.#isStalled(loser)) backoff.failed(backend);
      speeds.learnFromLoss(
        backend,
        loser.timing({ promptTokens: this.entry.claim.promptTokens, completionTokens: loser.tokens }),
      );
      controller.abort(OUTRUN);
    }
  }

  #watch(flight: Flight): void {
    const { slots, speeds, backoff } = this.parts;
    const { claim, pool, loyal } = this.entry;
    const { backend } = flight.seat;
    if (this.#backup || flight.committed || flight.elapsedMs < LATE_MARGIN_MS) return;
    const stalled = this.#isStalled(flight);
    // While calls wait, every slot has better things to do than repeat one that is merely slow.
    if (!stalled && (loyal || slots.waitingFor(backend) > 0)) return;

    const others = pool.filter(({ host }) => host.name !== backend.host.name);
    const completionTokens = Math.max(flight.tokens, speeds.likelyReplyTokens(claim.maxTokens));
    const forecast = speeds.forecast([backend, ...others], { promptTokens: claim.promptTokens, completionTokens });
    const quicker = others
      .filter((other, at) => 2 * forecast[at + 1]! + LATE_MARGIN_MS < flight.elapsedMs && !backoff.restingUntil(other))
      .map(({ name }) => name);
    if (quicker.length === 0) return;
    const reconsider = (): Backend[] => this.entry.currentPool().filter(({ name }) => quicker.includes(name));
    const candidates = reconsider();
    if (candidates.length === 0) return;

    if (stalled) void backend.host.probe();
    const controller = new AbortController();
    const rank = (): number => (this.#isStalled(flight) ? claim.rank() - 0.5 : RANKS.spare);
    const signal = AbortSignal.any([claim.signal, controller.signal]);
    const copy = { ...claim, candidates, reconsider, rank, signal, favourite: undefined, following: () => 0 };
    const finish = slots.use(copy, (seat) => this.#fly(seat, true));
    this.#backup = { finish, controller };
    // The first request goes on, and may be given another backup.
    finish.catch(() => (this.#backup = undefined));
  }

  /** Silent for far longer than the whole call should take on that backend. */
  #isStalled({ silentMs, seat }: Flight): boolean {
    if (silentMs < LEAST_STALL_MS) return false;
    const { speeds } = this.parts;
    const { claim, pool } = this.entry;
    const size = { promptTokens: claim.promptTokens, completionTokens: speeds.likelyReplyTokens(claim.maxTokens) };
    return silentMs > 3 * (seat.expectedMs || speeds.forecast([seat.backend, ...pool], size)[0]!);
  }
}
