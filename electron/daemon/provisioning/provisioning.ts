import type {
  Download,
  Hardware,
  Installed,
  InstallOffer,
  InstallSource,
  LlamaServer,
  Progress,
  provisioningCommands,
  PulledModel,
  RemoteModel,
} from '../../contract/commands/provisioning.ts';
import { HomeswarmError } from '../../contract/errors.ts';
import type { ShellEnvironment } from '../../contract/shell-environment.ts';
import type { Core } from '../core.ts';
import type { HandlersOf } from '../dispatch.ts';

export interface Following {
  onProgress?: (progress: Progress) => void;
  /** Stops waiting. The work carries on, since the window or another caller may be following it. */
  signal?: AbortSignal;
}

export interface InstallChoice {
  /** Only this source, with no fallback to another. */
  source?: InstallSource;
  cpu?: boolean;
  update?: boolean;
}

/** What the runtime is built on: the hardware, a llama-server, and downloads. */
export interface Provisioning {
  /** Takes a command's `environment`, which holds until the next one. Call it first. Undefined changes nothing. */
  useEnvironment(environment: ShellEnvironment | undefined): void;

  /** Read once, with the free RAM of now. `fresh` asks for the GPUs' free memory again, which can take a second. */
  hardware(options?: { fresh?: boolean }): Promise<Hardware>;
  /** The one to use, or undefined when there is none. Throws when HOMESWARM_LLAMA_SERVER names one that does not run. */
  llamaServer(): Promise<LlamaServer | undefined>;
  /** The llama-server at a path, or in a folder, that the caller chose. Throws when it does not run. */
  llamaServerAt(path: string): Promise<LlamaServer>;
  /** Downloads nothing. Throws `unavailable`, naming the remedies, when no source can be reached. */
  installOffer(choice?: InstallChoice): Promise<InstallOffer>;
  /** Callers at the same time share one install. Emits the `runtime` topic. */
  install(options?: InstallChoice & Following): Promise<Installed>;

  /** `<home>/models`. A pull goes to `<org>/<repo>/` in it, and no file there is called `*.gguf` until all are whole. */
  modelsFolder: string;
  /**
   * The files behind `org/repo`, `org/repo:QUANT` or `org/repo/file.gguf`, without downloading them.
   * Throws `not_found`, `refused` (gated or forbidden), `unavailable` (the hub is out of reach) or `invalid`.
   */
  resolve(name: string, signal?: AbortSignal): Promise<RemoteModel>;
  /** Joins or resumes a download of the same model. Throws as `resolve` does, or `disk_full`, or `cancelled`. */
  pull(model: string | RemoteModel, options?: Following): Promise<PulledModel>;
  downloads(): Download[];
  /** Goes through the proxy, and gives the token to the hub alone. It suits `gguf(file.url, { fetch })`. */
  fetch: typeof fetch;

  handlers: HandlersOf<typeof provisioningCommands>;
  close(): Promise<void>;
}

export function startProvisioning(core: Core): Provisioning {
  const unavailable = (): Promise<never> =>
    Promise.reject(new HomeswarmError('unavailable', 'This build cannot download anything.'));
  return {
    useEnvironment: () => undefined,
    hardware: unavailable,
    llamaServer: unavailable,
    llamaServerAt: unavailable,
    installOffer: unavailable,
    install: unavailable,
    modelsFolder: `${core.home}/models`,
    resolve: unavailable,
    pull: unavailable,
    downloads: () => [],
    fetch,
    handlers: {} as Provisioning['handlers'],
    close: () => Promise.resolve(),
  };
}
