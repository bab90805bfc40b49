import { statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { RemoteFile, RemoteModel } from '../../../contract/download.ts';
import { describeError, HomeswarmError, messageOf } from '../../../contract/errors.ts';
import { formatBytes } from '../../../contract/text.ts';
import { readJsonFile } from '../../../platform/files/small-files.ts';
import { writeWhole } from '../../../platform/files/write-whole.ts';
import { readBodyStart } from '../../../platform/http/read-body.ts';
import { runJob } from '../../../platform/workers/run-job.ts';
import type { HeaderSource } from './header-job.ts';
import type { ModelShape } from './shape.ts';

/** Raise it when `shapeOf` changes, so that headers are read again. */
const CACHE_VERSION = 2;
const LIMITS = { seconds: 60, doing: 'Reading its header', remedy: 'It is probably damaged.' };
// Multiples of the 2 MB that the parser takes at a time. Most of a header is the vocabulary.
const REMOTE_HEADER_BYTES = [2e6, 8e6, 16e6, 50e6];
const RANGE_TIMEOUT_MS = 120_000;

export interface LocalFile {
  path: string;
  bytes: number;
  modifiedAt: number;
}

/** `doubtful`: it failed for a reason that may not be the file's, such as a lack of time or memory. */
export type Reading =
  | { shape: ModelShape; error?: undefined; doubtful?: undefined }
  | { shape?: undefined; error: string; doubtful?: boolean };

export type Measured = Pick<ModelShape, 'cacheFactor' | 'cpuReadRate'>;

/** Reads each header once, and keeps what it said on disk until the file changes. */
export class Headers {
  readonly #file: string;
  #stored?: Map<string, Reading>;
  #changed = false;
  readonly #remote = new Map<string, ModelShape>();

  constructor(home: string) {
    this.#file = join(home, 'cache', `model-headers-${CACHE_VERSION}.json`);
  }

  async read(parts: LocalFile[]): Promise<Reading> {
    const stored = (this.#stored ??= new Map<string, Reading>(Object.entries(readJsonFile(this.#file) ?? {})));
    const key = keyOf(parts);
    if (!stored.has(key)) {
      try {
        stored.set(key, { shape: (await runJob('ggufHeader', parts, LIMITS))! });
      } catch (error) {
        const { code, message } = describeError(error);
        // Permissions can be put right without the file changing.
        if (code === 'unavailable') return { error: message, doubtful: true };
        stored.set(key, { error: `${message} Download it again.`, doubtful: code !== 'invalid' });
      }
      this.#changed = true;
    }
    return stored.get(key)!;
  }

  /** What a real load has shown is stored with the header, so it lasts until the file changes. */
  learn(shape: ModelShape, measured: Measured): void {
    Object.assign(shape, measured);
    this.#changed = true;
  }

  /** Stores what is new, and forgets all files but these. */
  async save(present: LocalFile[][]): Promise<void> {
    if (!this.#changed) return;
    this.#changed = false;
    const stored = this.#stored!;
    const kept = new Set(present.map(keyOf));
    for (const key of stored.keys()) if (!kept.has(key)) stored.delete(key);
    await mkdir(dirname(this.#file), { recursive: true });
    // The next daemon tries the others again.
    const lasting = [...stored].filter(([, { doubtful }]) => !doubtful);
    writeWhole(this.#file, JSON.stringify(Object.fromEntries(lasting)), { fsync: false });
  }

  /** Before a download: takes only as much of each part as its header fills. */
  async readRemote({ name, parts }: RemoteModel, fetcher: typeof fetch, signal: AbortSignal): Promise<ModelShape> {
    const key = parts.map(({ sha256 }) => sha256).join();
    const sources: HeaderSource[] = parts.map(({ path, bytes }) => ({ path, bytes, start: new Uint8Array() }));
    for (const length of REMOTE_HEADER_BYTES) {
      if (this.#remote.has(key)) break;
      for (const [index, source] of sources.entries()) {
        // The vocabulary is in the first part alone.
        const to = Math.min(index === 0 ? length : REMOTE_HEADER_BYTES[0]!, source.bytes);
        const from = source.start!.length;
        if (to > from)
          source.start = Buffer.concat([source.start!, await range(parts[index]!, from, to, fetcher, signal)]);
      }
      const shape = await runJob('ggufHeader', sources, LIMITS).catch((error: unknown) => {
        throw error instanceof HomeswarmError ? unusableOnHub(name, error.message) : error;
      });
      const fault = shape && faultOfShape(shape);
      if (fault) throw unusableOnHub(name, fault);
      if (shape) this.#remote.set(key, shape);
    }
    const shape = this.#remote.get(key);
    if (shape) return shape;
    const limit = formatBytes(REMOTE_HEADER_BYTES.at(-1)!);
    throw new HomeswarmError('too_large', `The header of ${name} is longer than ${limit}. Choose another file.`);
  }
}

/** Why a file whose header is sound still cannot be loaded as a model. */
export const faultOfShape = ({ layers, vocabulary }: ModelShape): string | undefined =>
  layers.some(({ weightBytes }) => weightBytes > 0) && vocabulary > 0
    ? undefined
    : 'It is not a language model, but perhaps an adapter, a vocabulary or an image model.';

/** Why these files are no model. A header that could not be read for a cause of our own proves nothing. */
export function faultOf(paths: string[]): Promise<string | undefined> {
  const parts = paths.map((path) => ({ path, bytes: statSync(path).size }));
  return runJob('ggufHeader', parts, LIMITS).then(
    (shape) => faultOfShape(shape!),
    (error: unknown) => (describeError(error).code === 'invalid' ? messageOf(error) : undefined),
  );
}

const unusableOnHub = (name: string, cause: string): HomeswarmError =>
  new HomeswarmError('invalid', `${name} cannot be used. ${cause} Choose another file.`);

const keyOf = (parts: LocalFile[]): string =>
  parts.map(({ path, bytes, modifiedAt }) => `${path}|${bytes}|${modifiedAt}`).join('|');

export async function range(
  file: RemoteFile,
  from: number,
  to: number,
  fetcher: typeof fetch,
  signal: AbortSignal,
): Promise<Buffer> {
  const response = await fetcher(file.url, {
    headers: { range: `bytes=${from}-${to - 1}` },
    signal: AbortSignal.any([signal, AbortSignal.timeout(RANGE_TIMEOUT_MS)]),
  });
  const failure = (cause: string): HomeswarmError =>
    new HomeswarmError('unavailable', `The start of ${file.path} could not be fetched (${cause}). Try again.`);
  if (!response.ok || !response.body) throw failure(`status ${response.status}`);
  // A server that ignores the range sends the whole file, so stop as soon as there is enough.
  const skip = response.status === 206 ? 0 : from;
  const bytes = (await readBodyStart(response, skip + to - from)).subarray(skip);
  if (bytes.length === to - from) return bytes;
  throw failure('the answer broke off');
}
