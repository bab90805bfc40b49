// Each `listing` is a line that `llama-server --list-devices` printed on a real machine, from public bug reports and
// notes. The system's side is in its tool's real format, with the figures of the same model of card.
import {
  appleGpu,
  fromAdapter,
  parseDrmCard,
  parseNvidiaSmi,
} from '../../../../electron/daemon/engine/hardware/gpu-reports.ts';
import { GIB, MIB } from './support.ts';

const PCI_IDS = `
1002  Advanced Micro Devices, Inc. [AMD/ATI]
\t1586  Strix Halo [Radeon Graphics / Radeon 8050S Graphics / Radeon 8060S Graphics]
\t7550  Navi 48 [Radeon RX 9070/9070 XT/9070 GRE]
8086  Intel Corporation
\t9a49  TigerLake-LP GT2 [Iris Xe Graphics]
\tb080  Panther Lake [Arc B390]`;
const drm = (files: Record<string, string | number>) => [parseDrmCard((name) => files[name]?.toString(), PCI_IDS)!];
const adapter = (vendor: string, model: string, vram: number) => [fromAdapter({ vendor, model, vram })];
const mac = (chip: string, ramGib: number, freeGib: number, darwin = 25) => ({
  ...{ platform: 'darwin', ramGib, freeGib, threads: 8 },
  system: [appleGpu(chip, ramGib * GIB, 0, darwin)],
});
const windows = { platform: 'win32', ramGib: 32, freeGib: 20, threads: 16 };
const linux = { platform: 'linux', ramGib: 32, freeGib: 26, threads: 16 };

export const MACHINES = {
  '8 GB NVIDIA, Windows': {
    ...{ ...windows, ramGib: 16, freeGib: 9 },
    system: parseNvidiaSmi('NVIDIA GeForce RTX 4060 Laptop GPU, 8188, 7700, 576.02, 8.9\r\n'),
    listing: '  CUDA0: NVIDIA GeForce RTX 4060 Laptop GPU (8187 MiB, 7106 MiB free)',
  },
  // Under Windows, CUDA's figure stays the same whatever other programs hold.
  '8 GB NVIDIA, Windows, with a game': {
    ...{ ...windows, ramGib: 16, freeGib: 6 },
    system: parseNvidiaSmi('NVIDIA GeForce RTX 4060 Laptop GPU, 8188, 1020, 576.02, 8.9\r\n'),
    listing: '  CUDA0: NVIDIA GeForce RTX 4060 Laptop GPU (8187 MiB, 7106 MiB free)',
  },
  // No listing of an idle card was found: this one is made from nvidia-smi's real row.
  '8 GB NVIDIA, Linux': {
    ...linux,
    system: parseNvidiaSmi('NVIDIA GeForce RTX 3060 Ti, 8192, 7267, 580.178.04, 8.6\n'),
    listing: '  CUDA0: NVIDIA GeForce RTX 3060 Ti (7840 MiB, 7154 MiB free)',
  },
  '12 GB NVIDIA, Windows': {
    ...windows,
    system: parseNvidiaSmi('NVIDIA GeForce RTX 3060, 12288, 11086, 591.86, 8.6\r\n'),
    listing: '  CUDA0: NVIDIA GeForce RTX 3060 (12287 MiB, 11255 MiB free)',
  },
  '12 GB NVIDIA, Linux': {
    ...linux,
    system: parseNvidiaSmi('NVIDIA GeForce RTX 3060, 12288, 11480, 595.71.05, 8.6\n'),
    listing: '  CUDA0: NVIDIA GeForce RTX 3060 (11908 MiB, 11368 MiB free)',
  },
  '24 GB NVIDIA, Windows': {
    ...windows,
    system: parseNvidiaSmi('NVIDIA GeForce RTX 4090, 24564, 24080, 591.86, 8.9\r\n'),
    listing: '  CUDA0: NVIDIA GeForce RTX 4090 (24563 MiB, 22988 MiB free)',
  },
  '24 GB NVIDIA, Linux': {
    ...linux,
    system: parseNvidiaSmi('NVIDIA GeForce RTX 3090, 24576, 23080, 580.178.04, 8.6\n'),
    listing: '  CUDA0: NVIDIA GeForce RTX 3090 (24173 MiB, 22820 MiB free)',
  },
  'H100, Linux': {
    ...{ ...linux, ramGib: 126, freeGib: 120 },
    system: parseNvidiaSmi('NVIDIA H100 80GB HBM3, 81559, 81079, 580.178.04, 9.0\n'),
    listing: '  CUDA0: NVIDIA H100 80GB HBM3 (81079 MiB, 80552 MiB free)',
  },
  '8 GB Mac': { ...mac('Apple M1', 8, 3), listing: '  MTL0: Apple M1 (5461 MiB, 5460 MiB free)' },
  '16 GB Mac with 5 GB free': { ...mac('Apple M3', 16, 5), listing: '  MTL0: Apple M3 (12124 MiB, 12123 MiB free)' },
  '24 GB Mac': {
    ...mac('Apple M3', 24, 12),
    listing: '  MTL0: Apple M3 (18186 MiB, 18185 MiB free)\n  BLAS: Accelerate (0 MiB, 0 MiB free)',
  },
  '32 GB Mac': { ...mac('Apple M2 Pro', 32, 14.8), listing: '  MTL0: Apple M2 Pro (25559 MiB, 25558 MiB free)' },
  '64 GB Mac': { ...mac('Apple M5 Pro', 64, 40), listing: '  MTL0: Apple M5 Pro (53084 MiB, 53083 MiB free)' },
  '16 GB AMD, Linux': {
    ...linux,
    system: drm({
      vendor: '0x1002',
      device: '0x7550',
      mem_info_vram_vendor: 'hynix',
      mem_info_vram_total: 16304 * MIB,
      mem_info_vram_used: 2394 * MIB,
    }),
    listing: '  Vulkan0: AMD Radeon RX 9070 XT (RADV GFX1201) (16304 MiB, 13910 MiB free)',
  },
  'Strix Halo, Linux': {
    ...{ ...linux, ramGib: 124, freeGib: 115, threads: 32 },
    system: drm({ vendor: '0x1002', device: '0x1586', mem_info_vram_total: GIB, mem_info_gtt_total: 90112 * MIB }),
    listing: '  Vulkan0: Radeon 8060S Graphics (RADV GFX1151) (91136 MiB, 90974 MiB free)',
  },
  'Strix Halo, Windows, with 24 of 32 GB set aside': {
    ...{ ...windows, ramGib: 7.65, freeGib: 3, threads: 24 },
    system: adapter('Advanced Micro Devices, Inc.', 'AMD Radeon(TM) 8060S Graphics', 24576),
    listing: '  Vulkan0: AMD Radeon(TM) 8060S Graphics (28491 MiB, 27067 MiB free)',
  },
  'Radeon 780M, Windows': {
    ...{ ...windows, ramGib: 28 },
    system: adapter('Advanced Micro Devices, Inc.', 'AMD Radeon 780M Graphics', 4096),
    listing: '  Vulkan0: AMD Radeon 780M Graphics (18065 MiB, 17161 MiB free)',
  },
  'Arc B390, Windows': {
    ...windows,
    system: adapter('Intel Corporation', 'Intel(R) Arc(TM) B390 GPU', 2048),
    listing: '  Vulkan0: Intel(R) Arc(TM) B390 GPU (18413 MiB, 18413 MiB free)',
  },
  'Arc B390, Linux': {
    ...{ ...linux, ramGib: 15.2, freeGib: 11 },
    system: drm({ vendor: '0x8086', device: '0xb080', uevent: 'PCI_SLOT_NAME=0000:00:02.0' }),
    listing: '  Vulkan0: Intel(R) Arc(tm) B390 (PTL) (11665 MiB, 10498 MiB free)',
  },
  'Iris Xe, Linux': {
    ...{ ...linux, ramGib: 15.3, freeGib: 8, threads: 8 },
    system: drm({ vendor: '0x8086', device: '0x9a49', uevent: 'PCI_SLOT_NAME=0000:00:02.0' }),
    listing: '  Vulkan0: Intel(R) Iris(R) Xe Graphics (TGL GT2) (11771 MiB, 3664 MiB free)',
  },
  'Iris Xe beside an NVIDIA card under Vulkan, Windows': {
    ...windows,
    system: [
      ...parseNvidiaSmi('NVIDIA GeForce RTX 3070 Laptop GPU, 8192, 8018, 472.12\r\n'),
      ...adapter('Intel Corporation', 'Intel(R) Iris(R) Xe Graphics', 1024),
    ],
    listing:
      '  Vulkan0: Intel(R) Iris(R) Xe Graphics (24427 MiB, 31703 MiB free)\r\n' +
      '  Vulkan1: NVIDIA GeForce RTX 3070 Laptop GPU (8018 MiB, 7250 MiB free)',
  },
  'no GPU, 16 threads': { ...linux, system: [], listing: '  (none)' },
  'no GPU, 2 threads': { ...linux, ramGib: 8, freeGib: 5, threads: 2, system: [], listing: '  (none)' },
  'no GPU, 2 threads, a build without AVX': {
    ...{ ...linux, threads: 2, unusedFeatures: ['AVX', 'AVX2', 'FMA'] },
    system: [],
    listing: '  BLAS: MKL (0 MiB, 0 MiB free)',
  },
  'no GPU, 2 GB of RAM': { ...linux, ramGib: 2, freeGib: 1.4, threads: 2, system: [], listing: '  (none)' },
};
