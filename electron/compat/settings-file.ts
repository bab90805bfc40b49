import { readFileSync, statSync } from 'node:fs';
import { parse as parseJsonc, printParseErrorCode, type ParseError } from 'jsonc-parser/lib/esm/main.js';
import { HomeswarmError } from '../contract/errors.ts';
import { formatBytes } from '../contract/text.ts';

const MAX_BYTES = 2 ** 20;

/** The text of a file of settings that the user wrote. */
export function readSettingsFile(path: string): string {
  const refuse = (problem: string): HomeswarmError => new HomeswarmError('invalid', `${path} ${problem}.`);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw refuse(`${stats ? 'is not a file' : 'does not exist'}. Check the path`);
  if (stats.size > MAX_BYTES) throw refuse(`is over ${formatBytes(MAX_BYTES)}, so it is no file of settings`);
  const bytes = readFileSync(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw refuse('is not UTF-8 text. Save it with that encoding');
  }
}

export function parseJsonSettings(source: string, path: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parseJsonc(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw badSyntax(path, source, errors[0].offset, `JSON: ${printParseErrorCode(errors[0].error)}`);
  return value;
}

/** The line is named and not shown, since it may hold a key. */
export function badSyntax(path: string, source: string, offset: number, problem: string): HomeswarmError {
  const line = source.slice(0, offset).split('\n').length;
  return new HomeswarmError('invalid', `Line ${line} of ${path} is not valid ${problem}. Correct it and start again.`);
}
