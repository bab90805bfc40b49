import { text } from 'node:stream/consumers';

/** From standard input, since the shell's history and the process list would show an argument. */
export async function readSecret(label: string): Promise<string> {
  if (!process.stdin.isTTY) return text(process.stdin);
  const { createInterface } = await import('node:readline/promises');
  process.stderr.write(`${label} (not shown): `);
  const lines = createInterface({ input: process.stdin, terminal: true });
  lines.once('SIGINT', () => process.exit(130));
  return lines.question('').finally(() => {
    lines.close();
    process.stderr.write('\n');
  });
}
