import { randomInt } from 'node:crypto';
import { HomeswarmError } from '../../../../contract/errors.ts';

/** Eight digits, as `1234-5678`. */
export const newCode = (): string => readCode(String(randomInt(1e8)).padStart(8, '0'));

/** A slip of the hand is refused here, where it costs none of the code's tries. */
export function readCode(typed: string): string {
  const digits = typed.normalize('NFKC').replace(/[\s\p{Pd}]/gu, '');
  if (/^\d{8}$/.test(digits)) return `${digits.slice(0, 4)}-${digits.slice(4)}`;
  throw new HomeswarmError(
    'invalid',
    'A code is eight digits, such as 1234-5678. The other machine shows one under Hosts, or with `homeswarm share`.',
  );
}
