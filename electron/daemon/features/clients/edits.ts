import { diffLines } from 'diff';
import type { FileChange } from '../../../contract/client.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import {
  backUp,
  checkWritable,
  deleteConfig,
  readConfig,
  writeConfig,
} from '../../../platform/client-configs/config-file.ts';
import { isTable } from '../../../platform/client-configs/format.ts';
import { ENTRY_NAME } from '../../../platform/client-configs/shapes.ts';
import type { Config } from './config.ts';

/** A planned change to one file. A text is undefined where there is no file. */
export interface Edit {
  kind: FileChange['kind'];
  path: string;
  before: string | undefined;
  after: string | undefined;
  /** The part of each that a preview compares. */
  shown: [string, string];
  /** What is there now is not ours alone. */
  needsBackup?: boolean;
}

export interface AppliedEdit extends Edit {
  backup?: string;
  createdFolder?: string;
}

export function configEdits(before: Config, after: Config, text: string | undefined): Edit[] {
  if (before.text === text) return [];
  const shown: Edit['shown'] = [shownEntry(before, before.text), shownEntry(after, text)];
  return [{ kind: 'config', path: before.path, before: before.text, after: text, shown, needsBackup: true }];
}

export function describeEdit({ kind, path, before, after, shown, backup }: AppliedEdit): FileChange {
  const lines = diffLines(...shown).flatMap(({ added, removed, value }) =>
    value
      .replace(/\n$/, '')
      .split('\n')
      .map((line) => (added ? '+' : removed ? '-' : ' ') + line),
  );
  const action = before === undefined ? 'create' : after === undefined ? 'delete' : 'change';
  return { path, kind, action, diff: lines.join('\n'), backup };
}

/** Makes every edit or none. `ourFolders` may go with a deleted file. */
export function applyEdits(edits: Edit[], backups: string, ourFolders: string[]): AppliedEdit[] {
  for (const { path } of edits) checkWritable(path);
  const put = (path: string, text: string | undefined, folders: string[]): string | undefined =>
    text === undefined ? void deleteConfig(path, folders) : writeConfig(path, text);

  const applied: AppliedEdit[] = [];
  try {
    for (const edit of edits) {
      const { needsBackup, path, before, after } = edit;
      const backup = needsBackup && before !== undefined ? backUp(backups, path, before) : undefined;
      // A running client saves its config when it likes.
      if (readConfig(path, Infinity) !== before) {
        throw new HomeswarmError(
          'unavailable',
          `${path} changed while it was being edited, so it was left alone. Try again.`,
        );
      }
      applied.push({ ...edit, backup, createdFolder: put(path, after, ourFolders) });
    }
    return applied;
  } catch (error) {
    for (const { path, before, createdFolder } of applied.reverse())
      put(path, before, createdFolder ? [createdFolder] : []);
    throw error;
  }
}

/** What holds an entry stays when the entry comes or goes, so a preview must not show it as changed. */
function emptyTables(keys: string[]): string {
  const around = ([key, ...inner]: string[]): string[] =>
    key === undefined ? [] : [`"${key}": {`, ...around(inner), '}'].map((line) => `  ${line}`);
  return ['{', ...around(keys), '}', ''].join('\n');
}

/** Our entry alone, with the values of the user's own variables and headers hidden. */
function shownEntry({ entry, shape }: Config, text: string | undefined): string {
  if (entry === undefined)
    return text === undefined || shape.format.language === 'toml' ? '' : emptyTables(shape.servers);
  const hide = ([name, value]: [string, unknown]): [string, unknown] => [
    name,
    /^(HOMESWARM_|ELECTRON_RUN)/.test(name) ? value : '…',
  ];
  const json = JSON.stringify(entry, (key, value: unknown) =>
    /^env|headers$/.test(key) && isTable(value) ? Object.fromEntries(Object.entries(value).map(hide)) : value,
  );
  return shape.format.set('', [...shape.servers, ENTRY_NAME], JSON.parse(json));
}
