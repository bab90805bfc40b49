import { join } from 'node:path';
import fc from 'fast-check';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sum } from '../../../../electron/contract/sum.ts';
import { estimateOf, fitOf } from '../../../../electron/daemon/engine/planning/advice.ts';
import { budgetOf } from '../../../../electron/daemon/engine/planning/budget.ts';
import {
  cacheBytesByLayer,
  computeBytes,
  footprintOf,
  gpuComputeBytes,
  together,
} from '../../../../electron/daemon/engine/planning/memory.ts';
import { bestFootprint, smallerFootprint } from '../../../../electron/daemon/engine/planning/plans.ts';
import cudaTruth from '../../../fixtures/cuda-memory-truth.json' with { type: 'json' };
import truth from '../../../fixtures/memory-truth.json' with { type: 'json' };
import { describe as describeShape, SHAPES } from '../../../support/model-shapes.mjs';
import { lacks, rig } from '../../../support/rig.ts';
import { tempFolder } from '../../../support/temp.ts';
import { GIB, MIB, shapeAt, shapeNamed, sparseModel } from './support.ts';

const card = (gib: number, ramGib = 28) => ({ gpus: gib > 0 ? [{ bytes: gib * GIB }] : [], ramBytes: ramGib * GIB });
const errorOf = (estimate: number, real: number) => Math.abs(estimate / real - 1);

const hardware = (ramGib: number, gpus: object[] = [], gpuSource = 'system') => ({
  cpu: { name: '', threads: 8, unusedFeatures: [] },
  ram: { totalBytes: ramGib * GIB, freeBytes: 0.7 * ramGib * GIB },
  gpus,
  gpuSource,
});
const gpu = (gib: number, freeGib = gib - 0.5) => ({
  name: '',
  vendor: 'nvidia',
  totalBytes: gib * GIB,
  freeBytes: freeGib * GIB,
});

test.each(truth.models)(
  'weights and caches of $name are what llama.cpp allocated',
  async ({ name, tensorBytes, cases }) => {
    const shape = await shapeNamed(name);
    expect(errorOf(estimateOf(name, { shape }, card(8), {}).weights_mb * MIB, tensorBytes)).toBeLessThan(0.0001);
    for (const [ctx, cacheType, parallel, flashAttention, cacheMib, recurrentMib, computeMib] of cases) {
      const sharedCache = parallel === 'auto';
      const slots = sharedCache ? 4 : parallel;
      const plan = {
        context: sharedCache ? ctx : ctx / slots,
        slots,
        cacheType,
        sharedCache,
        noFlashAttention: !flashAttention,
      };
      expect(sum(cacheBytesByLayer(shape, plan)) / MIB, JSON.stringify(plan)).toBeCloseTo(cacheMib + recurrentMib, 1);
      expect(computeBytes(shape, plan) / MIB, JSON.stringify(plan)).toBeGreaterThanOrEqual(computeMib);
    }
  },
);

test.each(cudaTruth.models)('what $name takes of a card is planned for', async ({ name, cases }) => {
  const shape = await shapeNamed(name);
  const budget = { ...card(999), fewLogits: true };
  for (const [context, slots, cacheType, microBatch, gpuLayers, expertLayersInRam, weights, cache, compute] of cases) {
    const plan = { context, slots, cacheType, microBatch, gpuLayers, expertLayersInRam };
    const { weightsBytes, cacheBytes } = footprintOf({ shape }, plan, budget).gpus[0]!;
    const label = JSON.stringify(plan);
    expect(errorOf(weightsBytes / MIB, weights), label).toBeLessThan(0.001);
    expect(errorOf(cacheBytes / MIB, cache), label).toBeLessThan(0.02);
    const spare = gpuComputeBytes(shape, plan, budget) / MIB - compute;
    expect(spare, label).toBeGreaterThanOrEqual(0);
    expect(spare, label).toBeLessThan(500);
  }
});

describe.skipIf(lacks('llamaFitParams'))('shapes that were not measured before agree with llama-fit-params', () => {
  const small = { vocab: 512, tied: false };
  const windows = Array.from({ length: 12 }, (_, layer) => layer % 4 !== 3);
  const vary = (base: string, changes: object, keys: object = {}) => ({
    ...SHAPES[base],
    ...small,
    ...changes,
    kv: { ...SHAPES[base].kv, ...keys },
  });
  const shapes = {
    dense: vary('llama-3.1-8b', { layers: 11, embd: 2048, heads: 16, kvHeads: 2 }),
    window: vary('gemma-3-12b', { layers: 26, kvHeads: 4, tied: true }, { 'attention.sliding_window': 512 }),
    'window with experts': vary('gpt-oss-20b', { layers: 10, kvHeads: 4 }, { 'attention.sliding_window': 384 }),
    'heads by layer': vary(
      'gemma-4-31b',
      { layers: 12, tied: true, kvHeads: windows.map((on) => (on ? 8 : 2)) },
      { 'attention.sliding_window_pattern': windows },
    ),
    'shared cache layers': vary(
      'gemma-4-31b',
      { layers: 12, tied: true, kvHeads: windows.map(() => 4) },
      { 'attention.sliding_window_pattern': windows, 'attention.shared_kv_layers': 4 },
    ),
    latent: vary('glm-4.7-flash', { layers: 9 }),
    hybrid: vary('qwen3.5-9b', { layers: 18, kvHeads: 2 }, { full_attention_interval: 3 }),
  };
  const runs = [
    { context: 12_000, slots: 1, cacheType: 'f16' },
    { context: 8192, slots: 3, cacheType: 'q8_0' },
  ];

  test.each(Object.keys(shapes))('%s', async (name) => {
    SHAPES[name] = shapes[name];
    onTestFinished(() => void delete SHAPES[name]);
    const path = sparseModel(join(tempFolder(), 'model.gguf'), name, { vocab: small.vocab });
    const shape = await shapeAt(path);
    for (const plan of runs) {
      // A build that repacks weights for its CPU leaves those out of what it prints.
      const flags = `-c ${plan.context * plan.slots} -np ${plan.slots} -ctk ${plan.cacheType} -ctv ${plan.cacheType} -fa on -fitp on --no-repack`;
      const { stdout } = await execa(rig.llamaFitParams, ['-m', path, ...flags.split(' ')]);
      const [weights, cache] = [1, 2].map((column) =>
        sum(
          stdout
            .trim()
            .split('\n')
            .map((line) => Number(line.trim().split(/\s+/)[column])),
        ),
      );
      const estimate = estimateOf(name, { shape }, card(8), plan);
      // It prints whole MiB.
      expect(Math.abs(estimate.kv_cache_mb - cache!)).toBeLessThanOrEqual(1);
      expect(errorOf(estimate.weights_mb, weights!)).toBeLessThan(0.01);
    }
  });
});

test('a hybrid model with 16 of 64 layers cached is not charged for all 64 at 262k of context', async () => {
  SHAPES.hybrid64 = { ...SHAPES['qwen3.5-9b'], layers: 64 };
  const estimate = estimateOf('hybrid', { shape: await shapeNamed('hybrid64') }, card(48), { context: 262_144 });
  expect(describeShape('hybrid64').metadata['qwen35.block_count']).toBe(64);
  expect(estimate.kv_cache_mb).toBeCloseTo(16 * 1024 + 2 * 50.25, 0);
  expect(estimate.fits).toBe(true);
});

test('a 35B-A3B model on an 8 GB card with 1.5 GB taken keeps experts in RAM and every layer on the GPU', async () => {
  const fit = fitOf({ shape: await shapeNamed('qwen3.5-35b-a3b') }, budgetOf(hardware(32, [gpu(8, 6.5)]), {}));
  expect(fit).toMatchObject({ verdict: 'split', plan: { gpuLayers: 41 } });
  expect(fit.plan.context).toBeGreaterThanOrEqual(8192);
  expect(fit.plan.expertLayersInRam).toBeGreaterThan(25);
  expect(fit.plan.expertLayersInRam).toBeLessThan(40);
  expect(fit.gpu.totalBytes).toBeLessThan(6.5 * GIB);
  expect(fit.summary).toMatch(/the experts of \d+ layers in RAM/);
});

test('advice says how much fits and what to change', async () => {
  const model = { shape: await shapeNamed('llama-3.1-8b') };
  expect(fitOf(model, card(24))).toMatchObject({ verdict: 'gpu', plan: { context: 32_768, slots: 4 }, advice: [] });
  expect(fitOf(model, card(0))).toMatchObject({ verdict: 'cpu', plan: { gpuLayers: 0 } });

  const split = fitOf(model, card(8), { context: 65_536, slots: 1, cacheType: 'f16' });
  expect(split.summary).toMatch(/\d+ of 33 layers on the GPU/);
  const whole = Number(/up to ([\d,]+) tokens/.exec(split.advice[0]!)![1]!.replace(',', ''));
  const verdictAt = (context: number) => fitOf(model, card(8), { context, slots: 1, cacheType: 'f16' }).verdict;
  expect([verdictAt(whole), verdictAt(whole + 1024)]).toEqual(['gpu', 'split']);

  const long = fitOf(model, card(0, 8), { context: 131_072 });
  expect(long).toMatchObject({
    verdict: 'too big',
    advice: expect.arrayContaining([expect.stringMatching(/^Lower the context/)]),
  });
  expect(fitOf(model, card(0, 8), { context: long.maxContext }).verdict).toBe('cpu');
  expect(fitOf(model, card(0, 3))).toMatchObject({
    verdict: 'too big',
    maxContext: 0,
    advice: [expect.stringContaining('smaller model')],
  });
});

test('several GPUs share the layers, and unified memory is counted once', async () => {
  const model = { shape: await shapeNamed('gemma-4-31b') };
  const { plan, gpus } = bestFootprint(model, budgetOf(hardware(32, [gpu(16), gpu(12)]), {}));
  expect(sum(plan.layersPerGpu!)).toBe(61);
  expect(gpus.map(({ totalBytes }, index) => totalBytes > 0 && totalBytes < [11.5, 15.5][index]! * GIB)).toEqual([
    true,
    true,
  ]);

  const mac = budgetOf(hardware(16, [{ ...gpu(11.8, 11.8), vendor: 'apple', unified: true }]), {});
  expect(fitOf(model, mac).verdict).toBe('too big');
  expect(fitOf({ shape: await shapeNamed('qwen3.5-9b') }, mac).verdict).toBe('gpu');
});

test('unknown GPU memory is an answer of its own', async () => {
  const model = { shape: await shapeNamed('qwen3-4b') };
  for (const machine of [hardware(16, [], 'unknown'), hardware(16, [{ name: '', vendor: 'intel' }])]) {
    expect(estimateOf('m', model, budgetOf(machine, {}), {})).toMatchObject({
      vram_budget_mb: 8192,
      fit: { verdict: 'unknown' },
    });
  }
});

test('a plan stays within its budget, keeps what was wished, and its retries shrink until they end', async () => {
  const shapes = await Promise.all(['llama-3.1-8b', 'gpt-oss-20b', 'qwen3.5-35b-a3b', 'gemma-3-12b'].map(shapeNamed));
  const gib = (most: number) => fc.integer({ min: 1, max: 4 * most }).map((quarters) => (quarters * GIB) / 4);
  const budgets = fc.record({ gpus: fc.array(fc.record({ bytes: gib(24) }), { maxLength: 3 }), ramBytes: gib(64) });
  const overrides = fc.record(
    { context: fc.integer({ min: 256, max: 131_072 }), slots: fc.integer({ min: 1, max: 8 }) },
    { requiredKeys: [] },
  );
  const property = fc.property(fc.constantFrom(...shapes), budgets, overrides, (shape, budget, wished) => {
    let footprint = bestFootprint({ shape }, budget, wished);
    expect(footprint.plan).toMatchObject({ ...wished });
    if (!footprint.fits) return;
    expect(footprint.ram.totalBytes).toBeLessThanOrEqual(budget.ramBytes);
    footprint.gpus.forEach(({ totalBytes }, index) =>
      expect(totalBytes).toBeLessThanOrEqual(budget.gpus[index]!.bytes),
    );
    const weights = shape.inputBytes + shape.outputBytes + sum(shape.layers.map(({ weightBytes }) => weightBytes));
    expect(together([footprint.ram, ...footprint.gpus]).weightsBytes).toBeGreaterThanOrEqual(weights);
    for (let smaller; (smaller = smallerFootprint({ shape }, footprint, budget)); footprint = smaller) {
      const taken = ({ gpus, ram }) => (footprint.plan.gpuLayers > 0 ? together(gpus) : ram).totalBytes;
      expect(taken(smaller)).toBeLessThanOrEqual(taken(footprint));
      expect(smaller.plan).not.toEqual(footprint.plan);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});
