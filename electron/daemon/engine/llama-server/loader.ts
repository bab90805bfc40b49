import { join } from 'node:path';
import { HomeswarmError, messageOf, plainOf, reworded } from '../../../contract/errors.ts';
import type { LlamaServer, Progress } from '../../../contract/runtime.ts';
import { formatBytes } from '../../../contract/text.ts';
import type { Orphans } from '../../../platform/processes/orphans.ts';
import type { StoreDeps } from '../../store/deps.ts';
import { keepsFewLogits } from '../builds/probe.ts';
import type { Backend } from '../builds/source.ts';
import { sizeOf, type ModelLibrary } from '../library/library.ts';
import type { Model } from '../library/model.ts';
import type { ModelShape } from '../library/shape.ts';
import { describePlan, fitOf } from '../planning/advice.ts';
import {
  budgetWithout,
  footprintOf,
  together,
  totalLayersOf,
  type Budget,
  type Footprint,
} from '../planning/memory.ts';
import type { Planner } from '../planning/planner.ts';
import { bestFootprint, smallerFootprint, type Overrides } from '../planning/plans.ts';
import { cacheRatio } from '../planning/real-cache.ts';
import { tuningOf } from '../planning/tuning.ts';
import type { Provisioning } from '../provisioning.ts';
import { budgetWith, describeSpread, noRpc, ownPart, type Loan, type Loans } from './loans.ts';
import type { ModelInstance, StartOptions } from './model-instance.ts';
import { lessonFolder } from './saved-lessons.ts';
import { freePort, LoadFailed, Server } from './server.ts';

export const noLlamaServer = (): HomeswarmError =>
  new HomeswarmError('unavailable', 'llama-server is not installed.', {
    remedy: 'The user can run `homeswarm runtime install`.',
    plain: { text: 'Models need llama-server to run, and it is not installed.', mend: 'install_runtime' },
  });

export const START_SECONDS = 600;
const MOST_TRIES = 5;
const FRESH_ENOUGH_MS = 2000;

export interface LoaderDeps extends StoreDeps {
  provisioning: Provisioning;
  library: ModelLibrary;
  planner: Planner;
  orphans: Orphans;
  loans: Loans;
}

export interface Neighbours {
  /** The other models that hold memory, the first to give it up first. */
  residents(): ModelInstance[];
  evict(instance: ModelInstance): Promise<void>;
}

/** Makes room for a model and starts its server. Only one load runs at a time. */
export async function load(deps: LoaderDeps, instance: ModelInstance, neighbours: Neighbours): Promise<void> {
  const { library, planner, provisioning, orphans, loans, logger } = deps;
  const { options } = instance;
  const { signal } = instance.loading;
  let { model } = instance;
  const program = await programFor(provisioning, options);
  await orphans.reaped;
  await loans.reclaim();
  const say = (note: string): void => {
    instance.notes.push(note);
    instance.report(note);
    logger.warn({ model: model.name }, note);
  };

  const evictWhile = async (needed: (resident: ModelInstance) => boolean): Promise<void> => {
    for (let resident; (resident = neighbours.residents().find(needed)); signal.throwIfAborted()) {
      instance.report(`Waiting for ${resident.model.name} to finish and unload`);
      await neighbours.evict(resident);
    }
  };
  if (options.borrow?.length) {
    // A model that needs other machines' memory needs all of this one's first.
    instance.loan = await borrow(loans, instance, program, () => evictWhile(() => true));
  }
  let { plan } = await chooseFootprint(planner, instance, program, say);
  const budget = budgetFor(instance, program, planner.budget);
  const held = (): Footprint[] => neighbours.residents().map(({ footprint }) => footprint!);
  const room = (): Budget => budgetWithout(budget, held());
  const wantedPort = options.port ?? options.preferredPort;
  await evictWhile(
    ({ leaving, server }) => Boolean(leaving) || (wantedPort !== undefined && server?.request.port === wantedPort),
  );
  await evictWhile(() => Boolean(budget.gpuUnknown) || !footprintOf(model, plan, room()).fits);

  for (let tries = 1; ; tries++) {
    signal.throwIfAborted();
    const footprint = footprintOf(model, plan, room());
    instance.footprint = ownPart(footprint, instance.loan);
    instance.report(`Loading ${model.name} (${formatBytes(sizeOf(model))})`);
    try {
      instance.server = await spawnServer(deps, model, options, { program, footprint, budget: room() });
      await instance.server.untilReady(options.startSeconds ?? START_SECONDS, signal);
      break;
    } catch (error) {
      if (!(error instanceof LoadFailed) || tries === MOST_TRIES) throw error;
      if (error.kind === 'projector' && model.projector) {
        say(`${model.projector.path} did not load, so ${model.name} runs without vision.`);
        model = { ...model, projector: undefined };
      } else if (error.kind === 'gpu' && tries > 1 && isReplaceable(program, instance)) {
        say(`llama-server ${program.version} failed on the GPU, so the next build of llama.cpp is tried.`);
        await evictWhile(() => true);
        instance.footprint = undefined;
        (await replaceBuild(deps, instance, program, error)).forEach(say);
        return load(deps, instance, neighbours);
      } else if (error.kind === 'memory' && neighbours.residents().length > 0) {
        say(`Memory ran out while loading ${model.name}, so the other models were unloaded.`);
        await evictWhile(() => true);
      } else {
        // A GPU that is nearly full also fails in other words, so a build is replaced only when less fails too.
        const mayBeMemory = error.kind === 'memory' || (error.kind === 'gpu' && tries === 1);
        const smaller = mayBeMemory && smallerFootprint(model, footprint, budget);
        if (!smaller) throw error;
        plan = smaller.plan;
        const layers =
          footprint.plan.gpuLayers > 0
            ? `, taking ${formatBytes(together(smaller.gpus).totalBytes)} of GPU memory`
            : '';
        const cause = error.kind === 'gpu' ? 'The GPU failed' : 'Memory ran out';
        say(`${cause} while loading ${model.name}, so it gets a smaller plan: ${describePlan(plan)}${layers}.`);
      }
    }
  }

  if (instance.loan) instance.notes.push(describeSpread(instance.server.request.plan, instance.loan));
  if (plan.gpuLayers === 0 && !budget.gpuUnknown)
    instance.server.onReadRate = (cpuReadRate) => void library.learn(model, { cpuReadRate }).catch(() => undefined);
  const ratio = cacheRatio(model, instance.server.request, instance.server.startLog);
  if (!ratio) return;
  logger.info({ model: model.name, ratio }, 'cache estimate corrected');
  await library.learn(model, { cacheFactor: (model.shape.cacheFactor ?? 1) * ratio });
  instance.footprint = ownPart(footprintOf(model, plan, room()), instance.loan);
}

export async function programFor(provisioning: Provisioning, { programPath }: StartOptions): Promise<LlamaServer> {
  const program = await (programPath ? provisioning.servers.at(programPath, 'variable') : provisioning.llamaServer());
  if (program) return program;
  throw noLlamaServer();
}

const backendOf = ({ devices }: LlamaServer): Backend | undefined =>
  (['CUDA', 'Vulkan'] as const).find((backend) => devices[0]?.id?.startsWith(backend));

/** Only a build that we chose ourselves, and that failed on a GPU of this machine. */
const isReplaceable = (program: LlamaServer, { loan }: ModelInstance): boolean =>
  program.origin === 'homeswarm' && backendOf(program) !== undefined && !loan;

async function replaceBuild(
  { provisioning, planner }: LoaderDeps,
  instance: ModelInstance,
  failed: LlamaServer,
  failure: LoadFailed,
): Promise<string[]> {
  const { signal } = instance.loading;
  const onProgress = ({ label }: Progress): void => instance.report(label);
  const { notes } = await provisioning.installer.install({ after: backendOf(failed), signal, onProgress }).catch(() => {
    signal.throwIfAborted();
    throw failure;
  });
  planner.invalidate();
  return notes;
}

async function borrow(
  loans: Loans,
  instance: ModelInstance,
  program: LlamaServer,
  makeRoom: () => Promise<void>,
): Promise<Loan> {
  const { model, options, loading } = instance;
  try {
    if (!program.flags.includes('--rpc')) throw noRpc();
    // A lender serves one server at a time, and the one that leaves here may be that server.
    await makeRoom();
    instance.report(`Borrowing memory from ${options.borrow!.join(', ')}`);
    return await loans.borrow(options.borrow!, loading.signal);
  } catch (error) {
    loading.signal.throwIfAborted();
    throw new LoadFailed(`${model.name} did not load. ${messageOf(error)}`, 'other', {
      plain: plainOf(reworded(error, (said) => `${model.name} did not load. ${said}`)),
    });
  }
}

/** A drop-in may bring an older llama-server, and the user's own speculation may need the logits of longer drafts. */
function budgetFor({ options, loan }: ModelInstance, program: LlamaServer, measured: Budget): Budget {
  const ownDrafts = options.extraArguments?.some((word) => word.startsWith('--spec-'));
  return { ...budgetWith(measured, loan), fewLogits: keepsFewLogits(program) && !ownDrafts && !loan };
}

/** The plan that was shown, unless other programs have taken its memory since. */
async function chooseFootprint(
  planner: Planner,
  instance: ModelInstance,
  program: LlamaServer,
  say: (note: string) => void,
): Promise<Footprint> {
  const { model, options } = instance;
  const overrides = planner.overridesFor(model, options.overrides);
  const shown = bestFootprint(model, budgetFor(instance, program, await planner.measure(Infinity)), overrides);
  const budget = budgetFor(instance, program, await planner.measure(FRESH_ENOUGH_MS));
  if (budget.gpuUnknown) return { ...shown, plan: { ...shown.plan, ...placementIn(overrides, model.shape) } };
  if (shown.fits && footprintOf(model, shown.plan, budget).fits) return shown;

  const now = bestFootprint(model, budget, overrides);
  if (now.fits && shown.fits)
    say(`Less memory is free than before, so the plan changed. ${fitOf(model, budget, overrides, now).summary}`);
  // Our figures are cautious, so layers that the user insists on get their try.
  const insisted =
    overrides.gpuLayers !== undefined && bestFootprint(model, budget, { ...overrides, gpuLayers: undefined }).fits;
  if (now.fits || insisted) return now;
  const { summary, advice } = fitOf(model, budget, overrides, now);
  throw new HomeswarmError('too_large', [`${model.name} was not loaded.`, summary, ...advice].join(' '), {
    plain: { mend: 'get_model' },
  });
}

/** On a GPU that we could not measure, what the user asked for is all there is to go by. */
const placementIn = ({ gpuLayers = 0, expertLayersInRam = 0 }: Overrides, shape: ModelShape): Overrides => ({
  gpuLayers: Math.min(gpuLayers, totalLayersOf(shape)),
  expertLayersInRam: Math.min(expertLayersInRam, shape.layers.length),
});

async function spawnServer(
  { home, orphans }: LoaderDeps,
  { name, path, shape, projector, parts }: Model,
  options: StartOptions,
  { program, footprint, budget }: { program: LlamaServer; footprint: Footprint; budget: Budget },
): Promise<Server> {
  const port = (await freePort(options.port ?? options.preferredPort)) ?? (options.port ? undefined : await freePort());
  if (!port)
    throw new HomeswarmError(
      'unavailable',
      `Another program listens on port ${options.port}. Stop it, or choose another port.`,
    );
  const logFile = join(
    options.logFolder ?? join(home, 'logs'),
    `llama-server-${name.replace(/[^\w.-]/g, '_').slice(-100)}.log`,
  );
  const { plan } = footprint;
  const { extraArguments = [] } = options;
  const tuning = tuningOf(shape, plan, budget, projector !== undefined);
  const layout = [plan.cacheType, plan.slots, plan.sharedCache, plan.noFlashAttention, plan.gpuLayers > 0];
  const identity = JSON.stringify([parts, program.path, program.version, layout, extraArguments]);
  const request = {
    ...{ program, name, path, budget, port, plan, tuning, extraArguments },
    lessons: tuning.savesLessons ? await lessonFolder(home, program, identity) : undefined,
    projectorPath: projector?.path,
    embeds: !shape.chat,
    spareRamBytes: budgetWithout(budget, [footprint]).ramBytes,
  };
  return new Server(request, logFile, orphans);
}
