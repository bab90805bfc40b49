import type { LaunchPlan } from '../../../contract/model.ts';
import type { ModelShape } from '../library/shape.ts';
import { MICRO_BATCH, type Budget } from './memory.ts';
import { speedOf } from './speed.ts';

/** llama-server notices a cancel only between two batches of a prompt. */
const BATCH_SECONDS = 3;
const BATCH_STEP = 32;
const DEFAULT_BATCH = 2048;
/** Below these, reading slows down. Each expert sees only its share of a batch. */
const LEAST_BATCH = { cpu: 32, experts: 256, gpu: MICRO_BATCH };

/** With the token that is written anyway, a draft makes a batch of 16. */
const DRAFT = { after: 6, tokens: 15 };
/** A CPU computes four tokens in the time of two, and 16 in that of five, so there a short draft pays more often. */
const SHORT_DRAFT = { after: 3, tokens: 3 };
/** After a wrong draft, a recurrent model restores its state and reads the right part again. */
const CAREFUL_DRAFT = { after: 12, tokens: 15 };
/** Above this, a lesson is read about as quickly as it is loaded from disk. */
const SLOW_READ_RATE = 1000;

/** Settings that change how fast a model runs, and not what memory it needs. */
export interface Tuning {
  /** Absent where llama-server's own will do. */
  batch?: number;
  /** When a reply's last `after` tokens occur earlier, the `tokens` that followed there are tried in one step. */
  draft?: { after: number; tokens: number };
  savesLessons?: boolean;
}

const hasState = ({ layers }: ModelShape): boolean => layers.some(({ stateBytes }) => stateBytes > 0);

/** Its cache cannot be cut back to any token, so llama-server takes up a prompt again only at the start of a message. */
export const resumesAtMessages = (shape: ModelShape): boolean =>
  hasState(shape) || shape.layers.some(({ windowed }) => windowed);

export function tuningOf(shape: ModelShape, plan: LaunchPlan, budget: Budget, sees: boolean): Tuning {
  if (!shape.chat) return {};
  const hasExperts = shape.activeExperts !== undefined;
  const expertsInRam =
    hasExperts && !budget.gpuUnknown && (plan.gpuLayers <= shape.layers.length || plan.expertLayersInRam > 0);
  const onCpu = plan.gpuLayers === 0 && !budget.gpuUnknown;
  // A CPU fetches other experts for each token of a draft, and so gains nothing.
  const draft = expertsInRam ? undefined : hasState(shape) ? CAREFUL_DRAFT : onCpu ? SHORT_DRAFT : DRAFT;
  const measured = plan.gpuLayers === 0 ? shape.cpuReadRate : undefined;
  const read = budget.gpuUnknown ? undefined : (measured ?? speedOf(shape, plan, budget)?.read);
  const savesLessons = onCpu || (read ?? 0) < SLOW_READ_RATE;
  if (!read) return { draft, savesLessons };
  // A picture must be read in one batch.
  const least = LEAST_BATCH[plan.gpuLayers > 0 || sees ? 'gpu' : hasExperts ? 'experts' : 'cpu'];
  const drafted = plan.slots * (1 + (draft?.tokens ?? 0));
  // On a GPU, what is left over from a batch costs almost as much as a whole micro-batch.
  const step = plan.gpuLayers > 0 ? (plan.microBatch ?? MICRO_BATCH) : BATCH_STEP;
  const batch = Math.max(least, drafted, step * Math.max(1, Math.floor((read * BATCH_SECONDS) / step)));
  return { draft, savesLessons, batch: batch < DEFAULT_BATCH ? batch : undefined };
}
