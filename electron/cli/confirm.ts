import { HomeswarmError } from '../contract/errors.ts';

export const canAsk = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

export async function agrees(question: string, byDefault: boolean): Promise<boolean> {
  const { createInterface } = await import('node:readline');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D close it without an answer.
  const answer = await new Promise<string>((resolve) =>
    terminal.on('close', () => resolve('no')).question(`${question} ${byDefault ? '[Y/n]' : '[y/N]'} `, resolve),
  );
  terminal.close();
  return answer.trim() ? /^y(es)?$/i.test(answer.trim()) : byDefault;
}

/** Returns when the user says yes. `otherwise` is the remedy for a caller that has no terminal to be asked on. */
export async function confirm(question: string, byDefault: boolean, notDone: string, otherwise: string): Promise<void> {
  if (!canAsk()) throw new HomeswarmError('refused', `${notDone} ${otherwise}`);
  if (!(await agrees(question, byDefault))) throw new HomeswarmError('cancelled', notDone);
}
