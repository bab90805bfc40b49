import type { Grant } from '../../../contract/grant.ts';
import type { Database } from '../../store/database.ts';
import type { Vault } from '../../store/vault.ts';
import { sameAs } from './requests.ts';
import { openedValue, storedValue } from './sealed-values.ts';

// A timer stands still while the machine sleeps.
const LONGEST_TIMER_MS = 60_000;

/** The grants that hold now. They are read at every use of a file, so they are kept in memory too. */
export class StoredGrants {
  #all: Grant[] = [];
  #rows = new Map<Grant, number>();
  #timer?: NodeJS.Timeout;

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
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
  save(grant: Grant): void {
    const { kind, value, createdAt, client = '', expiresAt } = grant;
    this.database.run(
      `INSERT INTO grants (rowid, kind, value, created_at, client, expires_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
       ON CONFLICT DO UPDATE SET value = ?3, expires_at = ?6`,
      ...[this.#rowOf(grant), kind, storedValue(this.vault, kind, value), createdAt, client, expiresAt],
    );
    this.#load();
  }

  remove(grant: Grant): void {
    this.database.run('DELETE FROM grants WHERE rowid = ?', this.#rowOf(grant));
    this.#load();
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  #rowOf(grant: Grant): number | undefined {
    const known = this.#all.find(sameAs(grant));
    return known && this.#rows.get(known);
  }

  #load(): void {
    const sql =
      'SELECT rowid AS row, kind, value, created_at AS createdAt, client, expires_at AS expiresAt FROM grants ORDER BY rowid';
    this.#rows.clear();
    for (const { row, client, expiresAt, ...stored } of this.database.all<Grant & { row: number }>(sql)) {
      const value = openedValue(this.vault, stored.kind, stored.value);
      if (value)
        this.#rows.set({ ...stored, value, client: client || undefined, expiresAt: expiresAt ?? undefined }, row);
    }
    this.#all = [...this.#rows.keys()];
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
