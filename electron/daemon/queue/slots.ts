import type { Backend } from '../backends/backends.ts';

// How long later calls for the loaded model may overtake one that needs another model. It saves swaps without starving.
const OVERTAKE_MS = 30_000;

export interface Claim {
  backend: Backend;
  /** Prompt and reply together. */
  tokens: number;
  /** Asked anew at each turn, since a caller can start or stop waiting at any time. */
  isUrgent(): boolean;
  signal: AbortSignal;
}

interface Ticket extends Claim {
  arrivedAt: number;
  controller: AbortController;
  start(): void;
}

interface Lane {
  waiting: Set<Ticket>;
  running: Set<Ticket>;
  lastModel?: string;
}

/** Keeps every slot of every host busy, and never sends a host more than it has slots for. */
export class Slots {
  readonly #lanes = new Map<string, Lane>();
  #closed = false;

  /** Runs `work` in a slot. Its controller aborts with the claim's signal, or through `interrupt`. */
  async use<Result>(claim: Claim, work: (controller: AbortController) => Promise<Result>): Promise<Result> {
    claim.signal.throwIfAborted();
    const lane = this.#laneOf(claim.backend.host.name);
    const controller = new AbortController();
    const passOn = (): void => controller.abort(claim.signal.reason);
    claim.signal.addEventListener('abort', passOn);
    const ticket: Ticket = { ...claim, controller, arrivedAt: performance.now(), start: () => {} };
    try {
      await new Promise<void>((resolve, reject) => {
        ticket.start = resolve;
        controller.signal.addEventListener('abort', () => reject(controller.signal.reason));
        lane.waiting.add(ticket);
        this.#fill(lane);
      });
      return await work(controller);
    } finally {
      claim.signal.removeEventListener('abort', passOn);
      lane.waiting.delete(ticket);
      lane.running.delete(ticket);
      this.#fill(lane);
    }
  }

  runningOn(hostName: string): number {
    return this.#lanes.get(hostName)?.running.size ?? 0;
  }

  /** Ends the waiting and running calls for which `reasonFor` gives an error, and starts what now can. */
  interrupt(reasonFor: (backend: Backend) => Error | undefined): void {
    for (const lane of this.#lanes.values()) {
      for (const ticket of [...lane.waiting, ...lane.running]) {
        const reason = reasonFor(ticket.backend);
        if (!reason) continue;
        lane.waiting.delete(ticket);
        ticket.controller.abort(reason);
      }
      this.#fill(lane);
    }
  }

  /** Starts nothing more. */
  close(): void {
    this.#closed = true;
  }

  get busy(): boolean {
    return [...this.#lanes.values()].some(({ running }) => running.size > 0);
  }

  #laneOf(hostName: string): Lane {
    let lane = this.#lanes.get(hostName);
    if (!lane) this.#lanes.set(hostName, (lane = { waiting: new Set(), running: new Set() }));
    return lane;
  }

  #fill(lane: Lane): void {
    for (let ticket; !this.#closed && (ticket = nextIn(lane));) {
      lane.waiting.delete(ticket);
      lane.running.add(ticket);
      lane.lastModel = ticket.backend.model.name;
      ticket.start();
    }
  }
}

/** Urgent calls go first, then the oldest, except that the model in use keeps its turn for a while. */
function nextIn(lane: Lane): Ticket | undefined {
  const waiting = [...lane.waiting];
  const urgent = waiting.filter((ticket) => ticket.isUrgent());
  const line = urgent.length > 0 ? urgent : waiting;
  const [oldest] = line;
  if (!oldest) return undefined;

  const running = [...lane.running];
  const models = running.map(({ backend }) => backend.model.name);
  const inUse = new Set(models.length > 0 ? models : [lane.lastModel]);
  const firstForEachModel = new Map<string, Ticket>();
  for (const ticket of line) {
    const { name } = ticket.backend.model;
    if (ticket.arrivedAt <= oldest.arrivedAt + OVERTAKE_MS && !firstForEachModel.has(name))
      firstForEachModel.set(name, ticket);
  }
  const startable = [...firstForEachModel.values()].filter((ticket) => fits(ticket, running, models));
  return startable.find(({ backend }) => inUse.has(backend.model.name)) ?? startable[0];
}

function fits({ backend: { host, model }, tokens }: Ticket, running: Ticket[], models: string[]): boolean {
  if (!(host.driver.canStart?.(model, models) ?? running.length < model.slots)) return false;
  const held = running.reduce((total, ticket) => total + ticket.tokens, 0);
  return !host.sharesCache || running.length === 0 || held + tokens <= model.context;
}
