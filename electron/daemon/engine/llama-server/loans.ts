import { HomeswarmError } from '../../../contract/errors.ts';
import type { LaunchPlan } from '../../../contract/model.ts';
import { plural } from '../../../contract/text.ts';
import type { Budget, Footprint, GpuBudget } from '../planning/memory.ts';

export const noRpc = (): HomeswarmError =>
  new HomeswarmError('unavailable', 'This llama.cpp was built without RPC.', {
    remedy: '`homeswarm runtime install --update --source github` gets a build that has it.',
    plain: { text: 'This llama-server cannot share a model between machines.', mend: 'update_runtime' },
  });

/** Memory of paired machines, held for one llama-server. */
export interface Loan {
  gpus: (GpuBudget & { host: string })[];
  /** Settles with the reason when a lender takes its memory back, or goes away. */
  lost: Promise<string>;
  end(): void;
}

export interface Loans {
  borrow(hosts: string[], signal: AbortSignal): Promise<Loan>;
  /** Takes back what this machine has lent, and settles when it is free. */
  reclaim(): Promise<void>;
}

/** Borrowed GPUs come first, so that this machine's own are filled before them. */
export function budgetWith(budget: Budget, loan?: Loan): Budget {
  if (!loan) return budget;
  return { ...budget, gpuUnknown: false, gpus: [...loan.gpus, ...budget.gpus.filter(({ id }) => id)] };
}

/** What it takes of this machine. */
export const ownPart = (footprint: Footprint, loan?: Loan): Footprint =>
  loan ? { ...footprint, gpus: footprint.gpus.slice(loan.gpus.length) } : footprint;

export function describeSpread({ gpuLayers, layersPerGpu = [gpuLayers] }: LaunchPlan, { gpus }: Loan): string {
  const shares = gpus.map(({ host }, index) => `${plural(layersPerGpu[index] ?? 0, 'layer')} on ${host}`);
  return `It has ${shares.join(', ')}.`;
}
