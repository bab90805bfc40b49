import * as z from 'zod';
import { describeError, errorFrom, HomeswarmError, messageOf, plainOf } from '../../../contract/errors.ts';
import { INSTALL_SOURCES, type InstallOffer, type LlamaServer } from '../../../contract/runtime.ts';
import type { SetupPlan, SetupUpdate } from '../../../contract/setup.ts';
import { describeSlowBuild } from '../../../contract/speed.ts';
import { isSlowOffer } from '../../engine/builds/candidates.ts';
import { isSlow } from '../../engine/builds/probe.ts';
import type { Model } from '../../engine/library/model.ts';
import { isChatModel } from '../../engine/llama-server/local-driver.ts';
import type { Provisioning } from '../../engine/provisioning.ts';
import { LOCAL_HOST } from '../../hosts/hosts.ts';
import type { ModelsDeps } from './deps.ts';
import { concernsOnlyThisModel, fitOfRemote, propose } from './proposal.ts';
import { pull } from './pull.ts';
import { commandInShell, streamingInShell } from './shell.ts';

/** From an empty machine to a usable model. */
export const setupCommands = {
  /** Downloads nothing but headers. Each call asks the hub afresh. */
  'setup.plan': commandInShell({}, async (_, call): Promise<SetupPlan> => {
    const { planner, provisioning, signal } = call;
    await call.hosts.refresh((host) => !host.probed && host.place === 'this machine');
    await call.publishModels();
    // A host that is down or a model that is off needs its own remedy, not a download.
    const theirs = call.hosts
      .all()
      .some(({ record, models }) =>
        record.source === 'found'
          ? models?.some(({ abilities, cloud }) => abilities.includes('chat') && !cloud)
          : record.source !== 'builtin' && record.accepted,
      );
    if (theirs) return { needed: false, refused: [] };
    const [program, model] = await Promise.all([provisioning.llamaServer(), usableModel(call)]);
    if (program && model) return { needed: false, refused: [] };

    let offer: InstallOffer | undefined;
    try {
      offer = await buildToInstall(provisioning, program);
    } catch (error) {
      return { needed: true, refused: [], problem: messageOf(error), failure: plainOf(error) };
    }
    const measured = await planner.measure();
    const budget = offer ? planner.budgetWith(offer) : measured;
    return {
      needed: true,
      runtime: offer && { id: offer.source, title: offer.what, source: offer.from, sizeBytes: offer.bytes },
      slowBuild: describeSlowBuild((offer ?? program!).unusedFeatures, budget.gpus.length > 0),
      ...(model ? { refused: [] } : await propose(call, budget, signal)),
    };
  }),
  /** The model that a plan would propose, whether or not one is needed. */
  'setup.model': commandInShell({}, async (_, call) => {
    const { planner, signal } = call;
    return propose(call, await planner.measure(), signal);
  }),
  /** Fetches what the user agreed to, and no other model. After `refused`, a new plan may propose something else. */
  'setup.run': streamingInShell<SetupUpdate>()(
    {
      model: z.string().optional(),
      /** The source of the plan's llama.cpp. */
      runtime: z.enum(INSTALL_SOURCES).optional(),
      /** The plan's `speed.write`. If the llama-server that is installed cannot keep it, the model is not fetched. */
      promisedSpeed: z.number().optional(),
      /** If only the plan differs, a note says so. */
      promisedPlan: z.unknown().optional(),
    },
    async ({ model: agreed, runtime, promisedSpeed, promisedPlan }, call) => {
      const { planner, provisioning, signal, update } = call;
      const asRefusal = (error: unknown): never => {
        throw concernsOnlyThisModel(error) ? errorFrom({ ...describeError(error), code: 'refused' }) : error;
      };
      const remote = agreed ? await provisioning.resolve(agreed, signal).catch(asRefusal) : undefined;
      let model = remote ? undefined : await usableModel(call);
      if (!remote && !model)
        throw new HomeswarmError('refused', 'No model is on this machine, and none was agreed to. Start set-up again.');

      if (runtime || !(await provisioning.llamaServer())) {
        const { notes } = await provisioning.installer.install({
          offered: runtime ?? 'github',
          signal,
          onProgress: (progress) => update({ type: 'progress', step: 'runtime', ...progress }),
        });
        for (const message of notes) update({ type: 'note', message });
      }
      if (remote) {
        const fit = await fitOfRemote(call, remote, await planner.measure(), signal).catch(asRefusal);
        if (promisedSpeed && fit && (fit.verdict === 'too big' || (fit.speed?.write ?? Infinity) < promisedSpeed / 2)) {
          const message = `${remote.name} was not downloaded, since it would now run far worse than was said. ${fit.summary}`;
          throw new HomeswarmError('refused', message);
        }
        // Before the install, the system could only estimate what some GPUs may use.
        if (promisedPlan && fit && JSON.stringify(promisedPlan) !== JSON.stringify(fit.plan))
          update({ type: 'note', message: `With this llama-server the plan has changed. ${fit.summary}` });
        model = await pull(call, remote, {
          signal,
          onProgress: (progress) => update({ type: 'progress', step: 'model', ...progress }),
        }).catch(asRefusal);
      }
      await planner.measure();
      await call.publishModels();
      return { backend: `${LOCAL_HOST}/${model!.name}` };
    },
  ),
};

async function usableModel({ library, planner }: ModelsDeps): Promise<Model | undefined> {
  await library.refreshIfStale();
  if (library.models.length > 0) await planner.measure();
  return library.models.find((model) => isChatModel(model) && planner.fit(model).verdict !== 'too big');
}

/** A llama-server that is there is replaced only when it is slow and a fast one can be had. */
async function buildToInstall(
  provisioning: Provisioning,
  program: LlamaServer | undefined,
): Promise<InstallOffer | undefined> {
  if (!program) return provisioning.installer.offer({});
  if (!isSlow(program) || program.origin === 'variable') return undefined;
  const offer = await provisioning.installer.offer({}).catch(() => undefined);
  return offer && !isSlowOffer(offer) ? offer : undefined;
}
