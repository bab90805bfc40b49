import { stripVTControlCharacters } from 'node:util';
import { outputWithoutSecrets } from '../secrets/masks.ts';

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
    const text = await outputWithoutSecrets(plain, origin);
    masked.push({ label, text, isMasked: text !== plain });
  }
  return masked;
}
