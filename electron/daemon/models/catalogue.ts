import items from '../../../resources/catalogue.json' with { type: 'json' };
import type { CatalogueEntry } from '../../contract/commands/models.ts';
import { fitOf } from './advice.ts';
import type { Budget } from './memory.ts';
import type { ModelShape } from './shape.ts';

export type CatalogueItem = (typeof items)[number];

const USEFUL_CONTEXT = 8192;
// On a CPU, a larger model makes the first answer too slow to show what Homeswarm is for.
const CPU_PARAMETERS = { least: 2.5e9, perThread: 0.6e9, most: 5e9 };

export const catalogueItem = (id: string): CatalogueItem | undefined =>
  items.find((item) => item.id === id.toLowerCase());

/** Best first. It needs no network: each entry holds rough figures, which the file's own header later replaces. */
export function catalogueFor(budget: Budget, cpuThreads: number): CatalogueEntry[] {
  const { least, perThread, most } = CPU_PARAMETERS;
  const cpuParameters = Math.min(Math.max(least, cpuThreads * perThread), most);
  // A GPU that could not be measured is not counted on.
  const known = { ...budget, gpuUnknown: false };
  const judged = items.map((item) => ({ item, fit: fitOf({ shape: roughShape(item) }, known) }));
  const fitting = judged.filter(({ fit }) => fit.verdict !== 'too big');
  const comfortable = fitting.find(
    ({ item, fit }) =>
      fit.plan.context >= USEFUL_CONTEXT &&
      ((fit.verdict === 'gpu' && !budget.weakGpu) || item.parameters <= cpuParameters),
  );
  const best = (comfortable ?? fitting.at(-1))?.item;
  return judged.map(({ item, fit: { verdict, summary } }) => {
    const { id, title, description, repo, file, sizeBytes } = item;
    const reference = `${repo}/${file}`;
    return { id, title, description, repo, file, reference, sizeBytes, verdict, summary, recommended: item === best };
  });
}

function roughShape({
  sizeBytes,
  parameters,
  layers,
  context,
  cacheKibPerToken,
  expertShare = 0,
}: CatalogueItem): ModelShape {
  const weightBytes = sizeBytes / layers;
  const width = (cacheKibPerToken * 1024) / 4 / layers;
  const layer = { weightBytes, expertBytes: weightBytes * expertShare, keyWidth: width, valueWidth: width };
  return {
    ...{ architecture: '', quantization: '', chat: true, tools: false, thinking: false },
    ...{
      parameters,
      trainedContext: context,
      vocabulary: parameters < 1e9 ? 50_000 : 250_000,
      embedding: 4096,
      window: 0,
    },
    ...{ inputBytes: 0, outputBytes: 0, tiedBytes: 0 },
    layers: Array.from({ length: layers }, () => ({ ...layer, windowed: false, stateBytes: 0 })),
  };
}
