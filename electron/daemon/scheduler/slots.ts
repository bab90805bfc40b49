import type { BackendStatus } from '../../contract/backend.ts';
import { getOrCreate } from '../../contract/maps.ts';
import { Fault } from '../hosts/driver.ts';
import type { Backend } from '../hosts/host.ts';
import { HostSlots, type Lease } from './host-slots.ts';
import { soonest, type Option } from './placement.ts';
import { Queues, RANKS, type Claim, type Head, type Share, type Ticket } from './queues.ts';
import type { Speeds } from './speeds.ts';

// How long later calls for the loaded model may overtake one that needs another model. It saves swaps without starving.
const OVERTAKE_MS = 30_000;
const RECONSIDER_MS = 100;

const tokensOf = ({ promptTokens, maxTokens }: Claim): number => promptTokens + maxTokens;

/**
 * The one queue of model calls. A call is bound to a backend only at the moment that it starts, so work follows the
 * hosts as they speed up, slow down, come and go.
 */
export class Slots {
  readonly #byHost = new Map<string, HostSlots>();
  readonly #shares = new Map<string, Share>();
  readonly #queues = new Queues();
  #turns = 0;
  #recheck?: NodeJS.Timeout;
  #closed = false;

  constructor(private readonly speeds: Speeds) {}

  /** Runs `work` in a slot of one of the claim's candidates. */
  async use<Result>(claim: Claim, work: (lease: Lease) => Promise<Result>): Promise<Result> {
    claim.signal.throwIfAborted();
    const controller = new AbortController();
    const passOn = (): void => controller.abort(claim.signal.reason);
    claim.signal.addEventListener('abort', passOn);
    const share = getOrCreate(this.#shares, claim.client, () => ({ running: 0, lastTurn: 0 }));
    const ticket: Ticket = { ...claim, controller, share, arrivedAt: performance.now(), start: () => {} };
    let lease: Lease | undefined;
    try {
      lease = await new Promise<Lease>((resolve, reject) => {
        ticket.start = resolve;
        controller.signal.addEventListener('abort', () => {
          this.#queues.remove(ticket);
          reject(controller.signal.reason);
        });
        this.#queues.add(ticket);
        this.#fill();
      });
      return await work(lease);
    } finally {
      claim.signal.removeEventListener('abort', passOn);
      if (lease) {
        this.#slotsOf(lease.backend).release(lease);
        share.running--;
      }
      this.#fill();
    }
  }

  runningOn(hostName: string): number {
    return this.#byHost.get(hostName)?.leases.size ?? 0;
  }

  waitingFor(backend?: Backend): number {
    return this.#queues.count(backend);
  }

  loadOf(backend: Backend): BackendStatus['load'] {
    const running = [...this.#slotsOf(backend).leases].filter((lease) => lease.backend.name === backend.name).length;
    return { running, waiting: this.waitingFor(backend) };
  }

  /** After a change of hosts or settings: ends running calls whose backend has a problem, and regroups waiting ones. */
  review(problemWith: (backend: Backend) => string | undefined): void {
    for (const ticket of this.#queues.takeAll()) {
      ticket.candidates = ticket.reconsider();
      if (ticket.candidates.length > 0) this.#queues.add(ticket);
      else ticket.controller.abort(new Fault('interrupted', 'Its backend is no longer usable.'));
    }
    for (const { backend, controller } of [...this.#byHost.values()].flatMap(({ leases }) => [...leases])) {
      const problem = problemWith(backend);
      if (problem) controller.abort(new Fault('interrupted', problem));
    }
    this.#fill();
  }

  /** Starts nothing more. */
  close(): void {
    this.#closed = true;
  }

  get busy(): boolean {
    return [...this.#byHost.values()].some(({ leases }) => leases.size > 0);
  }

  #slotsOf({ host }: Backend): HostSlots {
    return getOrCreate(this.#byHost, host.name, () => new HostSlots());
  }

  #fill(): void {
    while (!this.#closed && this.#queues.heads().some((head, _, heads) => this.#tryToStart(head, heads)));
  }

  #tryToStart(head: Head, heads: Head[]): boolean {
    const { ticket, rank } = head;
    if (rank === RANKS.parked) {
      this.#fillAgainSoon();
      return false;
    }
    const now = performance.now();
    const option = this.#choose(head, heads, now);
    if (!option) return false;
    const { backend, hostSlots, ms } = option;
    const facts = { crowding: hostSlots.crowding(backend), cold: this.speeds.isCold(backend), expectedMs: ms };
    const isUrgent = (): boolean => ticket.rank() <= RANKS.urgent;
    const lease = {
      backend,
      controller: ticket.controller,
      tokens: tokensOf(ticket),
      startedAt: now,
      isUrgent,
      ...facts,
    };
    this.#queues.remove(ticket);
    hostSlots.take(lease);
    ticket.share.running++;
    ticket.share.lastTurn = ++this.#turns;
    ticket.start(lease);
    return true;
  }

  #choose(head: Head, heads: Head[], now: number): Option | undefined {
    const { ticket, queue } = head;
    const { candidates, promptTokens, maxTokens, favourite, backoff } = ticket;
    const sound = candidates.filter((backend) => backoff.allows(backend, this.#slotsOf(backend).leases.size));
    const backends = sound.length > 0 ? sound : candidates;
    const options = backends.map((backend) => {
      const hostSlots = this.#slotsOf(backend);
      const free =
        hostSlots.fits(backend, tokensOf(ticket)) &&
        !heads.some((other) => this.#yields(head, other, backend)) &&
        !this.#wouldSlowCaller(head, backend, now);
      return { backend, hostSlots, free, ms: 0 };
    });
    if (candidates.length === 1) return options.find(({ free }) => free);

    let choice = options.find(({ backend, free }) => free && backend.name === favourite?.name);
    const anyFree = options.some(({ free }) => free);
    if (anyFree && !choice) {
      const completionTokens = this.speeds.likelyReplyTokens(maxTokens);
      for (const [at, ms] of this.speeds.forecast(backends, { promptTokens, completionTokens }).entries())
        options[at]!.ms = ms * options[at]!.hostSlots.crowding(backends[at]!);
      choice = soonest(options, { calls: queue.tickets.size + ticket.following(), since: queue.since }, now);
    }
    // Time alone can change this decision: the faster host may prove late, and a rest ends.
    if (!choice && (anyFree || backends.length < candidates.length)) this.#fillAgainSoon();
    return choice;
  }

  /** A slow host has no speed to spare, so a second call there takes its time from the first. */
  #wouldSlowCaller({ rank }: Head, backend: Backend, now: number): boolean {
    if (rank <= RANKS.urgent || !this.speeds.isSlow(backend) || !this.#slotsOf(backend).servesCaller(now)) return false;
    this.#fillAgainSoon();
    return true;
  }

  /** Whether a call must leave a free slot of `backend` to another call, because of the host's models or cache. */
  #yields(head: Head, other: Head, backend: Backend): boolean {
    const wanted = other !== head && other.rank <= head.rank && other.queue.byHost.get(backend.host.name);
    if (!wanted) return false;
    const hostSlots = this.#slotsOf(backend);
    // One that cannot start yet needs the host to drain.
    const needsRoom = (): boolean => !hostSlots.fits(wanted, tokensOf(other.ticket));
    if (other.rank < head.rank) return needsRoom();
    if (wanted.model.name === backend.model.name) return false;
    const laterByMs = other.ticket.arrivedAt - head.ticket.arrivedAt;
    if (laterByMs < -OVERTAKE_MS) return needsRoom();
    return laterByMs <= OVERTAKE_MS && hostSlots.isUsing(wanted) && !hostSlots.isUsing(backend) && !needsRoom();
  }

  #fillAgainSoon(): void {
    if (this.#recheck) return;
    this.#recheck = setTimeout(() => {
      this.#recheck = undefined;
      this.#fill();
    }, RECONSIDER_MS).unref();
  }
}
