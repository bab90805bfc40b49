import { HomeswarmError, messageOf, systemCodeOf } from '../../../contract/errors.ts';
import { clip, formatDuration } from '../../../contract/text.ts';
import { VERSION } from '../../../contract/version.ts';
import { readBodyStart } from '../../../platform/http/read-body.ts';
import type { Asker, Grants } from './grants.ts';

/** @limit Redirects of one fetch */
const MOST_REDIRECTS = 5;
/** @limit {characters} An address to fetch */
const URL_LENGTH = 8000;
/** @limit {bytes} What is read of a fetched page */
export const FETCHED_BYTES = 2 * 2 ** 20;
/** @limit {seconds} One fetch */
const FETCH_SECONDS = 30;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface FetchRequest {
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** For the whole exchange, without the time that the user takes to answer. */
  seconds?: number;
  /** What is read of the body, once it is unpacked. */
  maxBytes?: number;
  /** With `false`, a redirect is the result. */
  followsRedirects?: boolean;
}

export interface Fetched {
  /** After redirects. */
  url: string;
  status: number;
  headers: Record<string, string>;
  text: string;
  /** The body goes on after `maxBytes`. */
  truncated: boolean;
}

/** One HTTP exchange with hosts that the user allows. Any status is a result. */
export async function allowedFetch(
  grants: Pick<Grants, 'require'>,
  request: FetchRequest,
  asker: Asker,
): Promise<Fetched> {
  const { seconds = FETCH_SECONDS, maxBytes = FETCHED_BYTES, followsRedirects = true } = request;
  let { headers, body } = request;
  let method = request.method?.toUpperCase() ?? 'GET';
  let url = addressOf(request.url);
  let msLeft = seconds * 1000;

  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const why = redirects > 0 ? `${clip(request.url, 200)} redirects to another host.` : '';
    await grants.require('fetch', url.host, { ...asker, detail: `${method} ${clip(url.href, 1000)}` }, why);
    const start = Date.now();
    const timeout = AbortSignal.timeout(Math.max(Math.ceil(msLeft), 0));
    const signal = asker.signal ? AbortSignal.any([timeout, asker.signal]) : timeout;
    try {
      const sent = new Headers(headers);
      if (!sent.has('user-agent')) sent.set('user-agent', `homeswarm/${VERSION}`);
      const response = await fetch(url, { method, headers: sent, body, signal, redirect: 'manual' });
      const { status } = response;
      const location = followsRedirects && REDIRECTS.includes(status) && response.headers.get('location');
      if (!location) {
        const bytes = await readBodyStart(response, maxBytes + 1);
        const [text, truncated] = [new TextDecoder().decode(bytes.subarray(0, maxBytes)), bytes.length > maxBytes];
        return { url: url.href, status, headers: Object.fromEntries(response.headers), text, truncated };
      }

      await response.body?.cancel();
      const next = addressOf(location, url);
      // Any header may hold a key that was meant for the first site alone.
      if (next.origin !== url.origin) headers = undefined;
      if ((status === 303 && method !== 'HEAD') || (status < 303 && method === 'POST'))
        [method, body] = ['GET', undefined];
      url = next;
      msLeft -= Date.now() - start;
    } catch (error) {
      asker.signal?.throwIfAborted();
      if (error instanceof HomeswarmError) throw error;
      if (timeout.aborted)
        throw new HomeswarmError('unavailable', `${url.host} did not answer within ${formatDuration(seconds)}.`);
      const cause = (error as Error).cause ?? error;
      const message = `The request to ${url.host} failed (${systemCodeOf(cause) ?? messageOf(cause)}).`;
      throw new HomeswarmError('unavailable', `${message} Check the address and the request.`, { cause: error });
    }
  }
  throw new HomeswarmError('unavailable', `${request.url} redirects more than ${MOST_REDIRECTS} times. Check it.`);
}

function addressOf(text: string, base?: URL): URL {
  const url = text.length <= URL_LENGTH ? URL.parse(text, base?.href) : null;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.host.includes('*')) return url;
  const rule = `Only http:// and https:// addresses of up to ${URL_LENGTH} characters, without a user name, can be`;
  throw new HomeswarmError('invalid', `"${clip(text, 200)}" cannot be fetched. ${rule}.`);
}
