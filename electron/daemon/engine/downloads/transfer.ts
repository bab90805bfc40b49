import type { Hash } from 'node:crypto';
import { constants } from 'node:fs';
import { open, rm, type FileHandle } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RemoteFile } from '../../../contract/download.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import { writeAt } from '../../../platform/files/write-at.ts';
import { digestOf, hashFile, startHash } from './digests.ts';
import { isRefusal, NetworkError, serverTrouble, type Network } from './network.ts';

/** Before each further try; the last repeats. The count starts again whenever a try gets further than all before it. */
const PAUSES_MS = [100, 500, 2000, 5000, 10_000];
/** A server from which nothing has ever come is more likely blocked than away for a moment. */
const FIRST_BYTE_PATIENCE_MS = 120_000;
/** After this much silence the user is told, although the connection is given longer. */
const QUIET_MS = 5000;
const MAX_REDIRECTS = 10;

export type Phase = 'downloading' | 'verifying' | 'retrying';

export interface Transfer {
  network: Network;
  signal: AbortSignal;
  /** `bytes` of this file are on disk, or have been checked. `cause` comes with `retrying`. */
  report: (phase: Phase, bytes: number, cause?: string) => void;
  /** Words for a 401, 403 or 404. */
  refusal: (response: Response) => HomeswarmError;
}

/** Makes `path` hold `file`, going on from what it holds already. When this returns, the hash has been checked. */
export async function transfer(file: RemoteFile, path: string, options: Transfer, lastTry = false): Promise<void> {
  const handle = await open(path, constants.O_RDWR | constants.O_CREAT);
  const partial = new PartialFile(handle, file);
  let sound: boolean;
  try {
    const { size } = await handle.stat();
    if (size > file.bytes) await partial.empty();
    else if (size > 0) {
      const onBytes = (bytes: number): void => options.report('verifying', bytes);
      partial.bytes = await hashFile(path, partial.hash, { signal: options.signal, onBytes });
    }
    await fill(partial, file, options);
    sound = partial.hash.digest('hex') === digestOf(file);
    if (sound) await handle.sync();
  } finally {
    await handle.close();
  }
  if (sound) return;
  await rm(path);
  // What was kept may be the damaged part, so the file gets one more try in one piece.
  if (partial.spliced && !lastTry) return transfer(file, path, options, true);
  const message = `${file.path} arrived corrupt: its ${file.sha256 ? 'SHA-256' : 'hash'} is not the published one, so it was deleted. Try again; if it happens again, check the proxy or mirror.`;
  throw new HomeswarmError('failed', message);
}

/** A file that grows, with the hash of what it holds. */
class PartialFile {
  bytes = 0;
  hash: Hash;
  /** It did not arrive in one piece. */
  spliced = false;

  constructor(
    private readonly handle: FileHandle,
    private readonly file: RemoteFile,
  ) {
    this.hash = startHash(file);
  }

  async append(chunk: Uint8Array): Promise<void> {
    await writeAt(this.handle, chunk, this.bytes);
    this.hash.update(chunk);
    this.bytes += chunk.length;
  }

  async empty(): Promise<void> {
    await this.handle.truncate(0);
    [this.bytes, this.hash, this.spliced] = [0, startHash(this.file), false];
  }
}

async function fill(partial: PartialFile, file: RemoteFile, options: Transfer): Promise<void> {
  const { network, signal, report } = options;
  partial.spliced = partial.bytes > 0;
  let furthest = partial.bytes;
  let failures = 0;
  let stuckSince = 0;
  const quiet = setTimeout(() => failures === 0 && report('retrying', partial.bytes, 'Nothing is arriving.'), QUIET_MS);
  const onBytes = (): void => {
    if (partial.bytes > furthest) [furthest, failures] = [partial.bytes, 0];
    quiet.refresh();
    report('downloading', partial.bytes);
  };
  report('downloading', partial.bytes);
  try {
    while (partial.bytes < file.bytes) {
      await receive(partial, file, options, onBytes).catch(async (error: unknown) => {
        signal.throwIfAborted();
        if (!(error instanceof NetworkError) || error.retryAfterMs === Infinity) throw error;
        if (failures === 0) stuckSince = Date.now();
        const { retryMs } = network.route;
        const patience = furthest > 0 || error.retryAfterMs > 0 ? retryMs : Math.min(retryMs, FIRST_BYTE_PATIENCE_MS);
        const pause = Math.max(PAUSES_MS[failures++] ?? PAUSES_MS.at(-1)!, error.retryAfterMs);
        if (Date.now() + pause - stuckSince > patience) throw error;
        partial.spliced = partial.bytes > 0;
        report('retrying', partial.bytes, error.details.plain?.text ?? error.problem);
        await sleep(pause, undefined, { signal });
      });
    }
  } finally {
    clearTimeout(quiet);
  }
}

/** One request for the rest of the file. After a `NetworkError` another may do better. */
async function receive(partial: PartialFile, file: RemoteFile, options: Transfer, onBytes: () => void): Promise<void> {
  const { network, refusal } = options;
  const response = await request(file, partial.bytes, options);
  const { status, headers, url } = response;
  const trouble = (what: string): HomeswarmError =>
    new NetworkError(`${new URL(url).host} ${what}.`, 'Try again, or check the proxy or mirror.');
  try {
    if (isRefusal(response)) throw refusal(response);
    if (![200, 206, 416].includes(status)) throw serverTrouble(response);
    const [, start, total] = /^bytes (\d+)-\d+\/(\d+)?/.exec(headers.get('content-range') ?? '') ?? [];
    const size = Number(status === 200 ? (headers.get('content-length') ?? file.bytes) : (total ?? file.bytes));
    // Checked before anything is thrown away, since a network's sign-in page also comes with status 200.
    if (size !== file.bytes) throw trouble(`offered ${size} bytes for ${file.path}, which has ${file.bytes}`);
    const from = status === 200 ? 0 : Number(start);
    if (from !== partial.bytes) await partial.empty();
    if (from !== partial.bytes) throw trouble(`sent the wrong part of ${file.path}`);

    for await (const chunk of chunksOf(response, network)) {
      if (partial.bytes + chunk.length > file.bytes) {
        await partial.empty();
        throw trouble(`sent more than the ${file.bytes} bytes of ${file.path}`);
      }
      await partial.append(chunk);
      onBytes();
    }
    if (partial.bytes < file.bytes) throw trouble(`cut ${file.path} short`);
  } finally {
    await response.body?.cancel().catch(() => undefined);
  }
}

/** Keeps the failures of the connection apart from those of the disk. */
async function* chunksOf(response: Response, network: Network): AsyncGenerator<Uint8Array> {
  try {
    yield* response.body ?? [];
  } catch (error) {
    throw network.explain(error, response.url);
  }
}

/** Starts at the file's own address each time, since a signed one expires and only the redirect carries the hash. */
async function request(file: RemoteFile, from: number, { network, signal }: Transfer): Promise<Response> {
  const headers = { 'accept-encoding': 'identity', ...(from > 0 && { range: `bytes=${from}-` }) };
  for (let url = file.url, hops = 0; ; hops++) {
    const response = await network.fetch(url, { headers, signal, redirect: 'manual' });
    const location = response.headers.get('location');
    if (response.ok || !location || hops === MAX_REDIRECTS) return response;
    await response.body?.cancel();
    const published = /[0-9a-f]{40,64}/.exec(response.headers.get('x-linked-etag') ?? '')?.[0];
    if (published?.length === digestOf(file).length && published !== digestOf(file)) {
      throw new HomeswarmError(
        'failed',
        `${file.path} was replaced on the hub meanwhile. Download it again to get the new one.`,
      );
    }
    url = new URL(location, url).href;
  }
}
