import type { Gpu, InstallOffer, Progress } from '../../contract/commands/provisioning.ts';
import type { Network } from './network.ts';

/** The machine that a build is chosen for. */
export interface Target {
  platform: string;
  arch: string;
  /** Empty for a CPU build, and undefined when unknown. */
  gpus: Gpu[] | undefined;
}

export interface SourceContext {
  target: Target;
  network: Network;
  /** A release that the user chose in place of the pinned ones. */
  release?: string;
  programFolders: (string | undefined)[];
  /** For archives and packages. It is emptied after a successful install. */
  cache: string;
  signal: AbortSignal;
  /** Tells the user why something better was passed over. */
  note: (text: string) => void;
}

/** One build that could be installed. */
export interface Candidate {
  id: string;
  offer: Omit<InstallOffer, 'notes'>;
  version?: string;
  /** It is no use unless it finds a GPU. */
  needsGpu: boolean;
  /** Installs it in `folder`, unless a package manager has its own place. Answers with the path of llama-server. */
  install(folder: string, report: (progress: Progress) => void): Promise<string>;
}

/** Gives its builds best first. It throws `unavailable` when it is out of reach, and the next source is then tried. */
export type Source = (context: SourceContext) => AsyncGenerator<Candidate>;

export type Backend = 'CUDA' | 'Vulkan' | 'Metal' | 'CPU';

/** Best first. AMD and Intel get Vulkan, which comes with their drivers, while ROCm and SYCL need a toolkit. */
export function backendsFor({ platform, arch, gpus }: Target): Backend[] {
  if (platform === 'darwin') return [arch === 'arm64' ? 'Metal' : 'CPU'];
  if (gpus?.length === 0) return ['CPU'];
  const hasCuda = gpus?.some(({ vendor, driver }) => vendor === 'nvidia' && driver);
  return hasCuda ? ['CUDA', 'Vulkan', 'CPU'] : ['Vulkan', 'CPU'];
}
