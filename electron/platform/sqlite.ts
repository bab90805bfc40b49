import { createRequire } from 'node:module';
import type { DatabaseSync } from '@photostructure/sqlite';

export type Sqlite = InstanceType<typeof DatabaseSync>;

/** Node 20 has no node:sqlite, and Node 22 warns about it on stderr. The package has the same API. */
export function openSqlite(path: string, options: { readOnly?: boolean } = {}): Sqlite {
  const name = parseInt(process.versions.node, 10) >= 24 ? 'node:sqlite' : '@photostructure/sqlite';
  const sqlite = createRequire(import.meta.url)(name) as { DatabaseSync: typeof DatabaseSync };
  return new sqlite.DatabaseSync(path, options);
}

/** The primary result code of an SQLite error. */
export const sqliteCodeOf = (error: unknown): number => ((error as { errcode?: number }).errcode ?? 0) & 0xff;

export const SQLITE = { busy: 5 } as const;
