import { statSync } from 'node:fs';
import { mkdir, statfs } from 'node:fs/promises';
import { HomeswarmError } from '../../../contract/errors.ts';
import { formatBytes } from '../../../contract/text.ts';

/** Left free, so that a download never takes the room that the database and the logs need. */
const RESERVE_BYTES = 64 * 2 ** 20;

/** 0 when there is no such file. */
export const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** Makes `folder`, and refuses unless its disk has `bytes` free beyond those `promised` to other downloads. */
export async function requireRoom(folder: string, what: string, bytes: number, promised = 0): Promise<void> {
  await mkdir(folder, { recursive: true });
  const { bavail, bsize, blocks } = await statfs(folder);
  const free = bavail * bsize;
  // Some network drives report no size at all.
  if (bytes === 0 || blocks === 0 || bytes + promised + RESERVE_BYTES <= free) return;
  const others = promised > 0 ? `, of which other downloads need ${formatBytes(promised)}` : '';
  const text =
    `${what} needs ${formatBytes(bytes)} of disk space, and ${folder} has ${formatBytes(free)} free${others}. ` +
    `Free at least ${formatBytes(bytes + promised + RESERVE_BYTES - free)}`;
  const message = `${text}, or set HOMESWARM_HOME to a folder on a larger disk.`;
  throw new HomeswarmError('disk_full', message, { plain: { text: `${text}.` } });
}
