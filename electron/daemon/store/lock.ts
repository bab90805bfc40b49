import { join } from 'node:path';
import { HomeswarmError } from '../../contract/errors.ts';
import { openSqlite, SQLITE, sqliteCodeOf } from './sqlite.ts';

export class AlreadyRunning extends HomeswarmError {
  constructor(home: string) {
    super('refused', `Another Homeswarm daemon is using ${home}. Stop it with \`homeswarm stop\`.`);
  }
}

/**
 * Makes this the only daemon of a home folder, and returns the function that lets go.
 * SQLite's file lock is one that all three systems release when its holder dies, so no pid has to be trusted.
 */
export function takeLock(home: string): () => void {
  const file = openSqlite(join(home, 'daemon.lock'));
  try {
    // The short wait settles a tie, in which each starter would otherwise see the other and give up.
    file.exec('PRAGMA busy_timeout = 100; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    file.close();
    throw sqliteCodeOf(error) === SQLITE.busy ? new AlreadyRunning(home) : error;
  }
  return () => file.close();
}
