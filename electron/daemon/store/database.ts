import { existsSync, statSync } from 'node:fs';
import { describeError, HomeswarmError } from '../../contract/errors.ts';
import { getOrCreate } from '../../contract/maps.ts';
import { openSqlite, type Sqlite } from '../../platform/sqlite.ts';
import { migrations } from './migrations.ts';
import { Reserve } from './reserve.ts';

type Value = string | number | Uint8Array | null | undefined;
type Statement = ReturnType<Sqlite['prepare']>;

export class Database {
  /** One in memory has no disk to fill. */
  readonly reserve?: Reserve;
  readonly #sqlite: Sqlite;
  readonly #statements = new Map<string, Statement>();

  constructor(private readonly path: string) {
    if (path !== ':memory:') this.reserve = new Reserve(`${path}-reserve`);
    if (existsSync(path) && existsSync(`${path}-wal`)) this.#explained(() => lookFirst(path));
    this.#sqlite = openSqlite(path);
    try {
      this.#explained(() => this.#migrate());
    } catch (error) {
      this.#sqlite.close();
      throw error;
    }
  }

  /** The size of the file, once the log is written into it. */
  get bytes(): number {
    return this.#bytesOf('page_count');
  }

  get logBytes(): number {
    return statSync(`${this.path}-wal`, { throwIfNoEntry: false })?.size ?? 0;
  }

  get usedBytes(): number {
    return this.bytes - this.#bytesOf('freelist_count');
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.#explained(() => this.#prepare(sql).run(...values.map(toColumn))).changes);
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    const rows = this.#explained(() => this.#prepare(sql).all(...values.map(toColumn)) as Record<string, unknown>[]);
    return rows.map(fromColumns) as Row[];
  }

  transaction<Result>(work: () => Result): Result {
    this.run('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      // On a full disk SQLite has rolled back by itself.
      if (this.#sqlite.isTransaction) this.run('ROLLBACK');
      throw error;
    }
  }

  /** On the disk when it returns, so that it outlasts a power cut too. */
  durableTransaction(work: () => void): void {
    this.#sqlite.exec('PRAGMA synchronous = FULL');
    try {
      this.transaction(work);
    } finally {
      this.#sqlite.exec('PRAGMA synchronous = NORMAL');
    }
  }

  /** On a full disk it spends the reserve. */
  vitalTransaction(work: () => void): void {
    try {
      this.transaction(work);
    } catch (error) {
      if (describeError(error).code !== 'disk_full') throw error;
      this.reserve?.release();
      this.transaction(work);
    }
  }

  /** Leaves everything in the one file, so that a copy of it is a backup. Node 20's binding would not. */
  close(): void {
    try {
      this.#sqlite.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // On a full disk it stays in the write-ahead log, where the next start finds it.
    }
    this.#sqlite.close();
  }

  #bytesOf(pages: string): number {
    const sql = `SELECT ${pages} * page_size AS bytes FROM pragma_${pages}, pragma_page_size`;
    return this.get<{ bytes: number }>(sql)!.bytes;
  }

  #prepare(sql: string): Statement {
    return getOrCreate(this.#statements, sql, () => this.#sqlite.prepare(sql));
  }

  /** Damage shows only when its page is read, and the bindings do not give every such error its code. */
  #explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!/malformed|not a database/.test((error as Error).message)) throw error;
      const remedy = 'Run `homeswarm stop`, then restore a backup, or move it away to start afresh.';
      throw new HomeswarmError('failed', `${this.path} is damaged and was left as it is. ${remedy}`, { cause: error });
    }
  }

  #migrate(): void {
    const version = knownFormatOf(this.#sqlite, this.path);
    // NORMAL survives any crash of ours. A power cut can lose the last commits but never damages the file.
    this.#sqlite.exec(`PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
      PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 8388608`);
    migrations.slice(version).forEach((sql, index) => {
      this.transaction(() => this.#sqlite.exec(`${sql}; PRAGMA user_version = ${version + index + 1}`));
    });
  }
}

function knownFormatOf(sqlite: Sqlite, path: string): number {
  const { user_version: version } = sqlite.prepare('PRAGMA user_version').get() as { user_version: number };
  if (version <= migrations.length) return version;
  const formats = `it has format ${version}, and this version reads up to ${migrations.length}`;
  throw new HomeswarmError('refused', `${path} was written by a newer Homeswarm: ${formats}. Update Homeswarm.`);
}

/** A connection that may write folds the log of a crash into the file as it closes, even if it only read. */
function lookFirst(path: string): void {
  const sqlite = openSqlite(path, { readOnly: true });
  try {
    knownFormatOf(sqlite, path);
  } finally {
    sqlite.close();
  }
}

// The bindings end a string at its first NUL, so such a string is stored as this mark and its JSON.
const ESCAPED = '\x01';

function toColumn(value: Value): Exclude<Value, undefined> {
  const needsEscape = typeof value === 'string' && (value.includes('\0') || value.startsWith(ESCAPED));
  return needsEscape ? ESCAPED + JSON.stringify(value) : (value ?? null);
}

function fromColumns(row: Record<string, unknown>): Record<string, unknown> {
  for (const [column, value] of Object.entries(row)) {
    if (typeof value === 'string' && value.startsWith(ESCAPED)) row[column] = JSON.parse(value.slice(1));
  }
  return row;
}
