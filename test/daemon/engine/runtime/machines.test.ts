import { expect, test } from 'vitest';
import { combineGpus } from '../../../../electron/daemon/engine/hardware/combine-gpus.ts';
import { parseDeviceList } from '../../../../electron/daemon/engine/hardware/gpu-reports.ts';
import { catalogueFor } from '../../../../electron/daemon/engine/library/catalogue.ts';
import { fitOf } from '../../../../electron/daemon/engine/planning/advice.ts';
import { budgetOf } from '../../../../electron/daemon/engine/planning/budget.ts';
import { bestFootprint } from '../../../../electron/daemon/engine/planning/plans.ts';
import { MACHINES } from './machines.ts';
import { GIB, MIB, shapeNamed } from './support.ts';

type Name = keyof typeof MACHINES;

function budgetFor(name: Name, installed = true) {
  const { platform, ramGib, freeGib, threads, system, listing, unusedFeatures = [] } = MACHINES[name];
  const ram = { totalBytes: ramGib * GIB, freeBytes: freeGib * GIB };
  const gpus = combineGpus(system, installed ? parseDeviceList(listing) : undefined, ram, platform);
  return budgetOf({ platform, cpu: { name: '', threads, unusedFeatures }, ram, ...gpus }, {});
}

const EXPECTED: Record<Name, [id: string, verdict: string]> = {
  '8 GB NVIDIA, Windows': ['qwen3.5-9b', 'gpu'],
  '8 GB NVIDIA, Windows, with a game': ['qwen3.5-4b', 'cpu'],
  '8 GB NVIDIA, Linux': ['qwen3.5-9b', 'gpu'],
  '12 GB NVIDIA, Windows': ['gemma-4-12b', 'gpu'],
  '12 GB NVIDIA, Linux': ['gemma-4-12b', 'gpu'],
  '24 GB NVIDIA, Windows': ['qwen3.8-27b', 'gpu'],
  '24 GB NVIDIA, Linux': ['qwen3.8-27b', 'gpu'],
  'H100, Linux': ['qwen3.8-27b-q8', 'gpu'],
  '8 GB Mac': ['qwen3.5-2b', 'gpu'],
  '16 GB Mac with 5 GB free': ['qwen3.5-4b', 'gpu'],
  '24 GB Mac': ['qwen3.5-4b', 'gpu'],
  '32 GB Mac': ['qwen3.5-9b', 'gpu'],
  '64 GB Mac': ['gemma-4-26b-a4b', 'gpu'],
  '16 GB AMD, Linux': ['gemma-4-12b', 'gpu'],
  'Strix Halo, Linux': ['gemma-4-26b-a4b', 'gpu'],
  'Strix Halo, Windows, with 24 of 32 GB set aside': ['gemma-4-26b-a4b', 'gpu'],
  'Radeon 780M, Windows': ['qwen3.5-4b', 'gpu'],
  'Arc B390, Windows': ['gemma-4-26b-a4b', 'gpu'],
  'Arc B390, Linux': ['qwen3.5-9b', 'gpu'],
  'Iris Xe, Linux': ['qwen3.5-4b', 'gpu'],
  'Iris Xe beside an NVIDIA card under Vulkan, Windows': ['qwen3.5-9b', 'gpu'],
  'no GPU, 16 threads': ['qwen3.5-4b', 'cpu'],
  'no GPU, 2 threads': ['qwen3.5-2b', 'cpu'],
  'no GPU, 2 threads, a build without AVX': ['qwen3.5-2b', 'cpu'],
  'no GPU, 2 GB of RAM': ['smollm2-360m', 'cpu'],
};
const NAMES = Object.keys(MACHINES) as Name[];

const nineB = async () => ({ shape: await shapeNamed('qwen3.5-9b'), projector: { bytes: 918_166_080 } });

test.each(NAMES)('%s gets one model, the same before and after llama-server is installed', (name) => {
  const [id, verdict] = EXPECTED[name];
  for (const installed of [false, true]) {
    const { entries } = catalogueFor(budgetFor(name, installed));
    expect(entries.filter(({ recommended }) => recommended)).toMatchObject([{ id, verdict, slow: false }]);
  }
});

test.each(NAMES.filter((name) => /NVIDIA,|Mac|AMD|no GPU/.test(name)))(
  'on %s the promise is the plan',
  async (name) => {
    const model = await nineB();
    expect(fitOf(model, budgetFor(name, false)).plan).toEqual(fitOf(model, budgetFor(name)).plan);
  },
);

test('on an 8 GB card the vision part leaves the GPU, and no layer does', async () => {
  const fit = fitOf(await nineB(), budgetFor('8 GB NVIDIA, Windows'));
  expect(fit).toMatchObject({ verdict: 'gpu', plan: { gpuLayers: 33, visionInRam: true } });
  expect(fit.plan.context).toBeGreaterThanOrEqual(8192);
  expect(fit.ram.weightsBytes).toBeGreaterThan(918_166_080);
  expect(fitOf(await nineB(), budgetFor('24 GB NVIDIA, Linux')).plan.visionInRam).toBeUndefined();
});

test('a card that fetches experts from RAM reads in wider batches, unless a cancel would wait too long', async () => {
  const experts = { shape: await shapeNamed('qwen3-30b-a3b') };
  const budget = budgetFor('12 GB NVIDIA, Linux');
  const [wide, narrow] = [fitOf(experts, budget), fitOf(experts, budget, { microBatch: 512 })];
  expect(wide.plan).toMatchObject({ microBatch: 2048, context: narrow.plan.context, slots: narrow.plan.slots });
  expect(wide.speed!.read).toBeGreaterThan(2 * narrow.speed!.read);
  expect(wide.gpu.overheadBytes).toBeGreaterThan(narrow.gpu.overheadBytes);

  const oldCard = { ...budget, gpus: [{ ...budget.gpus[0]!, rates: { read: 450, write: 28 } }] };
  expect(fitOf(experts, oldCard).plan.microBatch).toBe(1024);
  expect(fitOf(experts, budgetFor('64 GB Mac')).plan.microBatch).toBeUndefined();
  expect(fitOf(await nineB(), budget).plan.microBatch).toBeUndefined();
});

test('what a game holds is not planned with', () => {
  expect(budgetFor('8 GB NVIDIA, Windows, with a game').gpus[0]!.bytes).toBeLessThan(1020 * MIB);
});

test('a Mac with little free keeps every layer on Metal', async () => {
  expect(fitOf(await nineB(), budgetFor('16 GB Mac with 5 GB free')).plan.gpuLayers).toBe(33);
});

test('checkpoints are counted in RAM: for Gemma, a window of every sliding layer each', async () => {
  const model = { shape: await shapeNamed('gemma-3-12b') };
  const inRam = (checkpoints?: number) =>
    bestFootprint(model, budgetFor('24 GB NVIDIA, Linux'), { context: 8192, slots: 2, checkpoints }).ram.cacheBytes /
    MIB;
  expect([inRam(0), inRam(1), inRam()]).toEqual([0, 2 * 320, 2 * 3 * 320]);
});

test('a 27B model on a CPU is called slow, with its speed, and a 2B is not', () => {
  const { entries } = catalogueFor(budgetFor('no GPU, 16 threads'));
  const [large, small] = ['qwen3.8-27b', 'qwen3.5-2b'].map((id) => entries.find((entry) => entry.id === id)!);
  expect([large, small]).toMatchObject([
    { verdict: 'cpu', slow: true },
    { verdict: 'cpu', slow: false },
  ]);
  expect(small!.speed!.write / large!.speed!.write).toBeGreaterThan(8);
});

// Published results of llama-bench, none of them for the reference model.
test.each([
  ['NVIDIA GeForce RTX 4060', 'qwen3-4b', 3841, 64],
  ['NVIDIA GeForce RTX 5090', 'gpt-oss-20b', 9898, 363],
  ['Intel(R) Arc(TM) A770 Graphics', 'gpt-oss-20b', 1120, 38.7],
  ['Radeon 8060S Graphics (RADV GFX1151)', 'qwen3-30b-a3b', 646, 78],
])('the speed of %s with %s is estimated within a factor of two', async (name, shape, read, write) => {
  const gpus = parseDeviceList(`  GPU0: ${name} (32000 MiB, 32000 MiB free)`);
  const ram = { totalBytes: 128 * GIB, freeBytes: 100 * GIB };
  const budget = budgetOf({ cpu: { name: '', threads: 16, unusedFeatures: [] }, ram, gpus }, {});
  const { speed } = fitOf({ shape: await shapeNamed(shape) }, budget);
  for (const ratio of [speed!.read / read, speed!.write / write])
    expect(Math.abs(Math.log2(ratio))).toBeLessThanOrEqual(1);
});
