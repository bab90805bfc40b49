import { existsSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { HomeswarmError } from '../../../contract/errors.ts';
import { NETWORK_VARIABLES, shellEnvironment, type ShellEnvironment } from '../../../contract/shell-environment.ts';
import { writeWhole } from '../../../platform/files/write-whole.ts';
import type { StoreDeps } from '../../store/deps.ts';
import { usualFolders } from '../builds/locations.ts';
import { Network, type Route } from './network.ts';
import type { SystemProxy } from './system-proxy.ts';

/** A bad header would be refused with a message that repeats it. */
const TOKEN = /^[!-~]+$/;
const NO_TOKEN = "is not a token. Copy one from the hub's Access Tokens page.";

/** Decides between the daemon's own variables, those of the shell that called last, and the stored settings. */
export class Environment {
  readonly #own = shellEnvironment(process.env);
  variables = this.#own;
  readonly #tokenFile: string;
  #network?: { key: string; network: Network };

  constructor(
    private readonly deps: StoreDeps,
    private readonly startedOnDemand: boolean,
    private readonly systemProxy: SystemProxy,
  ) {
    this.#tokenFile = join(deps.home, 'hub-token');
  }

  use(shell: ShellEnvironment): void {
    const inherited = { ...this.#own };
    // Nobody chose these for the daemon: they belong to whichever shell happened to start it.
    if (this.startedOnDemand) for (const name of NETWORK_VARIABLES) delete inherited[name];
    const folders = [shell.PATH, this.#own.PATH].flatMap((path) => path?.split(delimiter) ?? []);
    this.variables = { ...inherited, ...shell, PATH: [...new Set(folders)].join(delimiter) };
  }

  get programFolders(): (string | undefined)[] {
    const system = { platform: process.platform, userHome: homedir(), localAppData: process.env.LOCALAPPDATA };
    return [this.variables.PATH, ...usualFolders(system)];
  }

  /** As things are now. Work that keeps it is not disturbed by the next shell. */
  get network(): Network {
    const { variables } = this;
    const settings = this.deps.settings.current;
    const anyProxy = variables.ALL_PROXY ?? settings.proxy;
    const route: Route = {
      hub: baseAddress('HF_ENDPOINT', variables.HF_ENDPOINT ?? settings.hfEndpoint) ?? 'https://huggingface.co',
      token: variables.HF_TOKEN ?? this.storedToken,
      mirror: baseAddress('HOMESWARM_LLAMA_MIRROR', variables.HOMESWARM_LLAMA_MIRROR ?? settings.llamaMirror),
      httpProxy: proxyAddress(variables.HTTP_PROXY ?? anyProxy),
      httpsProxy: proxyAddress(variables.HTTPS_PROXY ?? variables.HTTP_PROXY ?? anyProxy),
      noProxy: variables.NO_PROXY ?? settings.noProxy,
      stallMs: settings.downloadStallSeconds * 1000,
      retryMs: settings.downloadRetrySeconds * 1000,
    };
    if (route.token && !TOKEN.test(route.token)) throw badVariable('Hugging Face token', `HF_TOKEN ${NO_TOKEN}`);
    const key = JSON.stringify(route);
    if (this.#network?.key !== key) this.#network = { key, network: new Network(route, this.systemProxy) };
    return this.#network.network;
  }

  get storedToken(): string | undefined {
    return existsSync(this.#tokenFile) ? this.deps.vault.open(readFileSync(this.#tokenFile, 'utf8')) : undefined;
  }

  storeToken(token: string | null): void {
    if (token === null) return rmSync(this.#tokenFile, { force: true });
    if (!TOKEN.test(token.trim())) throw new HomeswarmError('invalid', `That ${NO_TOKEN}`);
    writeWhole(this.#tokenFile, this.deps.vault.seal(token.trim()), { mode: 0o600 });
  }
}

/** No setting overrides a variable, so only whoever set it can mend it, and the detail tells them which. */
function badVariable(what: string, message: string): HomeswarmError {
  const text = `The ${what} that Homeswarm was given when it started cannot be used. Correct it, and start Homeswarm again.`;
  return new HomeswarmError('invalid', message, { plain: { text, detail: message } });
}

function baseAddress(variable: string, text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.href.replace(/\/+$/, '');
  throw badVariable('mirror', `${variable} must start with https:// or http:// and hold no password.`);
}

/** Like curl, it takes `host:port` for an HTTP proxy. */
function proxyAddress(text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  const address = text.includes('://') ? text.replace(/^socks5h:/i, 'socks5:') : `http://${text}`;
  if (/^(https?|socks5):/i.test(address) && URL.canParse(address)) return address;
  const message =
    'The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not an address such as http://proxy.example:3128.';
  throw badVariable('proxy', message);
}
