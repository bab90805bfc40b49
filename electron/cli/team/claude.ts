import type { ChildProcess } from 'node:child_process';
import { delimiter, isAbsolute, join } from 'node:path';
import spawn from 'cross-spawn';
import which from 'which';
import { NO_CLAUDE, type TerminalLaunch } from '../../contract/team.ts';
import { refuseBatchTricks } from '../../platform/processes/start-program.ts';

/** Gives the terminal to Claude Code. */
export function claudeOnTerminal({ args, cwd, env }: TerminalLaunch, firstMessage?: string): ChildProcess {
  const path = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  // By full paths, since for a bare name Windows looks in the project first, where a model can write.
  const file = path.map((folder) => which.sync(join(folder, 'claude'), { nothrow: true })).find(Boolean);
  if (!file) throw NO_CLAUDE;
  const words = firstMessage ? [...args, '--', firstMessage] : args;
  refuseBatchTricks(file, words);
  return spawn(file, words, { cwd, env: { ...env, ELECTRON_RUN_AS_NODE: undefined }, stdio: 'inherit' });
}
