import type * as Undici from 'undici';
import { HomeswarmError, systemCodeOf } from '../../../contract/errors.ts';
import { parseJson } from '../../../contract/json.ts';
import type { Plain } from '../../../contract/plain.ts';
import { formatDuration } from '../../../contract/text.ts';
import { VERSION } from '../../../contract/version.ts';
import { readBodyStart } from '../../../platform/http/read-body.ts';
import { whatBroke } from '../../hosts/unreachable.ts';
import { trustedCertificates } from './certificates.ts';
import type { SystemProxy } from './system-proxy.ts';

const CONNECT_TIMEOUT_MS = 10_000;
const MAX_JSON_BYTES = 16 * 2 ** 20;
const NEVER_PROXIED = 'localhost,127.0.0.1,[::1]';
/** After a 429 that names no time. */
const RATE_LIMIT_PAUSE_MS = 10_000;

export interface Route {
  hub: string;
  token?: string;
  mirror?: string;
  httpProxy?: string;
  httpsProxy?: string;
  noProxy?: string;
  stallMs: number;
  retryMs: number;
}

/** A failure on the way to a server. With `retryAfterMs` of `Infinity`, waiting will not mend it. */
export class NetworkError extends HomeswarmError {
  constructor(
    problem: string,
    remedy: string,
    readonly retryAfterMs = 0,
    plain?: Partial<Plain>,
  ) {
    super('unavailable', problem, { remedy, plain });
  }
}

/** The way out to the hub and the releases. Prompts never take it. */
export class Network {
  readonly #dispatchers = new Map<string, Undici.Dispatcher>();
  /** The one that the latest request took. */
  #proxy?: string;

  constructor(
    readonly route: Route,
    private readonly systemProxy?: SystemProxy,
  ) {}

  /** Fails with `unavailable` and the cause in words. A redirect to another origin drops the token. */
  readonly fetch = async (input: string | URL | Request, init: RequestInit = {}): Promise<Response> => {
    // Once bundled, a CommonJS package has only its default export.
    const { fetch, EnvHttpProxyAgent } = (await import('undici')).default as unknown as typeof Undici;
    const { hub, token, stallMs } = this.route;
    const url = new URL(typeof input === 'object' && 'url' in input ? input.url : input);
    const proxies = await this.#proxiesFor(url.href);
    const { httpProxy = '', httpsProxy = '', noProxy = '' } = proxies;
    this.#proxy = url.protocol === 'https:' ? httpsProxy : httpProxy;
    const key = JSON.stringify(proxies);
    const secureContext = trustedCertificates();
    const dispatcher =
      this.#dispatchers.get(key) ??
      new EnvHttpProxyAgent({
        httpProxy,
        httpsProxy,
        noProxy: noProxy.trim() === '*' ? '*' : `${NEVER_PROXIED},${noProxy}`,
        // Many proxies tunnel to port 443 only, so plain HTTP is forwarded.
        proxyTunnel: false,
        connect: { timeout: CONNECT_TIMEOUT_MS, secureContext },
        requestTls: { secureContext },
        proxyTls: { secureContext },
        headersTimeout: stallMs,
        bodyTimeout: stallMs,
      });
    this.#dispatchers.set(key, dispatcher);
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
    const bytes = await readBodyStart(response, response.ok ? MAX_JSON_BYTES + 1 : 0).catch((error: unknown) => {
      signal?.throwIfAborted();
      throw this.explain(error, url);
    });
    return { response, body: bytes.length > MAX_JSON_BYTES ? undefined : parseJson(new TextDecoder().decode(bytes)) };
  }

  /** Puts a failure of the connection to `url` in words. */
  explain(error: unknown, url: string): NetworkError {
    let cause = error as Error;
    while (cause.cause instanceof Error) cause = cause.cause;
    const code = String(systemCodeOf(cause) ?? '');
    const { host } = new URL(url);
    const check = this.#proxy
      ? `Check the connection and the proxy ${new URL(this.#proxy).host}.`
      : 'Check the connection; behind a proxy, set HTTPS_PROXY.';
    const by = this.#proxy ? ` The proxy is ${new URL(this.#proxy).host}.` : '';
    const onTheWay = (problem: string, text = problem): NetworkError =>
      new NetworkError(problem, check, 0, { text: text + by, mend: 'network_settings' });
    if (/(HEADERS|BODY)_TIMEOUT/.test(code))
      return onTheWay(`${host} stalled: nothing came for ${formatDuration(this.route.stallMs / 1000)}.`);
    if (/UND_ERR_SOCKET|CONTENT_LENGTH|ECONNRESET/.test(code)) return onTheWay(`The connection to ${host} was cut.`);
    // A network's sign-in page shows a good certificate for the wrong name.
    if (code.includes('ALTNAME'))
      return new NetworkError(`Another server answered for ${host}.`, 'Sign in to this network, and try again.');
    if (/CERT|SIGNATURE/.test(code)) {
      const remedy =
        'If your network inspects TLS, set NODE_EXTRA_CA_CERTS to its certificate and run "homeswarm stop".';
      const text = `The certificate of ${host} is not trusted. If your network inspects traffic, add its certificate to this system's trusted ones, and restart Homeswarm.`;
      return new NetworkError(`The certificate of ${host} is not trusted (${code}).`, remedy, Infinity, { text });
    }
    return onTheWay(
      `${host} cannot be reached (${/^E[A-Z_]+$/.test(code) ? code : cause.message}).`,
      `${host} ${whatBroke(error) ?? 'cannot be reached'}.`,
    );
  }

  /** The same route, for a package manager that will ask for `url`. */
  async proxyVariables(url: string): Promise<Record<string, string | undefined>> {
    const { httpProxy, httpsProxy, noProxy } = await this.#proxiesFor(url);
    const variables = { HTTP_PROXY: httpProxy, HTTPS_PROXY: httpsProxy, NO_PROXY: noProxy, ALL_PROXY: undefined };
    return Object.fromEntries(
      Object.entries(variables).flatMap(([name, value]) => [name, name.toLowerCase()].map((key) => [key, value])),
    );
  }

  /** The system's proxy counts only where the user has given us none. */
  async #proxiesFor(url: string): Promise<Pick<Route, 'httpProxy' | 'httpsProxy' | 'noProxy'>> {
    const { httpProxy, httpsProxy, noProxy } = this.route;
    const system = (httpProxy ?? httpsProxy) ? undefined : await this.systemProxy?.(url);
    return { httpProxy: system ?? httpProxy, httpsProxy: system ?? httpsProxy, noProxy };
  }
}

/** A verdict on what was asked for, which another try would not change. */
export const isRefusal = ({ status }: Response): boolean => [401, 403, 404, 451].includes(status);

/** For an answer that is neither a success nor a refusal. */
export function serverTrouble({ status, url, headers }: Response): NetworkError {
  const { host } = new URL(url);
  const waitMs = waitAskedFor(headers);
  const later = waitMs ? `Try again in ${formatDuration(waitMs / 1000)}.` : 'Try again in a few minutes.';
  if (status === 429 || headers.get('x-ratelimit-remaining') === '0')
    return new NetworkError(
      `${host} has had too many requests from this address.`,
      later,
      waitMs || RATE_LIMIT_PAUSE_MS,
    );
  const plain: Partial<Plain> | undefined = status < 500 ? { mend: 'network_settings' } : undefined;
  if (status >= 400) return new NetworkError(`${host} answered with status ${status}.`, later, waitMs, plain);
  return new NetworkError(
    `${host} did not give the answer that was expected.`,
    'Check its address, and whether this network asks you to sign in.',
  );
}

/** `Retry-After` holds seconds or a date. Hugging Face gives the seconds in `RateLimit` instead. */
function waitAskedFor(headers: Headers): number {
  const asked = headers.get('retry-after') ?? /\bt=(\d+)/.exec(headers.get('ratelimit') ?? '')?.[1] ?? '';
  return Math.max(0, (/^\d+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now()) || 0);
}
