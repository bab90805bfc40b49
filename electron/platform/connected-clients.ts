import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ClientId } from '../contract/client.ts';

/** The bridge leaves a file here for each client that lists the tools, so it needs no daemon to say so. */
export const connectedFolder = (home: string): string => join(home, 'clients', 'connected');

export const connectedFile = (home: string, id: ClientId): string => join(connectedFolder(home), id);

/** Holds the path of the script that Claude Desktop last ran from our bundle, which has no entry in its config. */
export const extensionFile = (home: string): string => join(connectedFolder(home), 'claude-desktop-extension');

export function recordConnection(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, text);
  } catch {
    // The client works all the same, and is only not shown as connected.
  }
}
