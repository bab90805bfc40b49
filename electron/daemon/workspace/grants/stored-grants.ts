import type { Grant } from '../../../contract/grant.ts';
import type { Database } from '../../store/database.ts';

// A timer stands still while the machine sleeps.
const LONGEST_TIMER_MS = 60_000;

/** The grants that hold now. They are read at every use of a file, so they are kept in memory too. */
export class StoredGrants {
  #all: Grant[] = [];
  #timer?: NodeJS.Timeout;

  constructor(
    private readonly database: Database,
    private readonly onExpired: (grant: Grant) => void,
  ) {
    this.#load();
  }

  /** Oldest first. */
  list(): Grant[] {
    const now = Date.now();
    return this.#all.filter(({ expiresAt = Infinity }) => expiresAt > now);
  }

  /** One that is there already keeps its place, and takes the new end. */
  save({ kind, value, createdAt, client = '', expiresAt }: Grant): void {
    this.database.run(
      `INSERT INTO grants (kind, value, created_at, client, expires_at) VALUES (?1, ?2, ?3, ?4, ?5)
       ON CONFLICT DO UPDATE SET expires_at = ?5`,
      ...[kind, value, createdAt, client, expiresAt],
    );
    this.#load();
  }

  remove({ kind, value, client = '' }: Grant): void {
    this.database.run('DELETE FROM grants WHERE kind = ? AND value = ? AND client = ?', kind, value, client);
    this.#load();
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  #load(): void {
    const sql =
      'SELECT kind, value, created_at AS createdAt, client, expires_at AS expiresAt FROM grants ORDER BY rowid';
    this.#all = this.database
      .all<Grant>(sql)
      .map((row) => ({ ...row, client: row.client || undefined, expiresAt: row.expiresAt ?? undefined }));
    const next = this.#all.reduce((first, { expiresAt = Infinity }) => Math.min(first, expiresAt), Infinity);
    if (next < Infinity) this.#expireIn(next - Date.now());
  }

  #expireIn(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#expire(), Math.max(0, Math.min(ms, LONGEST_TIMER_MS))).unref();
  }

  #expire(): void {
    const holding = this.list();
    try {
      for (const grant of this.#all.filter((each) => !holding.includes(each))) {
        this.remove(grant);
        this.onExpired(grant);
      }
      this.#load();
    } catch {
      // On a full disk its row stays for now, and `list` leaves it out all the same.
      this.#expireIn(LONGEST_TIMER_MS);
    }
  }
}
