import { lstatSync, readdirSync, type Dirent, type Stats } from 'node:fs';
import { join } from 'node:path';

/** @limit Entries in each list of a folder's largest items */
const KEPT_PER_LIST = 20;
const MIB = 2 ** 20;
const STALE_MS = 30 * 24 * 60 * 60_000;

const CACHE_FOLDER =
  /^(__pycache__|\.(pytest|mypy|ruff)_cache|\.tox|\.cache|\.gradle|\.next|\.turbo|\.parcel-cache|node_modules)$/;
const MAIN_FILE = /\.(py|toml|json|[cm]?[jt]sx?|go|rs|java|kt|cs|rb|php|swift|c|cc|cpp)$/i;

interface Entry {
  /** From the surveyed folder, with forward slashes, and one at the end of a folder's. */
  path: string;
  bytes: number;
}

/** The largest entries of one kind, and the figures of them all. */
interface Tally {
  count: number;
  bytes: number;
  largest: Entry[];
}

const KINDS = [
  ...(['entries', 'files', 'overTenMb', 'stale', 'mainFiles', 'logs', 'bigLogs'] as const),
  ...(['backups', 'leftovers', 'caches', 'pythonCaches', 'environments', 'emptyFolders', 'unreadable'] as const),
];
export type Kind = (typeof KINDS)[number];

export interface Survey {
  tallies: Record<Kind, Tally>;
  folders: number;
  /** Every name in the folder itself. */
  names: string[];
}

/** Measures a folder. It follows no link, reads no file, and leaves out Homeswarm's own `home`. */
export function run({ root, home }: { root: string; home: string }): Survey {
  const tallies = Object.fromEntries(KINDS.map((kind) => [kind, { count: 0, bytes: 0, largest: [] as Entry[] }]));
  const survey = { tallies: tallies as Survey['tallies'], folders: 0, names: readdirSync(root).sort() };

  function add(kind: Kind, path: string, bytes: number): void {
    const tally = survey.tallies[kind];
    tally.count++;
    tally.bytes += bytes;
    if (tally.largest.length === KEPT_PER_LIST && bytes <= tally.largest.at(-1)!.bytes) return;
    tally.largest = [...tally.largest, { path, bytes }].sort((a, b) => b.bytes - a.bytes).slice(0, KEPT_PER_LIST);
  }

  /** What Git, a cache or an environment holds is `managed`: counted, but no candidate of its own. */
  function measure(path: string, entry: Dirent, managed: boolean): number {
    try {
      if (entry.isDirectory()) return join(root, path) === home ? 0 : measureFolder(`${path}/`, entry.name, managed);
      const stats = lstatSync(join(root, path));
      for (const kind of kindsOf(path, stats, managed)) add(kind, path, stats.size);
      return stats.size;
    } catch {
      add('unreadable', path, 0);
      return 0;
    }
  }

  function measureFolder(path: string, name: string, managed: boolean): number {
    const entries = readdirSync(join(root, path), { withFileTypes: true });
    const isEnvironment = entries.some((entry) => entry.name === 'pyvenv.cfg' || entry.name === 'conda-meta');
    const isCache = CACHE_FOLDER.test(name);
    const inside = managed || isEnvironment || isCache || name === '.git';
    const bytes = entries.reduce((total, entry) => total + measure(path + entry.name, entry, inside), 0);
    survey.folders++;
    if (managed) return bytes;
    if (isEnvironment) add('environments', path, bytes);
    if (isCache) add('caches', path, bytes);
    if (name === '__pycache__') add('pythonCaches', path, bytes);
    if (entries.length === 0) add('emptyFolders', path, 0);
    return bytes;
  }

  for (const entry of readdirSync(root, { withFileTypes: true })) {
    add('entries', entry.name + (entry.isDirectory() ? '/' : ''), measure(entry.name, entry, false));
  }
  return survey;
}

function kindsOf(path: string, { size, atimeMs, mtimeMs }: Stats, managed: boolean): Kind[] {
  const isLog = !managed && /\.log(\.\d+)?(\.gz)?$/i.test(path);
  const holds: Partial<Record<Kind, boolean>> = {
    files: true,
    overTenMb: size > 10 * MIB,
    // Many systems do not keep the time of access current, so a recent change counts as use too.
    stale: !managed && Math.max(atimeMs, mtimeMs) < Date.now() - STALE_MS,
    mainFiles: !managed && path.split('/').length <= 2 && MAIN_FILE.test(path),
    logs: isLog,
    bigLogs: isLog && size > MIB,
    backups: !managed && /(~|\.(bak|swp|orig))$/i.test(path),
    leftovers: !managed && /\.(pyc|tmp|temp)$/i.test(path),
  };
  return KINDS.filter((kind) => holds[kind]);
}
