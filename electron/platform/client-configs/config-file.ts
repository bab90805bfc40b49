import {
  accessSync,
  constants,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describeError, HomeswarmError, messageOf, systemCodeOf } from '../../contract/errors.ts';
import { formatBytes } from '../../contract/text.ts';
import { writeWhole } from '../files/write-whole.ts';
import { isInside } from '../paths.ts';

/** @limit Backups of a client's config. The first is always among them */
const BACKUPS_KEPT = 20;

/** A config that we will not touch, and why. */
export class Unreadable extends HomeswarmError {
  constructor(path: string, cause: string, remedy = 'Mend it and try again.') {
    super('invalid', `${path} was left alone: ${cause}. ${remedy}`);
  }
}

/** The file's text with its BOM, or undefined when there is no file. Nothing else ever counts as empty. */
export function readConfig(path: string, maxBytes: number): string | undefined {
  let bytes: Buffer;
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile())
      throw new Error(stats ? 'it is not a regular file' : 'it is a link to a file that is missing');
    if (stats.size > maxBytes) throw new Error(`it is larger than ${formatBytes(maxBytes)}`);
    bytes = readFileSync(path);
  } catch (error) {
    throw new Unreadable(path, messageOf(error));
  }
  const text = bytes.toString();
  if (text.includes('\0') || !bytes.equals(Buffer.from(text)))
    throw new Unreadable(path, 'it is not UTF-8 text', 'Save it as UTF-8 and try again.');
  return text;
}

/** An atomic write replaces a file, so it would not notice that the file is read-only. */
export function checkWritable(path: string): void {
  try {
    accessSync(path, constants.W_OK);
  } catch (error) {
    if (systemCodeOf(error) !== 'ENOENT') throw cannotWrite(path, 'it is read-only');
  }
}

/** Keeps the file's mode and owner, and writes through a link. Answers the topmost folder that it had to make. */
export function writeConfig(path: string, text: string): string | undefined {
  try {
    const created = mkdirSync(dirname(path), { recursive: true });
    // Clients put keys in these files later.
    writeWhole(path, text, statSync(path, { throwIfNoEntry: false }) ? {} : { mode: 0o600 });
    // Windows puts \\?\ before it.
    return created?.replace(/^\\\\\?\\/, '');
  } catch (error) {
    throw describeError(error).code === 'disk_full' ? error : cannotWrite(path, messageOf(error));
  }
}

export const isLink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;

/** Also removes the folders above it that are empty and lie in one of `createdFolders`. */
export function deleteConfig(path: string, createdFolders: string[]): void {
  rmSync(path, { force: true });
  const isSpare = (folder: string): boolean =>
    createdFolders.some((created) => isInside(created, folder)) && !isLink(folder) && readdirSync(folder).length === 0;
  for (let folder = dirname(path); isSpare(folder); folder = dirname(folder)) rmdirSync(folder);
}

/** Saves `text` in `folder`, which keeps the oldest copy and the latest ones. */
export function backUp(folder: string, path: string, text: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const earlier = readdirSync(folder)
    .filter((name) => /^\d+-/.test(name))
    .sort((one, other) => parseInt(one) - parseInt(other));
  const number = parseInt(earlier.at(-1) ?? '0') + 1;
  const backup = join(folder, `${number}-${basename(path).replace(/^\./, '')}`);
  writeFileSync(backup, text, { mode: 0o600, flush: true });
  for (const name of earlier.slice(1, 2 - BACKUPS_KEPT)) rmSync(join(folder, name), { force: true });
  return backup;
}

const cannotWrite = (path: string, cause: string): HomeswarmError =>
  new HomeswarmError('refused', `${path} cannot be written: ${cause}. Make it writable, or paste the snippet by hand.`);
