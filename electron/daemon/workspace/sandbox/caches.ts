import { mkdir, readdir, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { sha256 } from '../../../platform/ids.ts';

/** @limit {milliseconds} How long the sandbox's unused build caches are kept */
const KEPT_MS = 14 * 86_400_000;

/** What tools write outside a project, and the variable that moves each. */
const CACHES = {
  GOCACHE: 'go-build',
  GOLANGCI_LINT_CACHE: 'golangci-lint',
  npm_config_cache: 'npm',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  CCACHE_DIR: 'ccache',
  CLANG_MODULE_CACHE_PATH: 'clang',
};

export const cacheVariables = (folder: string): Record<string, string> =>
  Object.fromEntries(Object.entries(CACHES).map(([name, part]) => [name, join(folder, part)]));

/** A project has caches of its own, since the user's unconfined builds would run what was put into theirs. */
export const cacheFolderOf = (home: string, project: string): string =>
  join(home, 'sandbox-caches', sha256(project).slice(0, 16));

/** Makes it, and removes those that have not been used for a while. */
export async function useCacheFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await utimes(folder, new Date(), new Date());
  const removeIfOld = async (other: string): Promise<void> => {
    if (Date.now() - (await stat(other)).mtimeMs > KEPT_MS) await rm(other, { recursive: true });
  };
  const all = join(folder, '..');
  await Promise.allSettled((await readdir(all)).map((name) => removeIfOld(join(all, name))));
}
