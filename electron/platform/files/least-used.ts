import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Keeps the newest files of a cache's folder that are within both limits. What a crash left half written goes in time too. */
export function removeLeastUsed(folder: string, mostBytes: number, mostFiles = Infinity): void {
  const files = readdirSync(folder)
    .map((name) => ({ path: join(folder, name), stats: statSync(join(folder, name), { throwIfNoEntry: false }) }))
    .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0));
  let bytes = 0;
  files.forEach(({ path, stats }, index) => {
    if ((bytes += stats?.size ?? 0) > mostBytes || index >= mostFiles) rmSync(path, { force: true });
  });
}
