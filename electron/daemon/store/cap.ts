import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Database } from './database.ts';
import type { SavedResults } from './saved-results.ts';

/** Making some room to spare saves doing it again after each task. */
const AIM = 0.9;
/** Whoever waits for a result has this long to fetch it. */
const FRESH_MS = 60 * 60_000;
const TURN_MS = 20;
const FREED_PAGES = 1000;

/** A task that wrote or proposed files holds what undoes or applies that, so only its time ends it. */
export const WITHOUT_FILES = 'finished_at IS NOT NULL AND files IS NULL';

interface Removable {
  at: number;
  remove(): void;
}

interface Rows {
  table: string;
  /** When it was last of use. */
  at: string;
  where?: string;
}

const PARTS: Rows = { table: 'part_results', at: 'created_at' };
const INPUTS: Rows = {
  table: 'task_inputs',
  at: '(SELECT finished_at FROM tasks WHERE seq = task_seq)',
};
const WORK: Rows[] = [
  { table: 'tasks', at: 'finished_at', where: WITHOUT_FILES },
  { table: 'sessions', at: 'used_at' },
  { table: 'stream_conversations', at: 'used_at' },
];

/** Keeps the database and the saved results together under a size, by removing the oldest of what can be spared. */
export class Cap {
  constructor(
    private readonly database: Database,
    private readonly savedResults: SavedResults,
  ) {}

  /** Says whether they are under it now. Other calls go on meanwhile. */
  async enforce(mostBytes: number, signal: AbortSignal): Promise<boolean> {
    if (this.database.bytes + this.database.logBytes + this.savedResults.bytes <= mostBytes) return true;
    const used = (): number => this.database.usedBytes + this.savedResults.bytes;
    let turnEnd = 0;
    const giveWay = async (): Promise<void> => {
      if (performance.now() < turnEnd) return;
      await nextTurn();
      signal.throwIfAborted();
      turnEnd = performance.now() + TURN_MS;
    };

    // What only saves time goes before any result does.
    for (const list of [() => this.#spare(), () => this.#oldWork()]) {
      for (const each of used() > mostBytes ? list().sort((a, b) => a.at - b.at) : []) {
        await giveWay();
        if (used() <= AIM * mostBytes) break;
        each.remove();
      }
    }
    for (let last = Infinity; this.database.bytes < last;) {
      last = this.database.bytes;
      await giveWay();
      this.database.all(`PRAGMA incremental_vacuum(${FREED_PAGES})`);
    }
    // The file shrinks only once the log is written into it.
    this.database.all('PRAGMA wal_checkpoint(TRUNCATE)');
    return used() <= mostBytes;
  }

  #spare(): Removable[] {
    return [...this.#rows(PARTS, this.#atWorkSince()), ...this.#rows(INPUTS, Infinity)];
  }

  #oldWork(): Removable[] {
    const before = Date.now() - FRESH_MS;
    const files = this.savedResults.savedBefore(Math.min(before, this.#atWorkSince()));
    return [...files, ...WORK.flatMap((rows) => this.#rows(rows, before))];
  }

  /** What was cached or saved since then may be what keeps a running task from doing a step twice. */
  #atWorkSince(): number {
    const sql = 'SELECT min(created_at) AS at FROM tasks WHERE finished_at IS NULL AND started_at IS NOT NULL';
    return this.database.get<{ at: number | null }>(sql)!.at ?? Date.now();
  }

  #rows({ table, at, where = 'TRUE' }: Rows, before: number): Removable[] {
    const matching = `FROM ${table} WHERE ${where} AND ${at} < ?`;
    return this.database.all<{ row: number; at: number }>(`SELECT rowid AS row, ${at} AS at ${matching}`, before).map(
      // It may have been used again since it was listed.
      ({ row, at }) => ({ at, remove: () => this.database.run(`DELETE ${matching} AND rowid = ?`, before, row) }),
    );
  }
}
