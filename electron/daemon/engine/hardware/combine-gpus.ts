import type { Gpu, Hardware } from '../../../contract/runtime.ts';

const MIB = 2 ** 20;
/** What starting CUDA takes, before any model. */
export const CUDA_START_BYTES = 260 * MIB;
/** Windows gives one program this much of a card at most, whatever is free. */
const windowsShare = (totalBytes: number): number => 0.965 * totalBytes - 820 * MIB;

/**
 * One list from the system's and llama-server's. Free memory is the smaller of their figures: on Windows llama-server's
 * ignores other programs, and before the install there is only the system's, which must not promise more.
 */
export function combineGpus(
  system: Gpu[] | undefined,
  devices: Gpu[] | undefined,
  ram: Hardware['ram'],
  platform: string,
): Pick<Hardware, 'gpus' | 'gpuSource' | 'unusedGpus'> {
  const reported = (system ?? []).map((gpu) => usablePart(gpu, ram, platform));
  const visible = reported.filter(({ hiddenBy }) => !hiddenBy);
  if (!devices) {
    const unusedGpus = reported.filter(({ hiddenBy }) => hiddenBy);
    return { gpus: visible, gpuSource: system ? 'system' : 'unknown', unusedGpus };
  }

  const gpus = devices.map((device) => {
    const twins = twinsOf(device, visible);
    // The two lists may be in different orders, so of identical cards each is taken to be as full as the fullest.
    const free = [device, ...twins.filter(({ unified }) => !unified)].flatMap(({ freeBytes }) => freeBytes ?? []);
    return {
      ...device,
      unified: device.unified || (twins.length > 0 && twins.every(({ unified }) => unified)),
      reservedBytes: twins[0]?.reservedBytes,
      freeBytes: free.length > 0 ? Math.min(...free) : undefined,
    };
  });
  const unusedGpus = reported.filter((gpu) => !devices.some(({ vendor }) => vendor === gpu.vendor));
  return { gpus, gpuSource: 'llama-server', unusedGpus };
}

/** nvidia-smi lists every card, but CUDA uses only those that the variable names before its first wrong entry. */
export function markHidden(system: Gpu[], { CUDA_VISIBLE_DEVICES, CUDA_DEVICE_ORDER }: NodeJS.ProcessEnv): Gpu[] {
  if (CUDA_VISIBLE_DEVICES === undefined || /(GPU|MIG)-/.test(CUDA_VISIBLE_DEVICES)) return system;
  const cards = system.filter(({ vendor }) => vendor === 'nvidia');
  const named = CUDA_VISIBLE_DEVICES.split(',').map((entry) => cards[parseInt(entry, 10)]);
  const shown = named.slice(0, [...named, undefined].indexOf(undefined));
  // Unless told otherwise, CUDA numbers unlike cards by its guess of their speed, and nvidia-smi by their slots.
  const sameOrder = CUDA_DEVICE_ORDER === 'PCI_BUS_ID' || cards.every(({ name }) => name === cards[0]!.name);
  if (shown.length > 0 && !sameOrder) return system;
  return system.map((gpu) =>
    cards.includes(gpu) && !shown.includes(gpu) ? { ...gpu, hiddenBy: 'CUDA_VISIBLE_DEVICES' } : gpu,
  );
}

/** The system's entries that may be this device. Its names are not always llama-server's. */
function twinsOf(device: Gpu, system: Gpu[]): Gpu[] {
  const ofVendor = system.filter(({ vendor }) => vendor === device.vendor);
  const named = ofVendor.filter(({ name }) => name === device.name);
  return named.length > 0 || ofVendor.length > 1 ? named : ofVendor;
}

function usablePart(gpu: Gpu, ram: Hardware['ram'], platform: string): Gpu {
  const { vendor, totalBytes, freeBytes, reservedBytes = 0 } = gpu;
  if (gpu.unified) {
    const shared = totalBytes ?? reservedBytes + ram.totalBytes * (vendor === 'nvidia' ? 1 : 0.5);
    return { ...gpu, totalBytes: shared };
  }
  if (vendor !== 'nvidia' || totalBytes === undefined || freeBytes === undefined) return gpu;
  const most = platform === 'win32' ? windowsShare(totalBytes) : Infinity;
  return { ...gpu, freeBytes: Math.max(0, Math.floor(Math.min(freeBytes - CUDA_START_BYTES, most))) };
}
