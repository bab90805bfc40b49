import * as z from 'zod';
import { command } from '../command.ts';
import { SHELL_VARIABLES } from '../shell-environment.ts';

export type GpuVendor = 'nvidia' | 'amd' | 'intel' | 'apple' | 'other';

/** A size that is left out is unknown, which is not the same as none. */
export interface Gpu {
  /** llama-server's name for it, such as `CUDA0`. Only when the list is llama-server's. */
  id?: string;
  name: string;
  vendor: GpuVendor;
  totalBytes?: number;
  freeBytes?: number;
  /** Its memory is the machine's RAM, so the two must not be added up. */
  unified: boolean;
  driver?: string;
}

export interface Hardware {
  platform: string;
  arch: string;
  cpu: { name: string; threads: number };
  /** Within the limits of the container, if there is one. Free includes what the system would give back. */
  ram: { totalBytes: number; freeBytes: number };
  gpus: Gpu[];
  /** With `llama-server`, these are the GPUs that it can use. With `unknown`, an empty list proves nothing. */
  gpuSource: 'llama-server' | 'system' | 'unknown';
  /** GPUs that the system has and this llama-server cannot use. */
  unusedGpus: Gpu[];
}

export interface LlamaServer {
  path: string;
  /** They go before all others: `serve` for the unified `llama` program. */
  args: string[];
  /** Such as `b9222`. */
  version: string;
  /** Every flag in its `--help`, short and long. One that is not here is fatal. */
  flags: string[];
  /** As they were when it was found. `Hardware` has the free memory of now. */
  devices: Gpu[];
  /** `variable` is HOMESWARM_LLAMA_SERVER, `homeswarm` is our own install, and `system` is the user's. */
  origin: 'variable' | 'homeswarm' | 'system';
}

export const INSTALL_SOURCES = ['github', 'conda-forge', 'homebrew', 'winget'] as const;
export type InstallSource = (typeof INSTALL_SOURCES)[number];

/** What an install would fetch. */
export interface InstallOffer {
  source: InstallSource;
  /** Such as `llama.cpp b12776 (Vulkan)`. */
  what: string;
  /** Such as `github.com` or `conda-forge, with micromamba`. */
  from: string;
  /** Left out when the source does not say. */
  bytes?: number;
  /** Why a better source was passed over. */
  notes: string[];
}

export interface Installed {
  server: LlamaServer;
  /** False when the llama-server that was there is still the one to use. */
  changed: boolean;
  /** Each fallback that was taken, in words for the user. */
  notes: string[];
}

/** How far a long piece of work has come. */
export interface Progress {
  /** Such as `Downloading org/repo:Q4_K_M`. */
  label: string;
  doneBytes?: number;
  totalBytes?: number;
  /** Left out while nothing arrives. */
  bytesPerSecond?: number;
}

export interface RuntimeStatus {
  server?: LlamaServer;
  /** Why the llama-server that was named or installed cannot be used, or why the last install failed. */
  problem?: string;
  installing?: Progress;
}

export interface RemoteFile {
  /** Within the repository, with forward slashes. */
  path: string;
  bytes: number;
  sha256: string;
  url: string;
}

/** One model of a Hugging Face repository. */
export interface RemoteModel {
  /** `org/repo/file.gguf`, which pulls exactly this one. */
  name: string;
  repo: string;
  /** Such as `Q4_K_M`. */
  quant?: string;
  /** In order. llama-server is given the first. */
  parts: RemoteFile[];
  /** The vision part, which is pulled with the model. */
  mmproj?: RemoteFile;
  /** Of all its files. */
  bytes: number;
  /** The one that the repository's name alone pulls. */
  preferred: boolean;
}

export interface PulledModel {
  name: string;
  /** The file to load: the first part of a split model. */
  path: string;
  mmprojPath?: string;
  bytes: number;
  /** False when all of it was there already. */
  downloaded: boolean;
}

export interface Download extends Progress {
  /** The model's `name`. */
  id: string;
  /** `waiting` is for its turn or for the next try. One that has finished leaves the list. */
  state: 'waiting' | 'downloading' | 'verifying' | 'paused' | 'failed';
  doneBytes: number;
  totalBytes: number;
  error?: string;
}

export interface HubRepository {
  repo: string;
  downloads: number;
  likes: number;
  /** Its licence must be accepted on the hub, and pulling it needs a token. */
  gated: boolean;
  updatedAt?: string;
}

/** Spread it into a command that downloads or needs llama-server, and give it to `Provisioning.useEnvironment`. */
export const environmentField = {
  environment: z.partialRecord(z.enum(SHELL_VARIABLES), z.string().max(32_768)).optional(),
};

const name = z.string().max(1000);
const source = z.enum(INSTALL_SOURCES).optional();

export const provisioningCommands = {
  'hardware.get': command<Hardware>()(environmentField),
  'runtime.status': command<RuntimeStatus>()(environmentField),
  'runtime.offer': command<InstallOffer>()({ source, cpu: z.boolean().default(false), ...environmentField }),
  /** Keeps a llama-server that works, unless `update`, `source` or `cpu` asks for another. */
  'runtime.install': command<Installed, Progress>()({
    source,
    cpu: z.boolean().default(false),
    update: z.boolean().default(false),
    ...environmentField,
  }),
  /** Stops the install that is under way, if there is one. */
  'runtime.cancelInstall': command()({}),
  'hub.search': command<HubRepository[]>()({
    query: z.string().max(200),
    limit: z.int().min(1).max(100).default(20),
    ...environmentField,
  }),
  /** Smallest first. */
  'hub.files': command<RemoteModel[]>()({ repo: name, ...environmentField }),
  /** Stores a Hugging Face token, or forgets it with `null`. Without `token` it only says whether there is one. */
  'hub.token': command<{ stored: boolean }>()({ token: z.string().max(1000).nullable().optional() }),
  /** Answers as soon as the download is on the list. */
  'downloads.start': command<Download>()({ name, ...environmentField }),
  'downloads.list': command<Download[]>()({}),
  'downloads.pause': command()({ id: name }),
  /** Also tries a failed one again. */
  'downloads.resume': command()({ id: name, ...environmentField }),
  /** Deletes what has arrived. */
  'downloads.cancel': command()({ id: name }),
};
