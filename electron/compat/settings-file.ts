import { readFileSync, statSync } from 'node:fs';
import { HomeswarmError } from '../contract/errors.ts';
import { formatBytes } from '../contract/text.ts';

/** @limit {bytes} The config file of local-swarm-mcp, or the `.env` of `stream` */
export const MAX_SETTINGS_BYTES = 2 ** 20;

/** The text of a file of settings that the user wrote, with plain line ends. */
export function readSettingsFile(path: string): string {
  const refuse = (problem: string): HomeswarmError => new HomeswarmError('invalid', `${path} ${problem}.`);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw refuse(`${stats ? 'is not a file' : 'does not exist'}. Check the path`);
  if (stats.size > MAX_SETTINGS_BYTES)
    throw refuse(`is over ${formatBytes(MAX_SETTINGS_BYTES)}, so it is no file of settings`);
  const bytes = readFileSync(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw refuse('is not UTF-8 text. Save it with that encoding');
  }
}
