import { quoteCommand } from '../../../contract/command-line.ts';
import type { ProgramResult } from '../../../platform/processes/run-program.ts';

const NAMED_FILES = 3;

/** No system says that its sandbox was the cause. These are the ways in which programs report what it does. */
const DENIAL =
  /\bE(ACCES|PERM|ROFS|NOENT|BUSY|CONNREFUSED|NETUNREACH|AI_AGAIN|NOTFOUND)\b|permission denied|not permitted|read-only|no such file|(cannot|could not) find|resource busy|refused|unreachable|resolv|name resolution|forbidden|\b403\b|proxy|cannot connect|fetch failed|environment variable|is not set|KeyError|only add regular files/i;

export const mayBeDenial = ({ passed, output }: ProgramResult): boolean => !passed && DENIAL.test(output);

export function adviceOn(command: string, secrets: string[]): string {
  const hidden = secrets.length > 0 ? `, ${secrets.slice(0, NAMED_FILES).join(', ')}` : '';
  return (
    `It ran in the sandbox, without the home folder, keys in variables${hidden} and hosts that are not allowed. ` +
    'If it needs those, the user can allow a path (read, file) or a host (fetch), or lift the sandbox with: ' +
    `homeswarm allow unconfined ${quoteCommand(command)}`
  );
}
