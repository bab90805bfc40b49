import type * as Undici from 'undici';
import { HomeswarmError, systemCodeOf } from '../../contract/errors.ts';
import { parseJson } from '../../contract/json.ts';
import { formatDuration } from '../../contract/text.ts';
import { VERSION } from '../../contract/version.ts';

const CONNECT_TIMEOUT_MS = 10_000;
const MAX_JSON_BYTES = 16 * 2 ** 20;
const NEVER_PROXIED = 'localhost,127.0.0.1,[::1]';

export interface Route {
  hub: string;
  token?: string;
  mirror?: string;
  httpProxy?: string;
  httpsProxy?: string;
  noProxy?: string;
  stallMs: number;
}

/** The way out to the hub and the releases. Prompts never take it. */
export class Network {
  #dispatcher?: Undici.Dispatcher;

  constructor(readonly route: Route) {}

  /** Fails with `unavailable` and the cause in words. A redirect to another origin drops the token. */
  readonly fetch = async (input: string | URL | Request, init: RequestInit = {}): Promise<Response> => {
    // Once bundled, a CommonJS package has only its default export.
    const { fetch, EnvHttpProxyAgent } = (await import('undici')).default as unknown as typeof Undici;
    const { hub, token, httpProxy = '', httpsProxy = '', noProxy = '', stallMs } = this.route;
    const dispatcher = (this.#dispatcher ??= new EnvHttpProxyAgent({
      httpProxy,
      httpsProxy,
      noProxy: noProxy.trim() === '*' ? '*' : `${NEVER_PROXIED},${noProxy}`,
      // Many proxies tunnel to port 443 only, so plain HTTP is forwarded.
      proxyTunnel: false,
      connect: { timeout: CONNECT_TIMEOUT_MS },
      headersTimeout: stallMs,
      bodyTimeout: stallMs,
    }));
    const url = new URL(typeof input === 'object' && 'url' in input ? input.url : input);
    const headers: Record<string, string> = { 'user-agent': `homeswarm/${VERSION}` };
    new Headers(init.headers).forEach((value, name) => (headers[name] = value));
    if (token && url.origin === new URL(hub).origin) headers.authorization = `Bearer ${token}`;
    try {
      const { method, redirect, signal } = init;
      return (await fetch(url, { method, redirect, signal, headers, dispatcher })) as unknown as Response;
    } catch (error) {
      init.signal?.throwIfAborted();
      throw this.explain(error, url.href);
    }
  };

  /** `body` is undefined unless the answer is a success and is JSON. */
  async json(url: string, signal?: AbortSignal): Promise<{ response: Response; body: unknown }> {
    const response = await this.fetch(url, { signal, headers: { accept: 'application/json' } });
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    try {
      for await (const chunk of response.body ?? []) {
        if (!response.ok || (bytes += chunk.length) > MAX_JSON_BYTES) return { response, body: undefined };
        chunks.push(chunk);
      }
    } catch (error) {
      signal?.throwIfAborted();
      throw this.explain(error, url);
    }
    return { response, body: parseJson(new TextDecoder().decode(Buffer.concat(chunks))) };
  }

  /** Puts a failure of the connection to `url` in words. */
  explain(error: unknown, url: string): HomeswarmError {
    let cause = error as Error;
    while (cause.cause instanceof Error) cause = cause.cause;
    const code = String(systemCodeOf(cause) ?? '');
    const { host, protocol } = new URL(url);
    const proxy = protocol === 'https:' ? this.route.httpsProxy : this.route.httpProxy;
    const check = proxy
      ? `Check the connection and the proxy ${new URL(proxy).host}.`
      : 'Check the connection; behind a proxy, set HTTPS_PROXY.';
    let message = `${host} cannot be reached (${/^E[A-Z_]+$/.test(code) ? code : cause.message}). ${check}`;
    if (/(HEADERS|BODY)_TIMEOUT/.test(code)) {
      message = `${host} stalled: nothing came for ${formatDuration(this.route.stallMs / 1000)}. ${check}`;
    } else if (/UND_ERR_SOCKET|CONTENT_LENGTH|ECONNRESET/.test(code)) {
      message = `The connection to ${host} was cut. ${check}`;
    } else if (/CERT|SIGNATURE/.test(code)) {
      message = `The certificate of ${host} is not trusted (${code}). If your network inspects TLS, set NODE_EXTRA_CA_CERTS to its certificate and run "homeswarm stop".`;
    }
    return new HomeswarmError('unavailable', message, { cause: error });
  }

  /** The same route, for a package manager. */
  get proxyVariables(): Record<string, string | undefined> {
    const { httpProxy, httpsProxy, noProxy } = this.route;
    const variables = { HTTP_PROXY: httpProxy, HTTPS_PROXY: httpsProxy, NO_PROXY: noProxy, ALL_PROXY: undefined };
    return Object.fromEntries(
      Object.entries(variables).flatMap(([name, value]) => [name, name.toLowerCase()].map((key) => [key, value])),
    );
  }
}

/** For an answer that is neither a success nor a verdict on what was asked for. */
export function serverTrouble({ status, url }: Pick<Response, 'status' | 'url'>): HomeswarmError {
  const { host } = new URL(url);
  if (status === 429)
    return new HomeswarmError(
      'unavailable',
      `${host} has had too many requests from this address. Try again in a few minutes.`,
    );
  if (status >= 400)
    return new HomeswarmError('unavailable', `${host} answered with status ${status}. Try again later.`);
  return new HomeswarmError(
    'unavailable',
    `${host} did not give the answer that was expected. Check its address, and whether this network asks you to sign in.`,
  );
}
