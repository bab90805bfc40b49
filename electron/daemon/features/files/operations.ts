// For the window, whose daemon may be on another machine. No client reaches these, since none of them is a tool.
import { opendir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import pMap from 'p-map';
import * as z from 'zod';
import { HomeswarmError, messageOf } from '../../../contract/errors.ts';
import type { ShownExcerpt } from '../../../contract/findings.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { clip } from '../../../contract/text.ts';
import { isDirectory, isInside, realPath } from '../../../platform/paths.ts';
import { operationsUsing } from '../../operations/operation.ts';
import { pickedPath } from '../../tasks/picked-files.ts';
import { readSource } from '../../workspace/reading/inputs.ts';
import { positionIn } from '../../workspace/reading/passage.ts';

const LISTED_ENTRIES = 300;
const READ_LINES = 400;
const LINE_CHARACTERS = 2000;
const BY_NAME = new Intl.Collator('en', { numeric: true, sensitivity: 'base' });

const { command } = operationsUsing<{ home: string }>();

const path = z.string().max(LIMITS.pathLength);

export interface FileEntry {
  path: string;
  name: string;
  isFolder: boolean;
  bytes?: number;
}

function openPath(given: string, home: string): string {
  const real = pickedPath(given);
  if (!isInside(realPath(home), real)) return real;
  throw new HomeswarmError('refused', `${given} is in Homeswarm's own folder, which holds its keys. Choose another.`);
}

async function entryOf(path: string): Promise<FileEntry> {
  const stats = await stat(path).catch(() => undefined);
  const bytes = stats?.isFile() ? stats.size : undefined;
  return { path, name: basename(path) || path, isFolder: stats?.isDirectory() ?? false, bytes };
}

/** Folders first. */
async function namesIn(folder: string, isWanted: (name: string) => boolean): Promise<string[]> {
  const found: { name: string; rank: number }[] = [];
  try {
    for await (const entry of await opendir(folder, { bufferSize: 512 }))
      if (isWanted(entry.name)) found.push({ name: entry.name, rank: entry.isDirectory() ? 0 : 1 });
  } catch (error) {
    const remedy = 'Choose another, or give your account the right to read it.';
    throw new HomeswarmError('refused', `${folder} cannot be opened (${messageOf(error)}).`, { remedy });
  }
  return found.sort((a, b) => a.rank - b.rank || BY_NAME.compare(a.name, b.name)).map(({ name }) => name);
}

const trailTo = (folder: string): Pick<FileEntry, 'path' | 'name'>[] =>
  folder === dirname(folder)
    ? [{ path: folder, name: folder }]
    : [...trailTo(dirname(folder)), { path: folder, name: basename(folder) }];

export const fileCommands = {
  'files.describe': command({ paths: z.array(path).max(LIMITS.references) }, ({ paths }, { home }) =>
    pMap(paths, (given) => entryOf(openPath(given, home)), { concurrency: 16 }),
  ),
  /** A folder, or the one that a file is in. Hidden names are listed when `filter` starts with a dot. */
  'files.list': command({ path: path.optional(), filter: z.string().default('') }, async (input, { home }) => {
    const named = openPath(input.path ?? homedir(), home);
    const folder = isDirectory(named) ? named : dirname(named);
    const filter = input.filter.normalize().toLowerCase();
    const names = await namesIn(
      folder,
      (name) => (filter.startsWith('.') || !name.startsWith('.')) && name.normalize().toLowerCase().includes(filter),
    );
    const entries = await pMap(names.slice(0, LISTED_ENTRIES), (name) => entryOf(join(folder, name)), {
      concurrency: 16,
    });
    return { folder: await entryOf(folder), trail: trailTo(folder), entries, total: names.length };
  }),
  /** Lines of a file as it is now, numbered as a task numbers them, so a document's too. */
  'files.read': command(
    { path, from: z.int().positive(), count: z.int().positive().max(READ_LINES) },
    async ({ path: given, from, count }, { home }): Promise<{ lines: ShownExcerpt['lines']; hasMore: boolean }> => {
      const { path, name: label, bytes: size } = await entryOf(openPath(given, home));
      if (size === undefined) throw new HomeswarmError('invalid', `${given} is not a file that can be shown.`);
      const { passages } = await readSource({ path, label, size, lines: [from, from + count], showsSecrets: true });
      const lines = passages.flatMap((passage) =>
        passage.text
          .replace(/\n$/, '')
          .split('\n')
          .map((text, index) => ({ number: positionIn(passage, index).line, text: clip(text, LINE_CHARACTERS) })),
      );
      const shown = lines.filter(({ number }) => number < from + count);
      return { lines: shown, hasMore: shown.length < lines.length };
    },
  ),
};
