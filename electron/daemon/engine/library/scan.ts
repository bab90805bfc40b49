import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { parseJson } from '../../../contract/json.ts';
import type { Library } from '../../../contract/model.ts';
import { formatCount } from '../../../contract/text.ts';
import { withSlashes } from '../../../platform/paths.ts';
import type { ModelFolder } from './folders.ts';
import type { LocalFile } from './headers.ts';

/** @limit {levels} How deep a folder is searched for models */
const MOST_DEPTH = 6;
const MOST_FOLDERS = 5000;
const MOST_MANIFEST_BYTES = 2 ** 20;
// The hub's cache names its files by hash under `blobs`, and links to them from `snapshots`.
const NO_MODELS_INSIDE = /^(\.|blobs$|refs$|node_modules$|datasets--|spaces--)/;
const PART = /^(.*)-(\d{5})-of-(\d{5})\.gguf$/i;
const PROJECTOR = /mmproj/i;

export interface FoundModel {
  name: string;
  source: ModelFolder['source'];
  /** In order. */
  parts: LocalFile[];
  /** Vision parts that lie beside it. */
  projectors: LocalFile[];
  /** The same for every link to one file. */
  realPath: string;
}

export interface Scan {
  found: FoundModel[];
  skipped: Library['skipped'];
}

/** Finds the models in a folder without opening any of them. */
export async function scanFolder({ path, source }: ModelFolder): Promise<Scan> {
  const scan: Scan = { found: [], skipped: [] };
  const add = async (name: string, paths: string[], projectorPaths: string[]): Promise<void> => {
    const parts = await Promise.all(paths.map(regularFile));
    const missing = paths.find((_, index) => !parts[index]);
    if (missing) {
      const cause =
        paths.length > 1 ? `Its part ${basename(missing)} is missing` : 'It is a broken link, or not a file';
      return void scan.skipped.push({ path: paths[0]!, error: `${cause}. Download it again.` });
    }
    const projectors = (await Promise.all(projectorPaths.map(regularFile))).filter((file) => file !== undefined);
    const realPath = await realpath(paths[0]!).catch(() => paths[0]!);
    scan.found.push({ name, source, parts: parts as LocalFile[], projectors, realPath });
  };

  if (source === 'ollama') {
    for (const file of (await filesByFolder(join(path, 'manifests'), scan)).flat()) {
      const [model, projector] = await blobsOf(file, path);
      if (model) await add(ollamaName(relative(join(path, 'manifests'), file)), [model], projector ? [projector] : []);
    }
  } else {
    const folders = (await filesByFolder(path, scan)).map((files) => files.filter((file) => /\.gguf$/i.test(file)));
    const allProjectors = folders.flat().filter((file) => PROJECTOR.test(basename(file)));
    await Promise.all(
      folders.flatMap((files) =>
        [...modelsAmong(files)].map(([name, paths]) => {
          // A repository keeps a split model in a folder of its own, and the vision part above it.
          const near = [dirname(paths[0]!), paths.length > 1 && dirname(dirname(paths[0]!))];
          const projectors = allProjectors.filter((file) => near.includes(dirname(file)));
          return add(name, paths, projectors);
        }),
      ),
    );
  }
  scan.found.sort((a, b) => (a.parts[0]!.path < b.parts[0]!.path ? -1 : 1));
  scan.skipped.sort((a, b) => (a.path < b.path ? -1 : 1));
  return scan;
}

/** By name: the paths that each model must have. */
function modelsAmong(files: string[]): Map<string, string[]> {
  const models = new Map<string, string[]>();
  for (const file of files.filter((path) => !PROJECTOR.test(basename(path)))) {
    const [, name, , total] = PART.exec(basename(file)) ?? [];
    const partPath = (_: unknown, index: number): string =>
      join(dirname(file), `${name}-${String(index + 1).padStart(5, '0')}-of-${total}${file.slice(-5)}`);
    if (name && Number(total) > 0 && Number(total) < 1000)
      models.set(name, Array.from({ length: Number(total) }, partPath));
    else models.set(basename(file).slice(0, -'.gguf'.length), [file]);
  }
  return models;
}

async function filesByFolder(root: string, { skipped }: Scan): Promise<string[][]> {
  const result: string[][] = [];
  const seen = new Set<string>();
  const visit = async (folder: string, depth: number): Promise<void> => {
    const real = await realpath(folder).catch(() => undefined);
    if (!real || seen.has(real) || seen.size > MOST_FOLDERS) return;
    seen.add(real);
    const entries = (await readdir(folder, { withFileTypes: true }).catch(() => [])).filter(
      ({ name }) => !NO_MODELS_INSIDE.test(name),
    );
    result.push(entries.filter((entry) => !entry.isDirectory()).map(({ name }) => join(folder, name)));
    // A link with no extension may lead to a folder, such as one on a larger disk.
    const below = entries.filter(
      (entry) => entry.isDirectory() || (entry.isSymbolicLink() && !/\.[a-z]+$/i.test(entry.name)),
    );
    if (depth < MOST_DEPTH) await Promise.all(below.map(({ name }) => visit(join(folder, name), depth + 1)));
  };
  await visit(root, 1);
  if (seen.size > MOST_FOLDERS) {
    const error = `Only its first ${formatCount(MOST_FOLDERS)} folders were searched. Name the folder that holds the models.`;
    skipped.push({ path: root, error });
  }
  return result;
}

async function regularFile(path: string): Promise<LocalFile | undefined> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() ? { path, bytes: stats.size, modifiedAt: stats.mtimeMs } : undefined;
}

/** The model and the vision part that a manifest names. A cloud model has neither. */
async function blobsOf(manifest: string, root: string): Promise<(string | undefined)[]> {
  if (((await regularFile(manifest))?.bytes ?? Infinity) > MOST_MANIFEST_BYTES) return [];
  const text = await readFile(manifest, 'utf8').catch(() => '');
  const { layers } = (parseJson(text) ?? {}) as { layers?: ({ mediaType?: string; digest?: string } | null)[] };
  if (!Array.isArray(layers)) return [];
  return ['model', 'projector'].map((kind) => {
    const digest = layers.find((layer) => layer?.mediaType === `application/vnd.ollama.image.${kind}`)?.digest ?? '';
    return /^sha256:[0-9a-f]{64}$/.test(digest) ? join(root, 'blobs', digest.replace(':', '-')) : undefined;
  });
}

/** As `ollama list` shows it. */
const ollamaName = (manifestPath: string): string =>
  withSlashes(manifestPath)
    .replace(/^registry\.ollama\.ai\/(library\/)?/, '')
    .replace(/\/([^/]+)$/, ':$1');
