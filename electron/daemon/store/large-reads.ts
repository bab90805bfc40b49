import { JUDGED, type StoodDown } from '../../contract/large-reads.ts';
import { sum } from '../../contract/sum.ts';
import type { Ledger } from '../../contract/task.ts';
import type { Database } from './database.ts';

const DAY_MS = 24 * 60 * 60_000;

/** The ledger of shortened reads. A `key` stands for one file in one conversation. */
export class LargeReads {
  constructor(private readonly database: Database) {}

  add(key: string, project: string, { spent, alone }: Ledger): void {
    const sql = 'INSERT INTO large_reads (key, project, at, caller_tokens, alone_tokens) VALUES (?, ?, ?, ?, ?)';
    this.database.run(sql, key, project, Date.now(), spent, alone);
  }

  /** Adds to what the latest read with this key has cost. Does nothing when there is none. */
  charge(key: string, tokens: number): void {
    const latest = 'SELECT max(seq) FROM large_reads WHERE key = ?';
    this.database.run(`UPDATE large_reads SET caller_tokens = caller_tokens + ? WHERE seq = (${latest})`, tokens, key);
  }

  /** Set while the losses in a project outweigh its gains. */
  verdictOn(project: string): StoodDown | undefined {
    const sql = `SELECT caller_tokens - alone_tokens AS lost FROM large_reads
      WHERE project = ? AND at > ? ORDER BY seq DESC LIMIT ?`;
    const since = Date.now() - JUDGED.days * DAY_MS;
    const reads = this.database.all<{ lost: number }>(sql, project, since, JUDGED.reads).map(({ lost }) => lost);
    const [losses, lostTokens] = [reads.filter((lost) => lost > 0).length, sum(reads)];
    return losses >= JUDGED.losses && lostTokens > 0 ? { project, reads: reads.length, losses, lostTokens } : undefined;
  }

  stoodDown(): StoodDown[] {
    return this.database
      .all<{ project: string }>('SELECT DISTINCT project FROM large_reads')
      .flatMap(({ project }) => this.verdictOn(project) ?? []);
  }

  expire(before: number): void {
    this.database.run('DELETE FROM large_reads WHERE at < ?', before);
  }
}
