import type { Hardware } from '../../../contract/runtime.ts';
import type { Settings } from '../../../contract/settings.ts';
import { CUDA_START_BYTES } from '../hardware/combine-gpus.ts';
import { MIB, type Budget } from './memory.ts';
import { gpuRates } from './reference-rates.ts';

const GIB = 1024 * MIB;
/** Left on each GPU for a desktop that grows while a model is loaded. */
const GPU_RESERVE_BYTES = 256 * MIB;
/** Left for the system where the GPU shares its memory. */
const UNIFIED_RESERVE_BYTES = 4 * GIB;

/** How much of this machine's memory models may take, given what is free while none of ours is loaded. */
export function budgetOf(
  { platform, cpu, ram, gpus: all, gpuSource, fewLogits }: Hardware,
  limits: Pick<Settings, 'ramLimitMib' | 'vramLimitMib'>,
): Budget {
  // Beside a real card, an integrated GPU would only slow a model down.
  const cards = all.filter(({ unified }) => !unified);
  const gpus = cards.length > 0 ? cards : all.slice(0, 1);
  const unified = cards.length === 0 && gpus.length > 0;
  const measured = gpus.flatMap((gpu) => {
    const { id, totalBytes, reservedBytes } = gpu;
    // What others hold of the RAM counts once, below. Counted here too, it would move layers from RAM to the same RAM.
    const freeBytes = unified && !reservedBytes ? totalBytes : (gpu.freeBytes ?? (totalBytes && 0.85 * totalBytes));
    if (freeBytes === undefined) return [];
    // CUDA says what is free once it has started, and a footprint counts that start too. Windows keeps the margin,
    // because there a card that is too full gets slow and reports nothing.
    const isCuda = id ? id.startsWith('CUDA') : gpu.vendor === 'nvidia';
    const started = isCuda && !unified && platform === 'linux' ? CUDA_START_BYTES : 0;
    return [{ id, bytes: Math.max(0, freeBytes + started - GPU_RESERVE_BYTES), rates: gpuRates(gpu, cpu) }];
  });
  // The system makes room by compressing and paging out idle programs, so half of the RAM can always be had.
  const spareRamBytes = Math.max(0.9 * ram.freeBytes, ram.totalBytes / 2);
  const ramBytes = Math.max(spareRamBytes, gpus[0]?.vendor === 'apple' ? ram.totalBytes - UNIFIED_RESERVE_BYTES : 0);
  const limit = (mib = Infinity): number => mib * MIB;
  return {
    gpus: measured
      .map((gpu) => ({ ...gpu, bytes: Math.floor(Math.min(gpu.bytes, limit(limits.vramLimitMib))) }))
      .sort((a, b) => a.bytes - b.bytes),
    ramBytes: Math.floor(Math.min(ramBytes, limit(limits.ramLimitMib))),
    spareRamBytes,
    unified,
    reservedBytes: unified ? gpus[0]!.reservedBytes : undefined,
    cpu,
    fewLogits,
    gpuUnknown: measured.length === 0 && (gpus.length > 0 || gpuSource === 'unknown'),
  };
}

/** The same machine with one GPU of this size. */
export const withVram = ({ ramBytes, cpu, fewLogits }: Budget, mib: number): Budget => ({
  ramBytes,
  cpu,
  fewLogits,
  gpus: mib > 0 ? [{ bytes: mib * MIB }] : [],
});
