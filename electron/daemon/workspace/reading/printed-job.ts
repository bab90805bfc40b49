import { stripVTControlCharacters } from 'node:util';
import { outputWithoutSecrets, withoutSecrets } from '../secrets/masks.ts';
import { hasLogName } from './formats.ts';

/** What a program printed. `origin` is its command, or the file that it is about. */
export interface Printed {
  label: string;
  text: string;
  origin?: string;
}

export async function run(all: Printed[]): Promise<(Printed & { isMasked: boolean })[]> {
  const masked = [];
  for (const { label, text: raw, origin } of all) {
    // A colour code in the middle of a key would hide it.
    const plain = stripVTControlCharacters(raw);
    const shown = await outputWithoutSecrets(plain, origin);
    // A log's values need no quotes to count.
    const text = hasLogName(label) ? await withoutSecrets(shown, label) : shown;
    masked.push({ label, text, isMasked: text !== plain });
  }
  return masked;
}
