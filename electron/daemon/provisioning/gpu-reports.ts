import type { Gpu, GpuVendor } from '../../contract/commands/provisioning.ts';

const MIB = 2 ** 20;
const GIB = 2 ** 30;

const VENDORS: [GpuVendor, RegExp][] = [
  ['nvidia', /nvidia|geforce|quadro|tesla|\bCUDA\d/i],
  ['amd', /\bamd\b|radeon|advanced micro|\bROCm\d/i],
  ['intel', /intel|\bSYCL\d/i],
  ['apple', /apple/i],
];
/** GPUs that live on the machine's RAM, by name. */
const INTEGRATED =
  /apple|adreno|mali|tegra|orin|thor\b|\bGB10\b|\b(U?HD|Iris)\b(?! \d{4}\b).*Graphics|(Intel|Arc|Radeon)(\((R|TM)\))? Graphics|Arc(\(TM\))? 1\d0[VT]|Radeon(\(TM\))? (\d{3}M|80\d0S|(RX )?Vega \d+ Graphics)/i;
/** They draw or compute on the CPU, and are slower than using it directly. */
const NOT_A_GPU = /llvmpipe|lavapipe|swiftshader|Microsoft (Basic|Remote|Hyper-V)|virtual (display|monitor)/i;

export const vendorOf = (text: string): GpuVendor => VENDORS.find(([, pattern]) => pattern.test(text))?.[0] ?? 'other';

export const isRealGpu = ({ name }: Gpu): boolean => !NOT_A_GPU.test(name);

export const namedGpu = (name: string, maker = ''): Gpu => ({
  name,
  vendor: vendorOf(`${maker} ${name}`),
  unified: INTEGRATED.test(name),
});

/** What `llama-server --list-devices` prints. On `log`, Vulkan says which devices share the RAM. */
export function parseDeviceList(listing: string, log = ''): Gpu[] {
  const devices = [...listing.matchAll(/^\s*(\S+): (.*) \((\d+) MiB, (\d+) MiB free\)\s*$/gm)]
    .map(([, id = '', name = '', total, free]): Gpu => {
      const gpu = namedGpu(name, id);
      const uma = new RegExp(`ggml_vulkan: ${/^Vulkan(\d+)$/.exec(id)?.[1]} = .*uma: ([01])`).exec(log)?.[1];
      const unified = uma === undefined ? gpu.unified : uma === '1';
      return { id, ...gpu, unified, totalBytes: Number(total) * MIB, freeBytes: Number(free) * MIB };
    })
    .filter((gpu) => gpu.totalBytes && isRealGpu(gpu) && !/^(BLAS|CPU|RPC)/.test(gpu.id!));
  // A build with two backends lists one card twice.
  const isVulkan = ({ id }: Gpu): boolean => id!.startsWith('Vulkan');
  return devices.filter(
    (gpu) => !isVulkan(gpu) || !devices.some((other) => !isVulkan(other) && gpu.name.startsWith(other.name)),
  );
}

export const NVIDIA_QUERY = [
  '--query-gpu=name,memory.total,memory.free,driver_version',
  '--format=csv,noheader,nounits',
];

/** A part with unified memory prints `[N/A]` for its sizes. */
export function parseNvidiaSmi(output: string): Gpu[] {
  const bytes = (mib = ''): number | undefined => (/^\d+$/.test(mib) ? Number(mib) * MIB : undefined);
  return [...output.matchAll(/^(.+), ([^,\n]+), ([^,\n]+), ([\d.]+)\s*$/gm)].map(
    ([, name = '', total, free, driver]) => {
      return { ...namedGpu(name, 'nvidia'), totalBytes: bytes(total), freeBytes: bytes(free), driver };
    },
  );
}

const PCI_VENDORS: Record<string, string> = { '0x10de': 'NVIDIA', '0x1002': 'AMD', '0x8086': 'Intel' };

/** A card under /sys/class/drm, given a reader of the files in its `device` folder. Only AMD's driver tells sizes. */
export function parseDrmCard(read: (file: string) => string | undefined): Gpu | undefined {
  const maker = PCI_VENDORS[read('vendor') ?? ''];
  if (!maker) return undefined;
  const gpu = namedGpu(read('product_name') || `${maker} GPU`, maker);
  // Intel's built-in graphics are always this PCI device.
  if (gpu.vendor === 'intel') return { ...gpu, unified: /PCI_SLOT_NAME=0000:00:02\.0/.test(read('uevent') ?? '') };
  const size = (name: string): number => Number(read(`mem_info_${name}`) ?? 0);
  if (size('vram_total') === 0) return gpu;
  // An APU has no memory chips to name. It gets a small share of the RAM, and borrows the rest as GTT.
  const unified = read('mem_info_vram_vendor') === undefined && size('vram_total') <= 2 * GIB;
  const sum = (what: string): number => size(`vram_${what}`) + (unified ? size(`gtt_${what}`) : 0);
  return { ...gpu, unified, totalBytes: sum('total'), freeBytes: sum('total') - sum('used') };
}

/** A display adapter as Windows, or a Mac with an Intel CPU, describes it. Neither tells how much is free. */
export function fromAdapter({ vendor, model, vram }: { vendor: string; model: string; vram: number | null }): Gpu {
  const gpu = namedGpu(model, vendor);
  // Just under 4 GiB is where a 32-bit counter stops, and a shared GPU reports only its fixed share.
  const known = vram && !gpu.unified && !(vram >= 4095 && vram < 4096);
  return { ...gpu, totalBytes: known ? Math.round(vram * MIB) : undefined };
}

/** Metal may use two thirds of the RAM, or three quarters on large machines, unless the user has set a limit. */
export function appleGpu(name: string, ramBytes: number, wiredLimitMib: number): Gpu {
  const totalBytes =
    wiredLimitMib > 0 ? wiredLimitMib * MIB : Math.floor(ramBytes * (ramBytes > 32 * GIB ? 3 / 4 : 2 / 3));
  return { name, vendor: 'apple', unified: true, totalBytes };
}
