import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isInside, realPath } from '../paths.ts';

export interface Shown {
  paths: string[];
  /** Links that hiding their folder takes away, as [link, target]. */
  links: [string, string][];
}

/**
 * What to show again on Linux. The library mounts what is readable over what is writable, so a folder that holds a
 * writable one is shown entry by entry.
 */
export function shownOnLinux(readable: string[], writable: string[], hidden: string[]): Shown {
  const shown: Shown = { paths: [], links: [] };
  const show = (path: string): void => {
    // To name a hidden entry would be to show it.
    if (hidden.includes(path) || writable.some((folder) => isInside(folder, path))) return;
    if (!writable.some((folder) => isInside(path, folder))) return void shown.paths.push(path);
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      const inner = join(path, entry.name);
      if (entry.isSymbolicLink()) shown.links.push([inner, realPath(inner)]);
      else show(inner);
    }
  };
  for (const path of readable) {
    const real = realPath(path);
    if (real !== path) shown.links.push([path, real]);
    show(real);
  }
  return shown;
}
