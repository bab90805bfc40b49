import type { CacheType, LaunchPlan, MemoryUse } from '../../../contract/model.ts';
import type { Hardware } from '../../../contract/runtime.ts';
import type { TokenRates } from '../../../contract/speed.ts';
import { sum } from '../../../contract/sum.ts';
import type { ModelShape } from '../library/shape.ts';

export const MIB = 2 ** 20;

const ELEMENT_BYTES: Record<CacheType, number> = { f16: 2, q8_0: 34 / 32, q4_0: 18 / 32 };
/** Tokens that llama.cpp computes at once, unless a plan says otherwise. */
export const MICRO_BATCH = 512;
// Real buffers were up to 14% larger than the tensors that must be in them.
const COMPUTE_SLACK = 1.15;
/** A GPU driver's own context, and its scratch pools. */
const DRIVER_BYTES = 400 * MIB;
/** On a card, the scratch pools of models with experts took this much more. */
const EXPERT_POOL_BYTES = 70 * MIB;
/** A slot's token and its draft. */
const LOGITS_PER_SLOT = 16;
/** The program, the vocabulary and the buffers that feed a GPU. */
const PROCESS_BYTES = 150 * MIB;
/** Encoding a picture. */
const VISION_COMPUTE_BYTES = 300 * MIB;

/** llama-server would keep 32. It takes one where the last user message starts and two near the end of a prompt. */
export const CHECKPOINTS = 3;

/** What is loaded: a model, and perhaps its vision part. */
export interface Loadable {
  shape: ModelShape;
  projector?: { bytes: number };
}

export interface GpuBudget {
  /** llama-server's name for it. */
  id?: string;
  /** It is a paired machine's, reached through llama.cpp's RPC at this address. */
  rpc?: string;
  bytes: number;
  /** With the `REFERENCE` model. */
  rates?: TokenRates;
}

/** The memory that models may take. */
export interface Budget {
  /** Largest last, since the last GPU gets the output layer and is filled first. */
  gpus: GpuBudget[];
  ramBytes: number;
  /** What can be had before the user's other programs are squeezed. On a Mac it is less than `ramBytes`. */
  spareRamBytes?: number;
  /** The GPU's memory is the RAM, so what it holds counts against both. */
  unified?: boolean;
  /** What a unified GPU can hold before it counts against the RAM. */
  reservedBytes?: number;
  cpu?: Hardware['cpu'];
  fewLogits?: Hardware['fewLogits'];
  /** There may be a GPU whose memory we could not learn. */
  gpuUnknown?: boolean;
}

export interface Footprint {
  /** With `layersPerGpu` set for these GPUs. */
  plan: LaunchPlan;
  gpus: MemoryUse[];
  ram: MemoryUse;
  fitsGpus: boolean;
  fits: boolean;
}

type CacheChoices = Pick<
  LaunchPlan,
  'context' | 'slots' | 'cacheType' | 'sharedCache' | 'noFlashAttention' | 'microBatch'
>;

export const padded = (cells: number): number => Math.ceil(cells / 256) * 256;

export const totalLayersOf = ({ layers }: ModelShape): number => layers.length + 1;

/** The attention cache and recurrent state of each layer. */
export function cacheBytesByLayer({ layers, window, cacheFactor = 1 }: ModelShape, choices: CacheChoices): number[] {
  const { slots, cacheType, sharedCache, noFlashAttention, microBatch = MICRO_BATCH } = choices;
  const [pools, slotsPerPool] = sharedCache ? [1, slots] : [slots, 1];
  const context = padded(choices.context);
  const windowCells = padded(Math.min(context, window * slotsPerPool + microBatch));
  // Without flash attention the values are stored transposed, and every layer gets the widest one's room.
  const leastValueWidth = noFlashAttention ? Math.max(...layers.map(({ valueWidth }) => valueWidth)) : 0;
  return layers.map(({ keyWidth, valueWidth, windowed, stateBytes }) => {
    const width = keyWidth + (valueWidth && Math.max(valueWidth, leastValueWidth));
    const cells = pools * (windowed ? windowCells : context);
    return cacheFactor * (cells * width * ELEMENT_BYTES[cacheType] + slots * stateBytes);
  });
}

/** A sliding window and a recurrent state cannot be rewound, so llama-server keeps copies of them in RAM. */
function checkpointBytes({ layers, window }: ModelShape, plan: LaunchPlan): number {
  const { context, slots, cacheType, checkpoints = CHECKPOINTS } = plan;
  const windowBytes = Math.min(window, context) * ELEMENT_BYTES[cacheType];
  const one = layers.map(
    (layer) => layer.stateBytes + (layer.windowed ? windowBytes * (layer.keyWidth + layer.valueWidth) : 0),
  );
  return slots * checkpoints * sum(one);
}

/** The larger of the two peaks in one pass: attention with its masks, and the logits. */
export function computeBytes(
  { vocabulary, embedding }: ModelShape,
  { context, noFlashAttention, microBatch = MICRO_BATCH }: CacheChoices,
): number {
  // Without flash attention each of up to 64 heads holds its scores for the whole context.
  const attention = context * (noFlashAttention ? 4 * 66 : 6) + embedding * 40;
  return COMPUTE_SLACK * microBatch * Math.max(attention, 4 * (vocabulary + 2 * embedding));
}

/** A card also needs room for what it reads a prompt with: a cache in 16 bits, and weights that it fetches from RAM. */
export function gpuComputeBytes(shape: ModelShape, plan: LaunchPlan, { unified, fewLogits }: Budget): number {
  if (unified) return computeBytes(shape, plan);
  const { layers, vocabulary, embedding } = shape;
  const { context, slots, cacheType, microBatch = MICRO_BATCH } = plan;
  const largestCache = (): number => Math.max(0, ...cacheBytesByLayer(shape, { ...plan, cacheType: 'f16' }));
  const unpacked = cacheType === 'f16' ? 0 : largestCache();
  // One matrix at a time, and two of an expert's three may be stored as one.
  const fetched = layers.reduce((most, { weightBytes, expertBytes }, index) => {
    const inRam = index <= layers.length - plan.gpuLayers;
    const experts = inRam || index < plan.expertLayersInRam ? (2 / 3) * expertBytes : 0;
    return Math.max(most, experts, inRam ? (weightBytes - expertBytes) / 3 : 0);
  }, 0);
  if (!fewLogits || !shape.chat || plan.noFlashAttention) return computeBytes(shape, plan) + unpacked + fetched;

  const masks = microBatch * 2 * context;
  const logits = 4 * vocabulary * Math.min(microBatch, slots * LOGITS_PER_SLOT);
  // A narrow model is wider within: it has a broad feed-forward part, or copies each token for several experts.
  const layer = microBatch * 80 * Math.max(embedding, 3072);
  // The largest of a pass's peaks, fitted so that no buffer that llama-server reported on a card is larger.
  return COMPUTE_SLACK * (masks + Math.max(layer, logits + layer / 4, unpacked + fetched + layer / 2));
}

/** Where each byte goes. llama.cpp offloads from the output layer backwards, and here each GPU is filled in turn. */
export function footprintOf({ shape, projector }: Loadable, plan: LaunchPlan, budget: Budget): Footprint {
  const caches = cacheBytesByLayer(shape, plan);
  const driverBytes = DRIVER_BYTES + (shape.activeExperts && !budget.unified ? EXPERT_POOL_BYTES : 0);
  const gpus = budget.gpus.map(() => emptyUse());
  const layersPerGpu = budget.gpus.map(() => 0);
  const ram = emptyUse();
  // Each further token of a batch has its mask and its input in RAM too.
  const widened = Math.max(0, (plan.microBatch ?? 0) - MICRO_BATCH) * (2 * plan.context + 16 * shape.embedding);
  add(ram, shape.inputBytes, checkpointBytes(shape, plan), PROCESS_BYTES + widened);

  const output = shape.layers.length;
  const firstOffloaded = gpus.length > 0 ? output + 1 - plan.gpuLayers : Infinity;
  let at = gpus.length - 1;
  const visionOnGpu = firstOffloaded <= output && !plan.visionInRam;
  if (projector) add(visionOnGpu ? gpus[at]! : ram, projector.bytes, 0, VISION_COMPUTE_BYTES);
  for (let index = output; index >= 0; index--) {
    const { weightBytes = shape.outputBytes, expertBytes = 0 } = shape.layers[index] ?? {};
    const cache = caches[index] ?? 0;
    if (index < firstOffloaded) {
      add(ram, weightBytes, cache, index === output ? computeBytes(shape, plan) : 0);
      continue;
    }
    const keptInRam = index < plan.expertLayersInRam ? expertBytes : 0;
    const weights = weightBytes - keptInRam + (index === output && !budget.unified ? shape.tiedBytes : 0);
    if (at > 0 && layersPerGpu[at]! > 0 && gpus[at]!.totalBytes + weights + cache > budget.gpus[at]!.bytes) at--;
    add(gpus[at]!, weights, cache, layersPerGpu[at]!++ === 0 ? gpuComputeBytes(shape, plan, budget) + driverBytes : 0);
    add(ram, keptInRam, 0, 0);
  }

  const fitsGpus = gpus.every(({ totalBytes }, index) => totalBytes <= budget.gpus[index]!.bytes);
  const ours = gpus.filter((_, index) => !budget.gpus[index]!.rpc);
  const inRam = ram.totalBytes + takenFromRam(together(ours).totalBytes, budget);
  const placed = { ...plan, layersPerGpu: gpus.length > 1 ? layersPerGpu : undefined };
  return { plan: placed, gpus, ram, fitsGpus, fits: fitsGpus && inRam <= budget.ramBytes };
}

export const takenFromRam = (gpuBytes: number, { unified, reservedBytes = 0 }: Budget): number =>
  unified ? Math.max(0, gpuBytes - reservedBytes) : 0;

/** What is left for other models. */
export function budgetWithout(budget: Budget, used: Footprint[]): Budget {
  const onGpus = together(used.flatMap(({ gpus }) => gpus)).totalBytes;
  return {
    ...budget,
    gpus: budget.gpus.map((gpu, index) => ({
      ...gpu,
      bytes: Math.max(0, gpu.bytes - sum(used.map(({ gpus }) => gpus[index]?.totalBytes ?? 0))),
    })),
    ramBytes: budget.ramBytes - together(used.map(({ ram }) => ram)).totalBytes - takenFromRam(onGpus, budget),
    reservedBytes: budget.reservedBytes && Math.max(0, budget.reservedBytes - onGpus),
  };
}

export function together(uses: MemoryUse[]): MemoryUse {
  const total = emptyUse();
  for (const { weightsBytes, cacheBytes, overheadBytes } of uses) add(total, weightsBytes, cacheBytes, overheadBytes);
  return total;
}

const emptyUse = (): MemoryUse => ({ weightsBytes: 0, cacheBytes: 0, overheadBytes: 0, totalBytes: 0 });

function add(use: MemoryUse, weights: number, cache: number, overhead: number): void {
  use.weightsBytes += weights;
  use.cacheBytes += cache;
  use.overheadBytes += Math.ceil(overhead);
  use.totalBytes = use.weightsBytes + use.cacheBytes + use.overheadBytes;
}
