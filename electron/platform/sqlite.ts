import { createRequire } from 'node:module';
import type { DatabaseSync } from '@photostructure/sqlite';

export type Sqlite = InstanceType<typeof DatabaseSync>;

let sqlite: { DatabaseSync: typeof DatabaseSync } | undefined;

export function openSqlite(path: string, options: { readOnly?: boolean } = {}): Sqlite {
  return new (sqlite ??= loadSqlite()).DatabaseSync(path, options);
}

/** Node's own is complete from 22.16. The package has the same API, but macOS does not let Claude Desktop load it. */
function loadSqlite(): NonNullable<typeof sqlite> {
  const isBuiltIn = process.versions.node.localeCompare('22.16', 'en', { numeric: true }) >= 0;
  // Node would tell the user, on stderr, that its own is experimental.
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => undefined;
  try {
    return createRequire(import.meta.url)(isBuiltIn ? 'node:sqlite' : '@photostructure/sqlite') as NonNullable<
      typeof sqlite
    >;
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** The primary result code of an SQLite error. */
export const sqliteCodeOf = (error: unknown): number => ((error as { errcode?: number }).errcode ?? 0) & 0xff;

export const SQLITE = { busy: 5 } as const;
