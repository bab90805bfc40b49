import type { Plain } from './plain.ts';
import type { Progress } from './runtime.ts';

export interface RemoteFile {
  /** Within the repository, with forward slashes. */
  path: string;
  bytes: number;
  sha256?: string;
  /** In place of `sha256`, for a small file that the hub keeps in Git itself. */
  gitSha1?: string;
  url: string;
}

/** One model of a Hugging Face repository. */
export interface RemoteModel {
  /** `org/repo/file.gguf`, or `org/repo:QUANT` for a conversion, which pulls exactly this one. */
  name: string;
  repo: string;
  /** Such as `Q4_K_M`. */
  quant?: string;
  /** In order. llama-server is given the first. */
  parts: RemoteFile[];
  /** The vision part, which is pulled with the model. */
  mmproj?: RemoteFile;
  /** Set when `parts` are a publisher's own weights, of which this file is made here. */
  converted?: { file: string; bytes: number };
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
  /** `waiting` is for its turn. One that has finished leaves the list. */
  state: 'waiting' | 'downloading' | 'retrying' | 'verifying' | 'converting' | 'paused' | 'failed';
  doneBytes: number;
  totalBytes: number;
  /** Why it has failed, or is retrying. */
  error?: string;
  failure?: Plain;
}

export interface HubRepository {
  repo: string;
  downloads: number;
  likes: number;
  /** Its licence must be accepted on the hub, and pulling it needs a token. */
  gated: boolean;
  updatedAt?: string;
}
