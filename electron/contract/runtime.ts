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
  /** Of a unified GPU: memory that the firmware set aside for it, which is no part of the system's RAM. */
  reservedBytes?: number;
  driver?: string;
  /** Of an NVIDIA GPU, such as 8.9. */
  computeCapability?: number;
  /** The variable, `CUDA_VISIBLE_DEVICES`, that keeps Homeswarm off it. */
  hiddenBy?: string;
}

export interface Hardware {
  platform: string;
  arch: string;
  /** `unusedFeatures` are those of the llama-server in use. */
  cpu: { name: string; threads: number; unusedFeatures: string[] };
  /** Within the limits of the container, if there is one. Free includes what the system would give back. */
  ram: { totalBytes: number; freeBytes: number };
  gpus: Gpu[];
  /** With `llama-server`, these are the GPUs that it can use. With `unknown`, an empty list proves nothing. */
  gpuSource: 'llama-server' | 'system' | 'unknown';
  /** GPUs that the system has and this llama-server cannot use. */
  unusedGpus: Gpu[];
  /** This llama-server keeps GPU memory for the logits of the tokens that it writes, and not of a whole batch. */
  fewLogits?: boolean;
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
  /** Vector instructions, such as `AVX2`, that this CPU has and this build does not use. Any makes it far slower. */
  unusedFeatures: string[];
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
  /** False for a build that runs models on the CPU alone. */
  usesGpu: boolean;
  /** As far as it is known before the build has run. */
  unusedFeatures: string[];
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
