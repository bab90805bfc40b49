import { isUtf8 } from 'node:buffer';
import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { HomeswarmError, unlessThrown } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import { formatBytes } from '../contract/text.ts';

const SOCKET_WAIT_MS = 100;
const SILENCE_MS = 5000;

/** The text that `ask` is to read from standard input, if any. */
export async function standardInputFor(files: string[]): Promise<string | undefined> {
  const isNamed = files.includes('-');
  if (!isNamed) {
    const stats = unlessThrown(() => fstatSync(0));
    const isRedirected = stats?.isFIFO() || stats?.isFile();
    // In `while read name; do homeswarm ask … "$name"; done`, it belongs to the loop.
    if (files.length > 0) {
      if (isRedirected) console.error('Standard input is not read, since files are named. To have it read too, add -.');
      return undefined;
    }
    if (!isRedirected && !(stats?.isSocket() && (await socketSpeaks()))) return undefined;
  }
  const text = decoded(await readAll());
  if (text.trim() !== '') return text;
  const remedy = 'If the program prints its errors apart, put 2>&1 before the |.';
  if (isNamed) throw new HomeswarmError('invalid', 'Nothing came on standard input.', { remedy });
  console.error(`Nothing came on standard input, so the prompt goes alone. ${remedy}`);
  return undefined;
}

/** A Node program gives its children a socket, and leaves it open when it has nothing to send. */
async function socketSpeaks(): Promise<boolean> {
  await once(process.stdin, 'readable', { signal: AbortSignal.timeout(SOCKET_WAIT_MS) }).catch(() => undefined);
  if (process.stdin.readableLength > 0) return true;
  process.stdin.destroy();
  return false;
}

async function readAll(): Promise<Buffer> {
  const hint = setTimeout(() => console.error('Waiting for standard input to end.'), SILENCE_MS);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((size += chunk.length) <= LIMITS.printedBytes) continue;
      throw new HomeswarmError(
        'too_large',
        `Standard input is over the limit of ${formatBytes(LIMITS.printedBytes)}.`,
        {
          remedy: 'Save it to a file, and name that.',
        },
      );
    }
  } finally {
    clearTimeout(hint);
  }
  return Buffer.concat(chunks);
}

function decoded(bytes: Buffer): string {
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes);
  if (text.slice(0, 4096).includes('\0')) {
    const remedy = 'Save a document, an image or a .gz to a file, and name that.';
    throw new HomeswarmError('invalid', 'Standard input is binary, not text.', { remedy });
  }
  if (encoding === 'utf-8' && !isUtf8(bytes))
    console.error('NOT READ: standard input has characters that are not UTF-8.');
  return text;
}
