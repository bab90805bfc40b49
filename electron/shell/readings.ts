import { setTimeout as sleep } from 'node:timers/promises';
import type { Run } from '../api/commands.ts';
import type { DaemonEvent, Topic } from '../contract/events.ts';
import type { Readings } from './menu.ts';

const REST_MS = 250;

const PARTS = {
  async status(run) {
    const { paused, tasks, savedTokens } = await run('daemon.status', {});
    const running = tasks.running > 0 ? (await run('tasks.list', { status: 'running', limit: 5 })).tasks : [];
    return { paused, savedTokens, running, runningCount: tasks.running, queuedCount: tasks.pending };
  },
  backends: async (run) => ({ backends: await run('backends.list', {}) }),
  sharing: async (run) => ({ sharing: (await run('sharing.status', {})).on }),
  library: async (run) => ({ library: (await run('models.list', {})).models }),
  downloads: async (run) => ({ downloads: await run('downloads.list', {}) }),
  clients: async (run) => ({ clients: await run('clients.list', {}) }),
  requests: async (run) => ({ requests: await run('grants.requests', {}) }),
} satisfies Record<string, (run: Run) => Promise<Partial<Readings>>>;

type Part = keyof typeof PARTS;

const ALL_PARTS = Object.keys(PARTS) as Part[];

const PARTS_OF_TOPIC: Partial<Record<Topic, Part[]>> = {
  hosts: ['backends'],
  settings: ['status', 'backends'],
  models: ['backends', 'library'],
  runtime: ['library'],
  downloads: ['downloads'],
  clients: ['clients'],
  reads: ['status'],
  ledger: ['status'],
  fleet: ['sharing'],
  grants: ['requests'],
};

export const NO_READINGS: Readings = {
  paused: false,
  sharing: false,
  savedTokens: 0,
  backends: [],
  library: [],
  running: [],
  runningCount: 0,
  queuedCount: 0,
  downloads: [],
  clients: [],
  requests: [],
};

/** Keeps what the tray shows current. It reads a part when an event says that it changed, and never on a timer. */
export class Reader {
  #readings = NO_READINGS;
  readonly #answered = new Set<Part>();
  readonly #stale = new Set<Part>();
  readonly #busy = new Set<Part>();

  constructor(
    private readonly run: Run,
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Undefined until the models are known, so that the menu never claims that there are none. */
  get readings(): Readings | undefined {
    return this.#answered.has('status') && this.#answered.has('backends') ? this.#readings : undefined;
  }

  notice(event: DaemonEvent): void {
    if (event.type === 'connected') this.refresh(...ALL_PARTS);
    if (event.type === 'task') this.refresh('status');
    if (event.type === 'changed') this.refresh(...(PARTS_OF_TOPIC[event.topic] ?? []));
  }

  refresh(...parts: Part[]): void {
    for (const part of parts) {
      this.#stale.add(part);
      if (!this.#busy.has(part)) void this.#read(part);
    }
  }

  /** Each part has its own loop, so a slow one holds up no other, and a burst of events costs few reads. */
  async #read(part: Part): Promise<void> {
    this.#busy.add(part);
    while (this.#stale.delete(part)) {
      try {
        const fresh = await PARTS[part](this.run);
        this.#readings = { ...this.#readings, ...fresh };
        this.#answered.add(part);
        this.onChange();
      } catch (error) {
        this.onError(error);
      }
      await sleep(REST_MS);
    }
    this.#busy.delete(part);
  }
}
