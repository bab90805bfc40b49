import type { Backend, Target } from './source.ts';

export interface Asset {
  name: string;
  size: number;
  /** `sha256:<hex>` */
  digest?: string | null;
}

/** The least NVIDIA driver for each CUDA version, newest first. */
const CUDA_DRIVERS = [
  { from: 1305, driver: 620 },
  { from: 1300, driver: 580 },
  { from: 1200, driver: 525 },
];
/** Maxwell, Pascal and Volta, which CUDA 13 dropped. */
const BEFORE_TURING = /GTX (7|9|10)\d\d|TITAN (X|V)|\b[MP]\d{1,4}\b|\bG?[PV]100|MX ?[1-3]\d0/i;

/**
 * The archives of one build: the server's, then the CUDA libraries that must lie beside it. They are matched by pattern
 * against the release's own list, because the versions inside their names keep moving.
 */
export function chooseAssets(assets: Asset[], backend: Backend, target: Target): Asset[] | undefined {
  const system = ({ linux: 'ubuntu', darwin: 'macos', win32: 'win' } as Record<string, string>)[target.platform];
  const cpu = system === 'win' ? '-cpu' : '';
  const flavour = { CUDA: '-cuda-(\\d+)\\.(\\d+)', Vulkan: '-vulkan', Metal: '', CPU: cpu }[backend];
  const pattern = new RegExp(`^llama-b\\d+-bin-(${system}${flavour}-${target.arch})\\.(?:zip|tar\\.gz)$`);
  const matches = assets.flatMap((asset) => {
    const [, suffix, major, minor] = pattern.exec(asset.name) ?? [];
    return suffix ? [{ asset, suffix, cuda: Number(major) * 100 + Number(minor) }] : [];
  });
  if (backend !== 'CUDA') return matches[0] && [matches[0].asset];

  return matches
    .filter(({ cuda }) => runsCuda(target, cuda))
    .sort((a, b) => b.cuda - a.cuda)
    .flatMap(({ asset, suffix }) => {
      const libraries = assets.find(
        ({ name }) => /^cudart-llama-(?:b\d+-)?bin-([\w.-]+?)\.(?:zip|tar\.gz)$/.exec(name)?.[1] === suffix,
      );
      return libraries ? [[asset, libraries]] : [];
    })[0];
}

function runsCuda({ gpus = [] }: Target, cuda: number): boolean {
  const least = CUDA_DRIVERS.find(({ from }) => cuda >= from)?.driver ?? 0;
  return gpus
    .filter(({ vendor }) => vendor === 'nvidia')
    .every(({ name, driver = '' }) => parseInt(driver, 10) >= least && !(cuda >= 1300 && BEFORE_TURING.test(name)));
}
