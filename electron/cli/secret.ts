import { text } from 'node:stream/consumers';
import { HomeswarmError } from '../contract/errors.ts';

/** From standard input, since the shell's history and the process list would show an argument. */
export async function readSecret(label: string): Promise<string> {
  const secret = await (process.stdin.isTTY ? askHidden(label) : text(process.stdin));
  if (secret.trim() !== '') return secret;
  throw new HomeswarmError('invalid', `${label}: nothing came on standard input. Type it or pipe it in.`);
}

async function askHidden(label: string): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  process.stderr.write(`${label} (not shown): `);
  const lines = createInterface({ input: process.stdin, terminal: true });
  lines.once('SIGINT', () => process.exit(130));
  return lines.question('').finally(() => {
    lines.close();
    process.stderr.write('\n');
  });
}
