import { HomeswarmError } from '../../contract/errors.ts';
import type { Database } from './database.ts';

export class Scratch {
  constructor(private readonly database: Database) {}

  set(key: string, value: string): void {
    this.database.run('INSERT OR REPLACE INTO scratch VALUES (?, ?)', key, value);
  }

  get(key: string): string {
    const row = this.database.get<{ value: string }>('SELECT value FROM scratch WHERE key = ?', key);
    if (row) return row.value;
    throw new HomeswarmError('not_found', `no value stored under key "${key}". scratch_list shows the keys.`);
  }

  keys(): string[] {
    return this.database.all<{ key: string }>('SELECT key FROM scratch ORDER BY key').map(({ key }) => key);
  }

  delete(key: string): void {
    this.database.run('DELETE FROM scratch WHERE key = ?', key);
  }
}
