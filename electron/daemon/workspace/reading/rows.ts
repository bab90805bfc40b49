import { unlessThrown } from '../../../contract/errors.ts';
import { extensionOf, originalName } from './formats.ts';
import type { Source } from './source.ts';
import { readStart } from './text-file.ts';

const PEEKED_BYTES = 256;

/** It is a table, or JSON that is a list of objects. */
export function holdsRows(source: Source): boolean {
  if (/\.([ct]sv|xls[xm]|jsonl|ndjson)$/i.test(originalName(source.label))) return true;
  if (extensionOf(source.label) !== '.json' || !('path' in source)) return false;
  // A file that has gone is named when it is read.
  return /^\s*\[\s*\{/.test(unlessThrown(() => readStart(source.path, PEEKED_BYTES).toString()) ?? '');
}
