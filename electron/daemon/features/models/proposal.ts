import type { RemoteModel } from '../../../contract/download.ts';
import { describeError, HomeswarmError, messageOf, plainOf } from '../../../contract/errors.ts';
import type { CatalogueEntry, Fit } from '../../../contract/model.ts';
import type { Proposal, SetupModel } from '../../../contract/setup.ts';
import { requireRoom } from '../../engine/downloads/disk.ts';
import { Staging } from '../../engine/downloads/staging.ts';
import { catalogueFor, catalogueItem, isOfItem } from '../../engine/library/catalogue.ts';
import { isChatModel } from '../../engine/llama-server/local-driver.ts';
import { fitOf } from '../../engine/planning/advice.ts';
import type { Budget } from '../../engine/planning/memory.ts';
import type { ModelsDeps } from './deps.ts';
import { readRemoteIfQuick } from './pull.ts';

/** Another model may still be had after one of these. */
export const concernsOnlyThisModel = (error: unknown): boolean =>
  ['refused', 'not_found', 'invalid', 'too_large', 'disk_full'].includes(describeError(error).code);

/** The plan that a load will arrive at: the same function of the same header, budget and settings. */
export async function fitOfRemote(
  deps: ModelsDeps,
  remote: RemoteModel,
  budget: Budget,
  signal: AbortSignal,
): Promise<Fit | undefined> {
  const model = await readRemoteIfQuick(deps, remote, signal);
  if (model && !isChatModel({ name: remote.name, shape: model.shape }))
    throw new HomeswarmError('invalid', `${remote.name} is not a chat model. Choose another.`);
  return model && fitOf(model, budget, deps.planner.overridesFor(model));
}

/** The model that the user has begun to download, or else the best of the catalogue that can be had now. */
export async function propose(deps: ModelsDeps, budget: Budget, signal: AbortSignal): Promise<Proposal> {
  const { planner, provisioning } = deps;
  const { entries, choices } = catalogueFor(budget, (model) => planner.overridesFor(model));
  const begun = provisioning.downloads.unfinished().map(({ name }) => {
    const title = entries.find(({ id }) => isOfItem(catalogueItem(id)!, name))?.title ?? name;
    return { id: name, title, started: true };
  });
  const candidates: (Partial<CatalogueEntry> & { id: string; title: string; started?: boolean })[] = [
    ...begun,
    ...choices,
  ];
  const runner = { usesGpu: budget.gpus.length > 0, unusedFeatures: budget.cpu?.unusedFeatures ?? [] };
  const refused: Proposal['refused'] = [];
  for (const { id, title, weak, started, ...rough } of candidates) {
    try {
      const remote = await provisioning.resolve(id, signal, runner);
      await requireRoom(provisioning.modelsFolder, 'It', new Staging(provisioning.modelsFolder, remote).neededBytes);
      const fit = await fitOfRemote(deps, remote, budget, signal);
      const { verdict, summary, speed } = fit ?? rough;
      if (verdict === 'too big')
        throw new HomeswarmError('too_large', `${summary} Close other programs, and try again.`);
      return { refused, model: { ...describe(remote, title), plan: fit?.plan, summary, speed, weak, started } };
    } catch (error) {
      signal.throwIfAborted();
      if (!concernsOnlyThisModel(error)) return { refused, problem: messageOf(error), failure: plainOf(error) };
      refused.push({ title, reason: messageOf(error), failure: plainOf(error) });
    }
  }
  const last = refused.at(-1);
  const problem = last
    ? 'No model of the catalogue can be downloaded.'
    : 'No model of the catalogue fits in the memory that is free. Close other programs, and try again.';
  if (!last) return { refused, problem, failure: { text: problem } };
  // The catalogue's models are public, so no token would help.
  const mend = last.failure.mend === 'hub_token' ? 'network_settings' : last.failure.mend;
  const failure = { ...last.failure, mend, text: `${problem} ${last.failure.text}` };
  return { refused, problem: `${problem} ${last.reason}`, failure };
}

const describe = ({ name, repo, bytes, converted }: RemoteModel, title: string): SetupModel => ({
  ...{ name, title, sizeBytes: bytes, source: `${repo} on Hugging Face` },
  convertedBytes: converted?.bytes,
});
