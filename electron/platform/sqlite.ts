import { createRequire } from 'node:module';
import type { DatabaseSync } from '@photostructure/sqlite';

export type Sqlite = InstanceType<typeof DatabaseSync>;

/** Node's own SQLite is complete from 22.16. The package has the same API, but macOS lets no other app load it. */
export function openSqlite(path: string, options: { readOnly?: boolean } = {}): Sqlite {
  const isBuiltIn = process.versions.node.localeCompare('22.16', 'en', { numeric: true }) >= 0;
  const sqlite = loadQuietly(isBuiltIn ? 'node:sqlite' : '@photostructure/sqlite');
  return new (sqlite as { DatabaseSync: typeof DatabaseSync }).DatabaseSync(path, options);
}

/** Node would tell the user, on stderr, that the module is experimental. */
function loadQuietly(name: string): unknown {
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => undefined;
  try {
    return createRequire(import.meta.url)(name);
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** The primary result code of an SQLite error. */
export const sqliteCodeOf = (error: unknown): number => ((error as { errcode?: number }).errcode ?? 0) & 0xff;

export const SQLITE = { busy: 5 } as const;
