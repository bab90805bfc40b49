import { HomeswarmError } from '../../contract/errors.ts';
import { migrations } from './migrations.ts';
import { openSqlite, SQLITE, sqliteCodeOf, type Sqlite } from './sqlite.ts';

type Value = string | number | Uint8Array | null | undefined;
type Statement = ReturnType<Sqlite['prepare']>;

export class Database {
  readonly #sqlite: Sqlite;
  readonly #statements = new Map<string, Statement>();

  constructor(path: string) {
    this.#sqlite = openSqlite(path);
    try {
      this.#migrate(path);
    } catch (error) {
      this.#sqlite.close();
      if (sqliteCodeOf(error) !== SQLITE.corrupt && sqliteCodeOf(error) !== SQLITE.notADatabase) throw error;
      const message = `${path} is damaged and was left as it is. Restore a backup, or move it away to start afresh.`;
      throw new HomeswarmError('failed', message, { cause: error });
    }
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.#prepare(sql).run(...values.map(orNull)).changes);
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepare(sql).all(...values.map(orNull)) as Row[];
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

  close(): void {
    this.#sqlite.close();
  }

  #prepare(sql: string): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.#sqlite.prepare(sql)));
    return statement;
  }

  #migrate(path: string): void {
    const version = this.get<{ user_version: number }>('PRAGMA user_version')!.user_version;
    if (version > migrations.length) {
      const formats = `it has format ${version}, and this version reads up to ${migrations.length}`;
      throw new HomeswarmError('refused', `${path} was written by a newer Homeswarm: ${formats}. Update Homeswarm.`);
    }
    // NORMAL survives any crash of ours. A power cut can lose the last commits but never damages the file.
    this.#sqlite.exec(`PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
      PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 8388608`);
    migrations.slice(version).forEach((sql, index) => {
      this.transaction(() => this.#sqlite.exec(`${sql}; PRAGMA user_version = ${version + index + 1}`));
    });
  }
}

const orNull = (value: Value): Exclude<Value, undefined> => value ?? null;
