import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Letters and digits that look random and are the same in each run. No scanner finds a key in this file. */
export const madeUp = (length: number, seed = ''): string =>
  createHash('shake256', { outputLength: 2 * length })
    .update(`${length}${seed}`)
    .digest('base64')
    .replace(/\W/g, '')
    .slice(0, length);

export const TOKENS = {
  GitHub: `ghp_${madeUp(36)}`,
  npm: `npm_${madeUp(36, 'npm')}`,
  AWS: `AKIA${madeUp(16).toUpperCase()}`,
  Slack: `xoxb-${'2'.repeat(12)}-${'4'.repeat(12)}-${madeUp(24)}`,
  Google: `AIza${madeUp(35)}`,
  OpenAI: `sk-proj-${madeUp(74)}T3BlbkFJ${madeUp(74, 'end')}`,
  Stripe: `sk_live_${madeUp(24, 'Stripe')}`,
  'a JWT': `eyJ${madeUp(20)}.eyJ${madeUp(40)}.${madeUp(43)}`,
};

/** The bytes of every file in a folder, as one who copied it could search them. */
export const storedIn = (folder: string): string =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== 'daemon.lock')
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'))
    .join('\n');
