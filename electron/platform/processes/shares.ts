import { realpath } from 'node:fs/promises';
import { win32 } from 'node:path';
import { HomeswarmError } from '../../contract/errors.ts';
import { isInside } from '../paths.ts';
import type { Command } from './watchdog.ts';

const isShare = (folder = ''): boolean => folder.startsWith('\\\\');

/** A folder of a share by the drive letter that the user gave it, if any. Resolving a path loses that letter. */
export async function onDrive(folder: string, resolve: (path: string) => Promise<string> = realpath): Promise<string> {
  if (!isShare(folder)) return folder;
  // From the end, where such letters usually are. A drive whose server is away is slow to say so.
  for (const letter of 'ZYXWVUTSRQPONMLKJIHGFEDBA') {
    const root = await resolve(`${letter}:\\`).catch(() => undefined);
    if (root && isInside(root, folder, win32)) return win32.join(`${letter}:\\`, win32.relative(root, folder));
  }
  return folder;
}

/** cmd.exe, which runs batch files too, cannot start in a share and would go on in C:\Windows. */
export function refuseShare({ command, cwd = '' }: Pick<Command, 'command' | 'cwd'>): void {
  if (!isShare(cwd) || !/(\.cmd|\.bat|\\cmd\.exe)$/i.test(command)) return;
  const remedy = /^\\\\wsl(\$|\.localhost)\\/i.test(cwd)
    ? 'Start the command with `wsl`, as in `wsl npm test`, or install Homeswarm in WSL.'
    : 'Give that share a drive letter with Map network drive, in File Explorer.';
  throw new HomeswarmError('refused', `${command} cannot run in ${cwd}.`, { remedy });
}
