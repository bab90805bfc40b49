import type { Plain } from './plain.ts';
import type { TokenRates } from './speed.ts';

export const CACHE_TYPES = ['f16', 'q8_0', 'q4_0'] as const;
export type CacheType = (typeof CACHE_TYPES)[number];

/** How a server is launched. The plan that advice shows is the plan that is used. */
export interface LaunchPlan {
  /** Tokens that one request may hold. Each slot has this many. */
  context: number;
  slots: number;
  /** Out of `Fit.totalLayers`. */
  gpuLayers: number;
  cacheType: CacheType;
  /** This many layers, counted from the first, keep their experts in RAM. */
  expertLayersInRam: number;
  /** The vision part stays off the GPU, although layers are on it. */
  visionInRam?: boolean;
  /** For each slot, the most copies of its state that are kept to go back to. Left out, it is 3. */
  checkpoints?: number;
  /** Tokens of a prompt that are computed at once. Left out, it is 512. */
  microBatch?: number;
  /** With several GPUs: how many of `gpuLayers` each holds. */
  layersPerGpu?: number[];
  /** The slots share one cache of `context` tokens. Only `extraArgs` asks for this, or for the next. */
  sharedCache?: boolean;
  noFlashAttention?: boolean;
}

export interface MemoryUse {
  weightsBytes: number;
  /** Attention cache and recurrent state, and in RAM their checkpoints. */
  cacheBytes: number;
  overheadBytes: number;
  totalBytes: number;
}

/** `gpu`: all of it on the GPU. `split`: part of it in RAM. `cpu`: all of it in RAM. */
export type Verdict = 'gpu' | 'split' | 'cpu' | 'too big' | 'unknown';

export interface Fit {
  verdict: Verdict;
  /** One sentence, such as "Fits on the GPU with 32,768 tokens of context: 6.1 GB of 7.4 GB." */
  summary: string;
  /** What to change, when it does not fit or could run faster. */
  advice: string[];
  /** An estimate. Absent when it does not fit, or the GPU is unknown. */
  speed?: TokenRates;
  plan: LaunchPlan;
  /** The repeating layers and the output layer. */
  totalLayers: number;
  gpu: MemoryUse;
  ram: MemoryUse;
  /** Absent when there is no GPU, or its memory is unknown. */
  gpuBudgetBytes?: number;
  ramBudgetBytes: number;
  /** The most context that fits at all with this many slots. 0 when none does. */
  maxContext: number;
}

export type LoadState = 'unloaded' | 'loading' | 'loaded' | 'failed';

export interface RunningServer {
  model: string;
  pid: number;
  port: number;
  url: string;
  plan: LaunchPlan;
  logFile: string;
  uptimeSeconds: number;
  /** 0 during a request. */
  idleSeconds: number;
  /** 0 is never. */
  idleTimeoutSeconds: number;
  /** Such as that a smaller plan had to be used. */
  notes: string[];
}

export interface LibraryModel {
  /** Its backend is `local/<name>`. */
  name: string;
  path: string;
  source: 'homeswarm' | 'folder' | 'ollama' | 'lmstudio' | 'huggingface' | 'llama.cpp';
  /** Only what Homeswarm downloaded can be removed through it. */
  removable: boolean;
  sizeBytes: number;
  architecture: string;
  quantization: string;
  parameters: number;
  layers: number;
  trainedContext: number;
  multimodal: boolean;
  /** False for an embedding model. */
  chat: boolean;
  fit: Fit;
  state: LoadState;
  /** Why the last load failed. */
  error?: string;
  failure?: Plain;
  /** It failed because llama-server is too old for it. */
  needsNewerRuntime?: boolean;
  server?: RunningServer;
}

export interface Library {
  models: LibraryModel[];
  /** GGUF files that cannot be used, and why. With `doubtful`, the file itself may be sound. */
  skipped: { path: string; error: string; doubtful?: boolean; removable?: boolean }[];
}

/** The fields of the `estimate_vram` tool, in MiB, and the advice behind them. */
export interface Estimate {
  model: string;
  ctx_size: number;
  gpu_layers: number;
  total_layers: number;
  weights_mb: number;
  kv_cache_mb: number;
  overhead_mb: number;
  total_mb: number;
  /** The part of `total_mb` that llama.cpp keeps in RAM even so: the token table. */
  kept_in_ram_mb: number;
  vram_budget_mb: number;
  fits: boolean;
  suggested_gpu_layers: number;
  /** The plan that `models.start` would use, given the same input. */
  fit: Fit;
  /** The best plan with one slot, or those asked for, at each common context size, up to the one that the model was trained for. */
  contexts: { context: number; totalBytes: number; verdict: Verdict }[];
}

export interface CatalogueEntry {
  id: string;
  title: string;
  description: string;
  repo: string;
  file: string;
  /** What to pull: `<repo>/<file>`. */
  reference: string;
  /** With its vision part, and approximate. The real size is looked up at download time. */
  sizeBytes: number;
  verdict: Verdict;
  summary: string;
  speed?: TokenRates;
  /** A small job would keep the user waiting too long for a model of its size. */
  slow: boolean;
  /** Too weak for most real work, so it is never chosen for the user. */
  weak: boolean;
  /** The best one for this machine. */
  recommended: boolean;
  /** Its name in the library, once it is there. */
  installedAs?: string;
}

export interface Servers {
  /** The most recently used first. */
  servers: RunningServer[];
  /** By name. */
  loading: string[];
  /** Why models failed to load or are no longer restarted. */
  failures: string[];
}

export interface Check {
  name: string;
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  remedy?: string;
  /** In place of the detail and the remedy, in the window. */
  plain?: Plain;
}
