import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { probe } from '../../../../electron/daemon/engine/builds/probe.ts';
import { combineGpus, markHidden } from '../../../../electron/daemon/engine/hardware/combine-gpus.ts';
import {
  appleGpu,
  fromAdapter,
  namedGpu,
  parseDeviceList,
  parseNvidiaSmi,
} from '../../../../electron/daemon/engine/hardware/gpu-reports.ts';
import {
  availableOnMac,
  HardwareReader,
  ramWithin,
  threadsWithin,
} from '../../../../electron/daemon/engine/hardware/hardware.ts';
import { linuxGpus } from '../../../../electron/daemon/engine/hardware/system-gpus.ts';
import { tempFolder } from '../../../support/temp.ts';
import { programs, scriptedServer } from './support.ts';

const [MIB, GIB] = [2 ** 20, 2 ** 30];
const RAM = { totalBytes: 64 * GIB, freeBytes: 10 * GIB };

test("llama-server's list holds each real GPU once", () => {
  const listing = [
    'Available devices:',
    '  CUDA0: NVIDIA GeForce RTX 3090 (24102 MiB, 23189 MiB free)',
    '  Vulkan0: NVIDIA GeForce RTX 3090 (24576 MiB, 23000 MiB free)',
    '  Vulkan1: Some Chip (RADV GFX1151) (16000 MiB, 15000 MiB free)',
    '  Vulkan2: llvmpipe (LLVM 15.0.6, 256 bits) (32000 MiB, 32000 MiB free)',
    '  BLAS: MKL (0 MiB, 0 MiB free)',
  ].join('\r\n');
  expect(parseDeviceList(listing, 'ggml_vulkan: 1 = Some Chip (radv) | uma: 1 | fp16: 1')).toMatchObject([
    { id: 'CUDA0', vendor: 'nvidia', unified: false, totalBytes: 24102 * MIB, freeBytes: 23189 * MIB },
    { id: 'Vulkan1', name: 'Some Chip (RADV GFX1151)', unified: true },
  ]);
});

test('GPUs that share the RAM are told from cards', () => {
  const shared = [
    'Apple M3',
    'Intel(R) UHD Graphics 630',
    'Intel(R) Iris(R) Xe Graphics',
    'Intel(R) Arc(TM) Graphics',
    'AMD Radeon(TM) Graphics',
    'AMD Radeon 780M',
    'NVIDIA GB10',
    'Intel(R) Arc(TM) B390 GPU',
    'Intel(R) Arc(tm) B390 (PTL)',
  ];
  const cards = [
    'Intel(R) Arc(TM) A770 Graphics',
    'Intel(R) Arc(TM) B580 Graphics',
    'AMD Radeon RX 7900 XTX',
    'AMD Radeon RX 6800M',
    'NVIDIA GeForce RTX 4060 Laptop GPU',
  ];
  expect([...shared, ...cards].filter((name) => namedGpu(name).unified)).toEqual(shared);
});

test('nvidia-smi: sizes, [N/A] and a failure', () => {
  const gpus = parseNvidiaSmi('NVIDIA RTX A4000, 16376, 15000, 580.95.05\r\nNVIDIA GB10, [N/A], [N/A], 580.95.05\r\n');
  expect(gpus).toMatchObject([
    { totalBytes: 16376 * MIB, freeBytes: 15000 * MIB },
    { totalBytes: undefined, unified: true },
  ]);
  expect(combineGpus(gpus, undefined, RAM, 'linux').gpus[1]!.totalBytes).toBe(RAM.totalBytes);
  expect(parseNvidiaSmi("NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.")).toEqual([]);
});

test('a card that CUDA_VISIBLE_DEVICES hides is neither promised nor taken for its twin', () => {
  const system = parseNvidiaSmi('NVIDIA RTX A4000, 16376, 900, 580.95.05\nNVIDIA RTX A4000, 16376, 15000, 580.95.05\n');
  const hidden = (CUDA_VISIBLE_DEVICES?: string, cards = system, CUDA_DEVICE_ORDER?: string) =>
    markHidden(cards, { CUDA_VISIBLE_DEVICES, CUDA_DEVICE_ORDER }).flatMap(({ hiddenBy }, at) => (hiddenBy ? at : []));
  expect([undefined, '1,0', 'GPU-8932f937'].map((value) => hidden(value))).toEqual([[], [], []]);
  expect(['', '-1', '1', '0,7,1'].map((value) => hidden(value))).toEqual([[0, 1], [0, 1], [0], [1]]);
  const unlike = [system[0]!, { ...system[1]!, name: 'NVIDIA RTX A6000' }];
  expect([hidden('0', unlike), hidden('0', unlike, 'PCI_BUS_ID'), hidden('', unlike)]).toEqual([[], [1], [0, 1]]);

  const under = (CUDA_VISIBLE_DEVICES: string, listing?: string) =>
    combineGpus(markHidden(system, { CUDA_VISIBLE_DEVICES }), listing && parseDeviceList(listing), RAM, 'linux');
  const unused = { gpus: [], unusedGpus: Array(2).fill({ hiddenBy: 'CUDA_VISIBLE_DEVICES' }) };
  expect([under(''), under('', '  (none)')]).toMatchObject([unused, unused]);
  expect(under('1', '  CUDA0: NVIDIA RTX A4000 (16000 MiB, 14700 MiB free)')).toMatchObject({
    gpus: [{ freeBytes: 14_700 * MIB }],
    unusedGpus: [],
  });
});

test('Linux: an AMD card, an APU, Intel graphics and a display chip', () => {
  const card = (name: string, files: object) =>
    Object.entries(files).map(([file, value]) => [`class/drm/${name}/device/${file}`, `${value}\n`]);
  const files = [
    ...card('card0', {
      vendor: '0x1002',
      mem_info_vram_total: 16 * GIB,
      mem_info_vram_used: GIB,
      mem_info_gtt_total: 32 * GIB,
    }),
    ...card('card0-DP-1', { vendor: '0x1002' }),
    ...card('card1', { vendor: '0x1002', mem_info_vram_total: GIB, mem_info_gtt_total: 8 * GIB }),
    ...card('card2', { vendor: '0x8086', uevent: 'PCI_SLOT_NAME=0000:00:02.0' }),
    ...card('card3', { vendor: '0x1a03' }),
  ];
  expect(linuxGpus(tempFolder(Object.fromEntries(files)))).toEqual([
    { name: 'AMD GPU', vendor: 'amd', unified: false, totalBytes: 16 * GIB, freeBytes: 15 * GIB },
    { name: 'AMD GPU', vendor: 'amd', unified: true, reservedBytes: GIB, totalBytes: 9 * GIB, freeBytes: 9 * GIB },
    { name: 'Intel GPU', vendor: 'intel', unified: true },
  ]);
});

test('unknown is not none', () => {
  expect(combineGpus(linuxGpus(tempFolder()), undefined, RAM).gpuSource).toBe('unknown');
  expect(combineGpus([], undefined, RAM).gpuSource).toBe('system');
  const sizes = [16384, 4095, null].map(
    (vram) => fromAdapter({ vendor: 'AMD', model: 'Radeon RX 7800 XT', vram }).totalBytes,
  );
  expect(sizes).toEqual([16 * GIB, undefined, undefined]);
});

test('macOS: the working set, and memory that would be given back', () => {
  expect(appleGpu('Apple M1', 16 * GIB, 0, 24).totalBytes! / GIB).toBeCloseTo(10.67);
  expect(appleGpu('Apple M1', 16 * GIB, 14000, 24).totalBytes).toBe(14000 * MIB);
  const vmStat = `Mach Virtual Memory Statistics: (page size of 16384 bytes)
Pages free:                    4000.
Pages wired down:            131072.
Pages purgeable:              65536.
Anonymous pages:             327680.
Pages occupied by compressor: 65536.`;
  expect([availableOnMac(vmStat, 16 * GIB), availableOnMac('', 16 * GIB)]).toEqual([9 * GIB, undefined]);
});

test("a container's limits hold", () => {
  const limits = (files: Record<string, string>) => (name: string) => files[name];
  const limited = limits({
    'memory.max': `${8 * GIB}`,
    'memory.stat': `anon ${GIB}\nfile ${6 * GIB}`,
    'cpu.max': '150000 100000',
  });
  expect([ramWithin(RAM, limited), threadsWithin(16, limited)]).toEqual([
    { totalBytes: 8 * GIB, freeBytes: 7 * GIB },
    2,
  ]);
  const open = limits({ 'memory.max': 'max', 'cpu.max': 'max 100000' });
  expect([ramWithin(RAM, open), threadsWithin(16, open)]).toEqual([RAM, 16]);
});

test.skipIf(process.platform === 'win32')('free GPU memory is asked for again only when it must be fresh', async () => {
  const free = join(tempFolder({ free: '7000\n' }), 'free');
  const folder = programs({
    'llama-server': scriptedServer(`read n < '${free}'; echo "  CUDA0: RTX (8000 MiB, $n MiB free)"`),
  });
  const server = await probe(join(folder, 'llama-server'), 'system');
  const reader = new HardwareReader({ variables: {} });
  const freeMib = async (fresh: boolean) => (await reader.read(server, fresh)).gpus[0]!.freeBytes! / MIB;
  writeFileSync(free, '3000\n');
  expect([await freeMib(false), await freeMib(true), await freeMib(false)]).toEqual([7000, 3000, 3000]);
});

test.skipIf(process.platform === 'win32')('our own runs of llama-server do not count against free memory', async () => {
  // Each run holds 527 MiB while it lasts, as on an H100.
  const runs = tempFolder();
  const free = `$((8191 - 527 * $(/bin/ls '${runs}' | /usr/bin/wc -l)))`;
  const folder = programs({
    'nvidia-smi': `/bin/sleep 0.02; echo "NVIDIA H100 80GB HBM3, 81559, ${free}, 580.178.04, 9.0"`,
    'llama-server':
      `: > '${runs}'/$$; trap "/bin/sleep 0.02; /bin/rm '${runs}'/$$" EXIT; /bin/sleep 0.02` +
      scriptedServer(`echo "  CUDA0: NVIDIA H100 80GB HBM3 (81079 MiB, ${free} MiB free)"`),
  });
  const server = await probe(join(folder, 'llama-server'), 'system');
  const reader = new HardwareReader({ variables: { PATH: folder } });
  const readings = await Promise.all([false, true, true].map((fresh) => reader.read(server, fresh)));
  expect(readings.map(({ gpus }) => gpus[0]!.freeBytes! / MIB)).toEqual([7664, 7664, 7664]);
});

test.skipIf(process.platform === 'win32')(
  'a driver that knows no compute capability still lists its cards',
  async () => {
    const smi = `case "$1" in *compute_cap*) echo 'Field "compute_cap" is not a valid field to query.'; exit 2;; esac
echo 'NVIDIA GeForce GTX 1060 6GB, 6144, 5900, 470.256.02'`;
    const gpus = await new HardwareReader({ variables: { PATH: programs({ 'nvidia-smi': smi }) } }).systemGpus();
    expect(gpus).toMatchObject([{ totalBytes: 6144 * MIB, driver: '470.256.02', computeCapability: undefined }]);
  },
);

test.skipIf(process.platform === 'win32')(
  'Vulkan is asked in the way that makes it say what shares the RAM',
  async () => {
    const uma = `[ "$1" = --verbose ] && echo 'ggml_vulkan: 0 = Next Year (Intel Corporation) | uma: 1 | rebar: 1' >&2`;
    const folder = programs({
      'llama-server': uma + scriptedServer("echo '  Vulkan0: Next Year (18413 MiB, 18413 MiB free)'"),
    });
    expect((await probe(join(folder, 'llama-server'), 'system')).devices).toMatchObject([{ unified: true }]);
  },
);
