import { readFile } from 'node:fs/promises';
import { HomeswarmError, messageOf } from '../../contract/errors.ts';

export const SNIFFED_BYTES = 4096;

export const looksBinary = (bytes: Uint8Array): boolean => bytes.subarray(0, SNIFFED_BYTES).includes(0);

/** A file as a model should see it: no BOM, and LF at the end of each line. */
export async function readText(path: string, label: string): Promise<string> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new HomeswarmError('failed', `${label} cannot be read: ${messageOf(error)}. Check its permissions.`);
  });
  if (looksBinary(bytes)) {
    throw new HomeswarmError(
      'invalid',
      `${label} is binary or UTF-16, not UTF-8 text. Save it as UTF-8, or leave it out.`,
    );
  }
  return new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
}
