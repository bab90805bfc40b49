import { HomeswarmError } from '../../contract/errors.ts';
import { formatBytes } from '../../contract/text.ts';
import type { Database } from './database.ts';
import type { SettingsStore } from './settings.ts';

export class Scratch {
  constructor(
    private readonly database: Database,
    private readonly settings: SettingsStore,
  ) {}

  /** Values never expire, so they are refused before they leave no room for work. */
  set(key: string, value: string): void {
    const most = (this.settings.current.storageLimitMib * 2 ** 20) / 2;
    const others = 'SELECT total(octet_length(value)) AS bytes FROM scratch WHERE key != ?';
    const bytes = Buffer.byteLength(value);
    if (
      this.database.usedBytes + bytes > most &&
      this.database.get<{ bytes: number }>(others, key)!.bytes + bytes > most
    ) {
      const remedy =
        'Free some with scratch_delete, or have the user run `homeswarm settings set storageLimitMib SIZE`.';
      throw new HomeswarmError('too_large', `Scratch values may take ${formatBytes(most)} together.`, { remedy });
    }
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
