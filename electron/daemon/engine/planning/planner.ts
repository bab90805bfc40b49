import type { Fit } from '../../../contract/model.ts';
import type { Hardware, InstallOffer } from '../../../contract/runtime.ts';
import type { SettingsStore } from '../../store/settings.ts';
import type { Model } from '../library/model.ts';
import type { ModelShape } from '../library/shape.ts';
import type { Provisioning } from '../provisioning.ts';
import { fitOf } from './advice.ts';
import { budgetOf } from './budget.ts';
import type { Budget, Footprint } from './memory.ts';
import { bestFootprint, type Overrides } from './plans.ts';

// Asking a GPU for its free memory takes up to a second, and advice should not.
const MEASUREMENT_LASTS_MS = 60_000;

interface Planned {
  conditions: string;
  footprint: Footprint;
  fit?: Fit;
}

/** Knows the memory that models may take, and the plan that each would get by default. */
export class Planner {
  hardware?: Hardware;
  #measuredAt = -Infinity;
  #invalidations = 0;
  #measuring?: Promise<void>;
  readonly #plans = new WeakMap<ModelShape, Planned>();

  constructor(
    private readonly provisioning: Pick<Provisioning, 'hardware'>,
    private readonly settings: SettingsStore,
    private readonly anyLoaded: () => boolean,
  ) {}

  /** Only after `measure`. */
  get budget(): Budget {
    return budgetOf(this.hardware!, this.settings.current);
  }

  /** As it will be once this build is installed. Only after `measure`. */
  budgetWith({ usesGpu, unusedFeatures }: InstallOffer): Budget {
    const { cpu, gpus, unusedGpus, gpuSource } = this.hardware!;
    const graphics = usesGpu
      ? { gpus: [...gpus, ...unusedGpus.filter(({ hiddenBy }) => !hiddenBy)], gpuSource }
      : { gpus: [], gpuSource: 'system' as const };
    return budgetOf({ ...this.hardware!, ...graphics, cpu: { ...cpu, unusedFeatures } }, this.settings.current);
  }

  /** What is free is read only while none of our models is loaded. What they take is then known from their plans. */
  async measure(maxAgeMs = MEASUREMENT_LASTS_MS): Promise<Budget> {
    if (!this.hardware || (performance.now() - this.#measuredAt >= maxAgeMs && !this.anyLoaded())) {
      await (this.#measuring ??= this.#read().finally(() => (this.#measuring = undefined)));
    }
    return this.budget;
  }

  /** Another llama-server may see other GPUs. */
  invalidate(): void {
    this.#measuredAt = -Infinity;
    this.#invalidations++;
  }

  /** Advice and loading both start from this. One who names a context means one slot of it, unless they say more. */
  overridesFor({ shape }: Pick<Model, 'shape'>, given: Overrides = {}): Overrides {
    if (given.context) return { slots: 1, ...given };
    const { modelContext, modelSlots: slots } = this.settings.current;
    return { context: modelContext && Math.min(modelContext, shape.trainedContext), slots, ...given };
  }

  footprint(model: Model): Footprint {
    return this.#planned(model).footprint;
  }

  fit(model: Model): Fit {
    const planned = this.#planned(model);
    return (planned.fit ??= fitOf(model, this.budget, this.overridesFor(model), planned.footprint));
  }

  /** A reading that was invalidated while it was taken is taken again. */
  async #read(): Promise<void> {
    for (let seen; seen !== this.#invalidations;) {
      seen = this.#invalidations;
      this.hardware = await this.provisioning.hardware({ fresh: this.hardware !== undefined });
    }
    this.#measuredAt = performance.now();
  }

  #planned(model: Model): Planned {
    const { budget } = this;
    const overrides = this.overridesFor(model);
    const conditions = JSON.stringify([budget, overrides, model.projector, model.shape.cacheFactor]);
    let planned = this.#plans.get(model.shape);
    if (planned?.conditions !== conditions) {
      this.#plans.set(model.shape, (planned = { conditions, footprint: bestFootprint(model, budget, overrides) }));
    }
    return planned;
  }
}
