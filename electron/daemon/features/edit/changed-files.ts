import { resolve } from 'node:path';
import type { ChangedFile } from '../../../contract/findings.ts';
import { getOrCreate } from '../../../contract/maps.ts';
import { sum } from '../../../contract/sum.ts';
import type { FileChange } from '../../../contract/task.ts';
import { isInside, relativeTo, withSlashes } from '../../../platform/paths.ts';
import type { TaskDeps } from '../../tasks/deps.ts';

/** Each file of a task with its diffs and the state that it is in, and the folder that their labels start from. */
export function changedFilesOf(
  { tasks, journal }: Pick<TaskDeps, 'tasks' | 'journal'>,
  id: string,
): { folder?: string; files: ChangedFile[] } {
  const { changes = [], files: overall } = tasks.get(id);
  const byLabel = new Map<string, FileChange[]>();
  for (const change of changes) getOrCreate(byLabel, change.path, () => []).push(change);
  const states = journal.statesOf(id);
  const folder = tasks.subjectOf(id).folder ?? folderOf([...byLabel.keys()], [...states.keys()]);

  const fileOf = (label: string, path: string | undefined, own: FileChange[] = []): ChangedFile => {
    const state = path === undefined ? undefined : states.get(path);
    return {
      label,
      path: state && path,
      state: state === 'proposed' && overall === 'undone' ? 'undone' : (state ?? 'not kept'),
      diffs: own.map(({ diff }) => diff),
      added: sum(own.map(({ added }) => added)),
      removed: sum(own.map(({ removed }) => removed)),
    };
  };
  const withDiffs = [...byLabel].map(([label, own]) => fileOf(label, resolve(folder ?? '', label), own));
  const shown = new Set(withDiffs.map(({ path }) => path));
  const others = [...states.keys()]
    .filter((path) => !shown.has(path))
    .map((path) => fileOf(folder && isInside(folder, path) ? relativeTo(folder, path) : withSlashes(path), path));
  return { folder, files: [...withDiffs, ...others] };
}

/** For a task that has not recorded it: the folder under which most labels are among its paths. */
function folderOf(labels: string[], paths: string[]): string | undefined {
  const known = new Set(paths);
  const candidates = labels
    .slice(0, 20)
    .flatMap((label) =>
      paths
        .filter((path) => withSlashes(path).endsWith(`/${label}`))
        .map((path) => resolve(path.slice(0, -label.length))),
    );
  const hitsOf = (folder: string): number => labels.filter((label) => known.has(resolve(folder, label))).length;
  return [...new Set(candidates)].map((folder) => ({ folder, hits: hitsOf(folder) })).sort((a, b) => b.hits - a.hits)[0]
    ?.folder;
}
