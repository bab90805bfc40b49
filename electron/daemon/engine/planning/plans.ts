import type { CacheType, LaunchPlan } from '../../../contract/model.ts';
import { sum } from '../../../contract/sum.ts';
import {
  footprintOf,
  MICRO_BATCH,
  padded,
  takenFromRam,
  together,
  totalLayersOf,
  type Budget,
  type Footprint,
  type Loadable,
} from './memory.ts';
import { speedOf } from './speed.ts';

/** What the user fixed. The rest is chosen. */
export type Overrides = Partial<Omit<LaunchPlan, 'layersPerGpu'>>;

type Size = [context: number, slots: number];

// Best first. Several slots give more tokens a second, and below 8,192 tokens many files no longer fit a prompt.
const LAVISH: Size[] = [[32_768, 8]];
const ROOMY: Size[] = [
  [32_768, 4],
  [16_384, 4],
  [16_384, 2],
  [8192, 4],
  [16_384, 1],
  [8192, 2],
];
const MODEST: Size[] = [[8192, 1]];
const TIGHT: Size[] = [
  [4096, 1],
  [2048, 1],
];
// RAM is the user's working memory too, so a roomy cache may take only this share of what is free.
const ROOMY_SHARE_OF_RAM = 1 / 6;
const WIDE_BATCHES = [1024, 2048];
/** Our work reads far more than it writes. */
const USUAL_JOB = { read: 4000, write: 200 };
/** A cancel waits for the end of a batch. */
const MOST_BATCH_SECONDS = 4;

/** The best way to run a model. When there is none, the smallest that was tried, with `fits` false. */
export function bestFootprint(model: Loadable, budget: Budget, overrides: Overrides = {}): Footprint {
  const { shape } = model;
  const all = totalLayersOf(shape);
  const { cacheType: chosenCache } = overrides;
  const hasGpu = budget.gpus.length > 0 && overrides.gpuLayers !== 0;
  // A quantised cache needs flash attention, and heads that are made of whole blocks.
  const quantisable =
    hasGpu && !overrides.noFlashAttention && shape.layers.every(({ keyWidth }) => keyWidth % 128 === 0);
  const cacheTypes: CacheType[] = chosenCache ? [chosenCache] : quantisable ? ['f16', 'q8_0'] : ['f16'];

  const candidates = (sizes: Size[], types = cacheTypes): LaunchPlan[] =>
    sizes
      .map(([context, slots]) => ({
        context: overrides.context ?? Math.min(context, shape.trainedContext),
        slots: overrides.slots ?? slots,
      }))
      .filter(
        (size, index, sized) =>
          index === sized.findIndex(({ context, slots }) => context === size.context && slots === size.slots),
      )
      .flatMap((size) =>
        types.map((cacheType) => ({
          ...overrides,
          ...size,
          cacheType,
          gpuLayers: hasGpu ? Math.min(overrides.gpuLayers ?? all, all) : 0,
          expertLayersInRam: hasGpu ? Math.min(overrides.expertLayersInRam ?? 0, shape.layers.length) : 0,
        })),
      );
  const asItIs = (plan: LaunchPlan): Footprint => footprintOf(model, plan, budget);
  const sparingRam = (footprint: Footprint): Footprint => {
    const { cacheBytes, totalBytes } = together(footprint.gpus);
    const inRam = footprint.ram.cacheBytes + Math.min(cacheBytes, takenFromRam(totalBytes, budget));
    return inRam <= budget.ramBytes * ROOMY_SHARE_OF_RAM ? footprint : { ...footprint, fits: false };
  };
  const canMoveExperts =
    overrides.expertLayersInRam === undefined && hasGpu && shape.layers.some(({ expertBytes }) => expertBytes);
  // Few experts work on each token, so they lose far less speed in RAM than whole layers do.
  const movingExperts = (plan: LaunchPlan): Footprint => {
    const keepingOnGpu = (count: number): Footprint => asItIs({ ...plan, expertLayersInRam: all - 1 - count });
    return canMoveExperts ? keepingOnGpu(largest(all - 1, (count) => keepingOnGpu(count).fitsGpus)) : asItIs(plan);
  };
  const movingLayers = (plan: LaunchPlan): Footprint => {
    const withExpertsMoved = movingExperts(plan);
    if (withExpertsMoved.fitsGpus || overrides.gpuLayers !== undefined) return withExpertsMoved;
    const offloading = (gpuLayers: number): Footprint =>
      asItIs(gpuLayers > 0 ? { ...withExpertsMoved.plan, gpuLayers } : { ...plan, gpuLayers, expertLayersInRam: 0 });
    return offloading(largest(all, (count) => offloading(count).fitsGpus));
  };

  // Pictures are rare and text is not, so the vision part leaves the GPU before anything that text needs.
  const withoutVision = (plans: LaunchPlan[]): LaunchPlan[] =>
    hasGpu && model.projector ? plans.map((plan) => ({ ...plan, visionInRam: true })) : plans;
  const roomy = [...candidates(LAVISH, cacheTypes.slice(0, 1)), ...candidates(ROOMY)];
  const ladder: [LaunchPlan[], (plan: LaunchPlan) => Footprint][] = [
    [[...new Set([...roomy, ...withoutVision(roomy)])], (plan) => sparingRam(asItIs(plan))],
    [[...new Set([...candidates(MODEST), ...withoutVision(candidates(MODEST))])], asItIs],
    [withoutVision(candidates([[16_384, 2], [16_384, 1], ...MODEST])), (plan) => sparingRam(movingExperts(plan))],
    [withoutVision(candidates(TIGHT.slice(0, 1))), asItIs],
    [withoutVision(candidates([...MODEST, ...TIGHT], cacheTypes.slice(0, 1))), movingLayers],
  ];
  let footprint!: Footprint;
  for (const [plans, place] of ladder) {
    for (const plan of plans) {
      if (!(footprint = place(plan)).fits) continue;
      if (plan.microBatch || footprint.plan.gpuLayers === 0 || budget.unified || !shape.chat) return footprint;
      const wider = WIDE_BATCHES.map((microBatch) => place({ ...plan, microBatch }));
      return quickestOf(model, footprint, wider, budget);
    }
  }
  return footprint;
}

/** A wider batch fetches the weights in RAM less often, but its buffers may push more of them there. */
function quickestOf({ shape }: Loadable, narrow: Footprint, wider: Footprint[], budget: Budget): Footprint {
  const secondsOf = ({ plan }: Footprint): { job: number; batch: number } => {
    const { read = 0, write = 0 } = speedOf(shape, plan, budget) ?? {};
    return { job: USUAL_JOB.read / read + USUAL_JOB.write / write, batch: (plan.microBatch ?? MICRO_BATCH) / read };
  };
  // Where fetching alone takes longer than the limit, a wider batch adds little to the wait.
  const longest = Math.max(MOST_BATCH_SECONDS, 1.5 * secondsOf(narrow).batch);
  return wider
    .filter((wide) => wide.fits && wide.plan.gpuLayers > 0 && secondsOf(wide).batch <= longest)
    .reduce((best, wide) => (secondsOf(wide).job < 0.95 * secondsOf(best).job ? wide : best), narrow);
}

/** Whether there is any way to run a model at this size. Far quicker than finding the best. */
export function fitsAtAll(
  model: Loadable,
  budget: Budget,
  overrides: Overrides & Pick<LaunchPlan, 'context' | 'slots'>,
): boolean {
  const plan = { cacheType: 'f16' as const, ...overrides, gpuLayers: 0, expertLayersInRam: 0 };
  const { fits, ram } = footprintOf(model, plan, budget);
  if (budget.gpus.length === 0 || (fits && !overrides.gpuLayers)) return fits;
  // At best, a quantised cache takes half.
  const least = ram.totalBytes - ram.cacheBytes / 2;
  const room =
    budget.ramBytes + (budget.unified ? (budget.reservedBytes ?? 0) : sum(budget.gpus.map(({ bytes }) => bytes)));
  return least <= room && bestFootprint(model, budget, { microBatch: MICRO_BATCH, ...overrides }).fits;
}

/** After a load ran out of memory: a plan that takes clearly less, if there is one. */
export function smallerFootprint(model: Loadable, failed: Footprint, budget: Budget): Footprint | undefined {
  const { context, slots, cacheType, gpuLayers, checkpoints, sharedCache, noFlashAttention, microBatch } = failed.plan;
  const kept = { cacheType, checkpoints, sharedCache, noFlashAttention, microBatch, slots: 1 };
  if (gpuLayers > 0) {
    const gpus = budget.gpus.map((gpu, index) => ({ ...gpu, bytes: 0.7 * (failed.gpus[index]?.totalBytes ?? 0) }));
    const smaller = bestFootprint(model, { ...budget, gpus }, { ...kept, context });
    if (smaller.fits) return smaller;
  }
  const [least] = TIGHT.at(-1)!;
  if (slots === 1 && context <= least) return undefined;
  const shorter = slots > 1 ? context : Math.max(least, padded(context / 4));
  return footprintOf(model, { ...failed.plan, ...kept, context: shorter }, budget);
}

/** The largest whole number up to `most` for which `holds`, or 0. */
export function largest(most: number, holds: (value: number) => boolean): number {
  let least = 0;
  while (least < most) {
    const middle = Math.ceil((least + most) / 2);
    if (holds(middle)) least = middle;
    else most = middle - 1;
  }
  return least;
}
