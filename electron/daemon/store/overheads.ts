import type { Overheads } from '../../contract/task.ts';
import type { Database } from './database.ts';

const DAY_MS = 24 * 60 * 60_000;

/** What clients spent on Homeswarm outside any task, as a sum for each day. */
export class OverheadStore {
  constructor(private readonly database: Database) {}

  add(kind: keyof Overheads, tokens: number): void {
    const sql = 'INSERT INTO overheads VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET tokens = tokens + excluded.tokens';
    this.database.run(sql, Math.floor(Date.now() / DAY_MS), kind, tokens);
  }

  totals(): Overheads {
    return this.database.get<Overheads>(
      `SELECT total(iif(kind = 'toolLists', tokens, 0)) AS toolLists,
         total(iif(kind = 'otherCalls', tokens, 0)) AS otherCalls FROM overheads`,
    )!;
  }

  expire(before: number): void {
    this.database.run('DELETE FROM overheads WHERE day < ?', Math.floor(before / DAY_MS));
  }
}
