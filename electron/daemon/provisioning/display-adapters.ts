import { gpu } from 'systeminformation/gpu';
import type { Gpu } from '../../contract/commands/provisioning.ts';
import { fromAdapter, isRealGpu } from './gpu-reports.ts';

/** For Windows and Intel Macs. A file of its own, so that other systems never load the library. */
export async function displayAdapters(): Promise<Gpu[] | undefined> {
  const found = await gpu().catch(() => []);
  // Every such machine has some adapter, so an empty list means that the question failed.
  return found.length > 0 ? found.map(fromAdapter).filter(isRealGpu) : undefined;
}
