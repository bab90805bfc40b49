import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Caller } from '../contract/caller.ts';

/** Only the bridge sees the client's variables, which may move its folder. */
export function clientDataOf(client: string | undefined): Caller['clientData'] {
  const { CLAUDE_CONFIG_DIR, GEMINI_CLI_HOME } = process.env;
  if (client === 'claude-code') return { client, folder: resolve(CLAUDE_CONFIG_DIR || resolve(homedir(), '.claude')) };
  if (client?.startsWith('gemini-cli'))
    return { client: 'gemini', folder: resolve(GEMINI_CLI_HOME || homedir(), '.gemini') };
  return undefined;
}
