import { basename, extname } from 'node:path';
import { READERS } from './documents/readers.ts';

export type Format = 'text' | 'document' | 'image';

export const SNIFFED_BYTES = 4096;

export const IMAGE_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webp': 'image/webp',
  '.gif': 'image/gif',
};

export const extensionOf = (path: string): string => extname(path).toLowerCase();

export const isWebPage = (path: string): boolean => /\.x?html?$/i.test(path);

/** Web pages and notebooks have a reader too, but are text that can be edited. */
export function formatOf(path: string): Format {
  const extension = extensionOf(path);
  if (extension in IMAGE_TYPES) return 'image';
  return extension in READERS && extension !== '.ipynb' && !isWebPage(path) ? 'document' : 'text';
}

export const isGzipped = (path: string): boolean => extensionOf(path) === '.gz';

/** The name that a file had before it was rotated or compressed: `app.log` for `app.log.2.gz`. */
export const originalName = (path: string): string =>
  basename(path).replace(/([.-]\d[\d_T-]*|\.old)?(\.(gz|bz2|xz|zst))?$/i, '');

/** The labels of what programs printed. The ending keeps `run:wc a.csv` from passing for a table. */
export const OUTPUT_ENDING = ' (output)';
export const STANDARD_INPUT = 'standard input';

export const hasLogName = (path: string): boolean =>
  path === STANDARD_INPUT ||
  path.endsWith(OUTPUT_ENDING) ||
  /\.(log|out|err)$|[_-]log$|^(syslog|messages|dmesg|std(out|err))$/i.test(originalName(path));

export const hasTableName = (path: string): boolean => /\.[ct]sv$/i.test(originalName(path));

export const isMarkdown = (path: string): boolean => ['.md', '.markdown', '.mdx'].includes(extensionOf(path));

/** Source or data, where prose has no place. */
export const isCode = (path: string): boolean =>
  /^\.([cm]?[jt]sx?|jsonl?|ya?ml|toml|pyi?|go|rs|java|[ch](pp)?|cc|cs|s?css|php|kts?|swift|rb|lua|vue|sql|sh|ps1|html|xml|csv)$/.test(
    extensionOf(path),
  );

/** Whatever its bytes are, its owner takes it for text. */
export const hasTextName = (path: string): boolean =>
  isCode(path) || isMarkdown(path) || hasLogName(path) || hasTableName(path) || /\.txt$/i.test(path);

export function usualEnding(text: string): string {
  const endings = text.match(/\r?\n/g) ?? [];
  return endings.filter((ending) => ending === '\r\n').length > endings.length / 2 ? '\r\n' : '\n';
}

export const withoutBom = (text: string): string => text.replace(/^\uFEFF/, '');

/** A file's text as a model sees it. */
export const plainText = (text: string): string => withoutBom(text).replaceAll('\r\n', '\n');

export const looksBinary = (bytes: Uint8Array): boolean => bytes.subarray(0, SNIFFED_BYTES).includes(0);
