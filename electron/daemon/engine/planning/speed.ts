import type { LaunchPlan } from '../../../contract/model.ts';
import type { TokenRates } from '../../../contract/speed.ts';
import { sum } from '../../../contract/sum.ts';
import type { ModelShape } from '../library/shape.ts';
import { MICRO_BATCH, type Budget } from './memory.ts';
import { cpuRates, REFERENCE } from './reference-rates.ts';

/** What each token costs however small the model is. */
const STEP_SECONDS = 0.0015;
/** To read a prompt, a card fetches the weights that lie in RAM once for each micro-batch. */
const FETCHED_BYTES_PER_SECOND = 10e9;

/** Scales each device's speed with the reference model: writing by the bytes that a token touches, reading by parameters. */
export function speedOf(shape: ModelShape, plan: LaunchPlan, budget: Budget): TokenRates | undefined {
  const { gpus, unified } = budget;
  const cpu = budget.cpu && cpuRates(budget.cpu, shape.quantization);
  const cards = plan.gpuLayers > 0 ? gpus.map(({ rates }) => rates) : [cpu];
  if (!cpu || !cards.every((rates) => rates !== undefined)) return undefined;
  const gpu = cards.reduce((slowest, rates) => (rates.write < slowest.write ? rates : slowest), cards[0] ?? cpu);

  const { layers, activeExperts = 1 } = shape;
  const firstOffloaded = layers.length + 1 - plan.gpuLayers;
  const parts = [
    ...layers.flatMap(({ weightBytes, expertBytes }, index) => [
      { bytes: weightBytes - expertBytes, used: 1, onGpu: index >= firstOffloaded },
      { bytes: expertBytes, used: activeExperts, onGpu: index >= Math.max(firstOffloaded, plan.expertLayersInRam) },
    ]),
    { bytes: shape.outputBytes + shape.tiedBytes, used: 1, onGpu: plan.gpuLayers > 0 },
  ];
  const writeSeconds = parts.map(
    ({ bytes, used, onGpu }) =>
      ((bytes * used) / REFERENCE.bytesPerToken) * (1 / (onGpu ? gpu : cpu).write - STEP_SECONDS),
  );

  const allBytes = sum(parts.map(({ bytes }) => bytes));
  const ramBytes = sum(parts.map(({ bytes, onGpu }) => (onGpu ? 0 : bytes)));
  // A batch of tokens touches most experts, a few tokens each, so its cost lies between that of the active and of all.
  const active = sum(parts.map(({ bytes, used }) => bytes * used)) / allBytes;
  const size = (shape.parameters * Math.sqrt(active)) / REFERENCE.parameters;
  const { microBatch = MICRO_BATCH } = plan;
  // A card read with experts 1.4 times as fast in batches four times as large.
  const gain = activeExperts < 1 ? (microBatch / MICRO_BATCH) ** 0.25 : 1;
  const readSeconds =
    plan.gpuLayers > 0 && !unified
      ? size / gpu.read / gain + ramBytes / FETCHED_BYTES_PER_SECOND / microBatch
      : (size * ((allBytes - ramBytes) / gpu.read + ramBytes / cpu.read)) / allBytes;
  const rate = (seconds: number): number => Number((1 / seconds).toPrecision(2));
  return { read: rate(readSeconds), write: rate(STEP_SECONDS + sum(writeSeconds)) };
}
