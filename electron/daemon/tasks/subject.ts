import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { unlessThrown } from '../../contract/errors.ts';
import type { Subject } from '../../contract/task.ts';
import { isNamed, type Source } from '../workspace/reading/source.ts';

/** A question about a whole repository is not about each of its files. */
const NAMED_FILES = 40;

/** The labels by which a task over these sources is found, the named ones first. */
export const namesOf = (sources: Source[]): string[] =>
  [...sources.filter(isNamed), ...sources.filter((source) => !isNamed(source))]
    .slice(0, NAMED_FILES)
    .map(({ label }) => label);

/** The full path for each of these labels that is a file now. A diff or a command's output has none. */
export function pathsOf({ folder }: Subject, labels: string[]): [label: string, path: string][] {
  if (folder === undefined) return [];
  return [...new Set(labels)]
    .map((label): [string, string] => [label, resolve(folder, label)])
    .filter(([, path]) => unlessThrown(() => statSync(path).isFile()));
}
