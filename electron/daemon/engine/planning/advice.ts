import type { Estimate, Fit, LaunchPlan, Verdict } from '../../../contract/model.ts';
import { sum } from '../../../contract/sum.ts';
import { formatBytes, formatCount, plural } from '../../../contract/text.ts';
import {
  cacheBytesByLayer,
  footprintOf,
  MIB,
  together,
  totalLayersOf,
  type Budget,
  type Footprint,
  type Loadable,
} from './memory.ts';
import { bestFootprint, fitsAtAll, largest, type Overrides } from './plans.ts';
import { speedOf } from './speed.ts';

const CONTEXT_STEP = 1024;
const COMMON_CONTEXTS = [2048, 4096, 8192, 16_384, 32_768, 65_536, 131_072, 262_144];
const DEFAULT_CONTEXT = 4096;
/** What `estimate_vram` assumes of a GPU that it cannot measure. */
const ASSUMED_VRAM_BYTES = 8192 * MIB;

export const describePlan = ({ context, slots, cacheType }: LaunchPlan): string =>
  `${formatCount(context)} tokens of context${slots > 1 ? ` for each of ${slots} requests at once` : ''}` +
  (cacheType === 'f16' ? '' : ` and a ${cacheType} cache`);

/** Whether a model fits, how it would be launched, and what to change. */
export function fitOf(
  model: Loadable,
  budget: Budget,
  overrides: Overrides = {},
  footprint = bestFootprint(model, budget, overrides),
): Fit {
  const { plan, gpus, ram } = footprint;
  const verdict = verdictOf(model, footprint, budget);
  const maxContext = mostContext(model, (context) =>
    fitsAtAll(model, budget, { ...overrides, slots: plan.slots, context }),
  );
  return {
    verdict,
    summary: summaryOf(model, footprint, budget, verdict),
    advice: adviceFor(model, footprint, budget, verdict, maxContext),
    speed: verdict === 'too big' || verdict === 'unknown' ? undefined : speedOf(model.shape, plan, budget),
    plan,
    totalLayers: totalLayersOf(model.shape),
    gpu: together(gpus),
    ram,
    gpuBudgetBytes: budget.gpus.length > 0 ? gpuBytesOf(budget) : undefined,
    ramBudgetBytes: budget.ramBytes,
    maxContext,
  };
}

/** The figures of `estimate_vram`: one slot and every layer, unless `given` says otherwise. `fit` is for `planned`. */
export function estimateOf(name: string, model: Loadable, budget: Budget, given: Overrides, planned = given): Estimate {
  const { shape } = model;
  const all = totalLayersOf(shape);
  const { context = DEFAULT_CONTEXT, slots = 1, cacheType = 'f16' } = given;
  const gpuLayers = Math.min(given.gpuLayers ?? all, all);
  const assumed = budget.gpuUnknown ? ASSUMED_VRAM_BYTES : 0;
  const card = budget.gpus.length > 0 ? budget : { ...budget, gpus: [{ bytes: assumed }] };
  const offloading = (count: number): Footprint =>
    footprintOf(model, { context, slots, cacheType, gpuLayers: count, expertLayersInRam: 0 }, card);

  const asked = offloading(gpuLayers);
  const { weightsBytes, cacheBytes, overheadBytes } = together(asked.gpus);
  // With every layer offloaded the weights are the whole model's, although its token table stays in RAM.
  const keptInRam = gpuLayers === all ? shape.inputBytes - (budget.unified ? 0 : shape.tiedBytes) : 0;
  const overrides = { ...given, context, slots };
  const inMib = (bytes: number): number => Math.round((100 * bytes) / MIB) / 100;
  return {
    model: name,
    ctx_size: context,
    gpu_layers: gpuLayers,
    total_layers: all,
    weights_mb: inMib(weightsBytes + keptInRam),
    kv_cache_mb: inMib(cacheBytes),
    overhead_mb: inMib(overheadBytes),
    total_mb: inMib(weightsBytes + keptInRam + cacheBytes + overheadBytes),
    kept_in_ram_mb: inMib(keptInRam),
    vram_budget_mb: inMib(gpuBytesOf(card)),
    fits: asked.fitsGpus,
    suggested_gpu_layers: largest(all, (count) => offloading(count).fitsGpus),
    fit: fitOf(model, budget, planned),
    contexts: COMMON_CONTEXTS.filter((size) => size <= shape.trainedContext).map((size) => {
      const footprint = bestFootprint(model, budget, { ...overrides, context: size });
      const { totalBytes } = together([footprint.ram, ...footprint.gpus]);
      return { context: size, totalBytes, verdict: verdictOf(model, footprint, budget) };
    }),
  };
}

function verdictOf({ shape }: Loadable, { fits, plan }: Footprint, { gpuUnknown }: Budget): Verdict {
  if (gpuUnknown) return 'unknown';
  if (!fits) return 'too big';
  if (plan.gpuLayers === 0) return 'cpu';
  return plan.gpuLayers === totalLayersOf(shape) && plan.expertLayersInRam === 0 ? 'gpu' : 'split';
}

const gpuBytesOf = ({ gpus }: Budget): number => sum(gpus.map(({ bytes }) => bytes));

function mostContext({ shape }: Loadable, fits: (context: number) => boolean): number {
  if (fits(shape.trainedContext)) return shape.trainedContext;
  return CONTEXT_STEP * largest(Math.floor(shape.trainedContext / CONTEXT_STEP), (steps) => fits(steps * CONTEXT_STEP));
}

function summaryOf({ shape }: Loadable, { plan, gpus, ram }: Footprint, budget: Budget, verdict: Verdict): string {
  const all = totalLayersOf(shape);
  const sized = `with ${describePlan(plan)}`;
  const onGpu = `${formatBytes(together(gpus).totalBytes)} of ${formatBytes(gpuBytesOf(budget))} of GPU memory`;
  const inRam = `${formatBytes(ram.totalBytes)} of ${formatBytes(budget.ramBytes)} of RAM`;
  const needed = formatBytes(together([ram, ...gpus]).totalBytes);
  const room = [
    budget.gpus.length > 0 && !budget.unified && `${formatBytes(gpuBytesOf(budget))} of GPU memory`,
    `${formatBytes(budget.ramBytes)} of RAM`,
  ];
  const moved = [
    plan.gpuLayers < all && `${plan.gpuLayers} of ${all} layers on the GPU`,
    plan.expertLayersInRam > 0 && `the experts of ${plural(plan.expertLayersInRam, 'layer')} in RAM`,
  ];
  const and = (parts: (string | false)[]): string => parts.filter(Boolean).join(' and ');
  return {
    gpu: `Fits on the GPU ${sized}: ${onGpu}.${plan.visionInRam ? ' Pictures are read on the CPU.' : ''}`,
    split: `Fits ${sized}, keeping ${and(moved)}: ${onGpu} and ${inRam}.`,
    cpu: `Runs on the CPU ${sized}: ${inRam}.`,
    'too big': `Too big: ${sized} it needs ${needed}, and there is ${and(room)} for models.`,
    unknown: `GPU memory is unknown. It needs ${needed} ${sized}, and there is ${formatBytes(budget.ramBytes)} of RAM.`,
  }[verdict];
}

function adviceFor(
  model: Loadable,
  footprint: Footprint,
  budget: Budget,
  verdict: Verdict,
  maxContext: number,
): string[] {
  const { plan } = footprint;
  const { shape } = model;
  const advice: (string | false)[] = [
    plan.context > shape.trainedContext &&
      `It was trained for ${formatCount(shape.trainedContext)} tokens, and llama-server gives a request no more.`,
  ];
  const cacheSaving =
    sum(cacheBytesByLayer(shape, plan)) - sum(cacheBytesByLayer(shape, { ...plan, cacheType: 'q8_0' }));
  if (verdict === 'unknown')
    advice.push('Once llama-server is installed (under Models, or with `homeswarm runtime install`), it can say.');
  if (verdict === 'too big') {
    const weights = together([footprint.ram, ...footprint.gpus]).weightsBytes;
    advice.push(
      maxContext > 0 && `Lower the context to ${formatCount(maxContext)} tokens.`,
      plan.slots > 1 && 'Allow one request at a time, since each has a cache of its own.',
      maxContext > 0 && cacheSaving > 0 && `A q8_0 cache saves ${formatBytes(cacheSaving)}.`,
      !footprint.fitsGpus && 'Offload fewer layers, or leave their number out.',
      maxContext === 0 &&
        footprint.fitsGpus &&
        `Its weights alone take ${formatBytes(weights)}. Close other programs, or choose a smaller model or ` +
          'quantisation; the catalogue shows what fits.',
    );
  }
  if (verdict === 'split') {
    const whole = { ...plan, gpuLayers: totalLayersOf(shape), expertLayersInRam: 0, microBatch: undefined };
    const context = mostContext(model, (size) => footprintOf(model, { ...whole, context: size }, budget).fits);
    advice.push(
      context > 0
        ? `With up to ${formatCount(context)} tokens of context all of it fits on the GPU, which is faster.`
        : plan.gpuLayers < whole.gpuLayers &&
            'A smaller model or quantisation that fits on the GPU is several times faster.',
    );
  }
  return advice.filter((line) => line !== false);
}
