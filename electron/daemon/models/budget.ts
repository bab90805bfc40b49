import type { Hardware } from '../../contract/commands/provisioning.ts';
import type { Settings } from '../../contract/settings.ts';
import { MIB, type Budget } from './memory.ts';

const GIB = 1024 * MIB;
/** Left on each GPU for a desktop that grows while a model is loaded. */
const GPU_RESERVE_BYTES = 256 * MIB;
/** Left for the system where the GPU shares its memory. */
const UNIFIED_RESERVE_BYTES = 4 * GIB;

/** How much of this machine's memory models may take, given what is free while none of ours is loaded. */
export function budgetOf(
  { ram, gpus: all, gpuSource }: Hardware,
  limits: Pick<Settings, 'ramLimitMib' | 'vramLimitMib'>,
): Budget {
  // Beside a real card, an integrated GPU would only slow a model down.
  const cards = all.filter(({ unified }) => !unified);
  const gpus = cards.length > 0 ? cards : all.slice(0, 1);
  const unified = cards.length === 0 && gpus.length > 0;
  const measured = gpus.flatMap(({ id, totalBytes, freeBytes = totalBytes && 0.85 * totalBytes }) =>
    freeBytes === undefined ? [] : [{ id, bytes: Math.max(0, freeBytes - GPU_RESERVE_BYTES) }],
  );
  // The system makes room by compressing and paging out idle programs, so half of the RAM can always be had.
  const ramBytes = Math.max(
    0.9 * ram.freeBytes,
    ram.totalBytes / 2,
    gpus[0]?.vendor === 'apple' ? ram.totalBytes - UNIFIED_RESERVE_BYTES : 0,
  );
  const limit = (mib = Infinity): number => mib * MIB;
  return {
    gpus: measured
      .map((gpu) => ({ ...gpu, bytes: Math.floor(Math.min(gpu.bytes, limit(limits.vramLimitMib))) }))
      .sort((a, b) => a.bytes - b.bytes),
    ramBytes: Math.floor(Math.min(ramBytes, limit(limits.ramLimitMib))),
    unified,
    weakGpu: unified && !['apple', 'nvidia'].includes(gpus[0]!.vendor),
    gpuUnknown: measured.length === 0 && (gpus.length > 0 || gpuSource === 'unknown'),
  };
}

/** The same machine with one GPU of this size. */
export const withVram = ({ ramBytes }: Budget, mib: number): Budget => ({
  ramBytes,
  gpus: mib > 0 ? [{ bytes: mib * MIB }] : [],
});
