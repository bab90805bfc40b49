import * as z from 'zod';
import { HomeswarmError, plainOf } from '../../../contract/errors.ts';
import type { Estimate, Library, LibraryModel, RunningServer, Servers } from '../../../contract/model.ts';
import type { Settings } from '../../../contract/settings.ts';
import { isInside } from '../../../platform/paths.ts';
import { catalogueItem } from '../../engine/library/catalogue.ts';
import { sizeOf } from '../../engine/library/library.ts';
import type { Model } from '../../engine/library/model.ts';
import { readExtraArguments } from '../../engine/llama-server/extra-arguments.ts';
import { isChatModel } from '../../engine/llama-server/local-driver.ts';
import { estimateOf, fitOf } from '../../engine/planning/advice.ts';
import { withVram } from '../../engine/planning/budget.ts';
import type { Loadable } from '../../engine/planning/memory.ts';
import type { Overrides } from '../../engine/planning/plans.ts';
import type { Call } from '../../operations/operation.ts';
import type { ModelsDeps } from './deps.ts';
import { readRemote } from './pull.ts';

const MOST_CONTEXT = 2 ** 24;
/** A name from the library, a unique part of one, or the path of a file in it. */
export const modelName = z.string().trim().min(1).max(2000);
export const contextSize = z.int().min(256).max(MOST_CONTEXT);
export const extraArguments = z.array(z.string().max(2000)).max(100);

const HUB_NAME = /^(https?:\/\/|(?!local\/)\w[\w.-]*\/[\w.-]+)/;

type PlanRequest = Pick<Overrides, 'context' | 'slots' | 'gpuLayers' | 'cacheType'> & { model: string };

export async function listModels({ refresh }: { refresh: boolean }, call: ModelsDeps & Call): Promise<Library> {
  const { library, planner } = call;
  const root = enter(call);
  await (refresh ? library.refresh() : library.refreshIfStale());
  if (library.models.length > 0) await planner.measure();
  const visible = ({ path }: { path: string }): boolean => !root || isInside(root, path);
  const models = library.models.filter(visible).map((model) => entryOf(call, model));
  return { models, skipped: library.skipped.filter(visible) };
}

export async function estimateModel(
  { model: name, vramMib, ...chosen }: PlanRequest & { vramMib?: number },
  call: ModelsDeps & Call,
): Promise<Estimate> {
  const { planner, signal } = call;
  const model = await localOrRemote(call, name, enter(call), signal);
  const budget = await planner.measure();
  const overrides = given(chosen);
  const machine = vramMib === undefined ? budget : withVram(budget, vramMib);
  return estimateOf(model.name, model, machine, overrides, planner.overridesFor(model, overrides));
}

export async function startModel(
  { model: name, extraArgs, borrow, ...chosen }: PlanRequest & { extraArgs: string[]; borrow?: string[] },
  call: ModelsDeps & Call<{ message: string }>,
): Promise<RunningServer & { alreadyRunning: boolean }> {
  const { library, supervisor, signal, update } = call;
  const extra = readExtraArguments(extraArgs);
  const model = await library.find(name, enter(call));
  const overrides = { ...given(chosen), ...extra.overrides };
  // llama-server's own -c is the sum of its slots.
  if (extra.overrides.context && !overrides.sharedCache)
    overrides.context = Math.ceil(extra.overrides.context / (overrides.slots ??= 1));
  if (!isChatModel(model)) throw new HomeswarmError('invalid', `${model.name} is not a chat model. Choose another.`);
  if (borrow?.length === 0) rememberBorrowing(call, model.name);
  const before = supervisor.instanceOf(model.name);
  const instance = supervisor.start(model, {
    ...call.policy.start,
    overrides: Object.keys(overrides).length > 0 ? overrides : undefined,
    extraArguments: extra.passedOn.length > 0 ? extra.passedOn : undefined,
    borrow,
  });
  const alreadyRunning = instance === before && instance.loaded;
  await instance.use({ signal, onProgress: (message) => update({ message }) }, () => call.publishModels());
  const { context: granted, slots: running } = instance.status().plan;
  if (instance.loan)
    rememberBorrowing(call, model.name, { hosts: instance.options.borrow!, context: granted, slots: running });
  return { ...instance.status(), alreadyRunning };
}

export async function stopModels({ model: asked }: { model?: string }, call: ModelsDeps): Promise<RunningServer[]> {
  const { library, supervisor } = call;
  const name = asked && (supervisor.instanceOf(asked) ? asked : (await library.find(asked)).name);
  const instances = supervisor.instances().filter(({ model, loaded }) => loaded && (!name || model.name === name));
  const stopped = instances.map((instance) => instance.status());
  await supervisor.stopAll('stopped', name);
  await call.publishModels();
  return stopped;
}

export function serversOf({ supervisor, library }: ModelsDeps): Servers {
  const instances = supervisor.instances();
  return {
    servers: instances.filter(({ loaded }) => loaded).map((instance) => instance.status()),
    loading: instances.filter(({ loaded }) => !loaded).map(({ model }) => model.name),
    failures: library.models.flatMap(({ name }) => supervisor.failureOf(name)?.message ?? []),
  };
}

/** Answers with the one folder that the caller sees, if it has one. */
function enter(call: ModelsDeps & Call): string | undefined {
  const { modelsFolder } = call.policy;
  if (modelsFolder) call.library.addFolders([modelsFolder]);
  return modelsFolder;
}

function rememberBorrowing(call: ModelsDeps, model: string, terms?: Settings['borrowing'][string]): void {
  const others = Object.entries(call.settings.current.borrowing).filter(([other]) => other !== model);
  call.settings.set({ borrowing: Object.fromEntries(terms ? [...others, [model, terms]] : others) });
}

async function localOrRemote(
  call: ModelsDeps,
  name: string,
  root: string | undefined,
  signal: AbortSignal,
): Promise<Loadable & { name: string }> {
  try {
    return await call.library.find(name, root);
  } catch (error) {
    const unknown = error instanceof HomeswarmError && error.code === 'not_found';
    if (!unknown || root || !(catalogueItem(name) ?? HUB_NAME.test(name))) throw error;
    const remote = await call.provisioning.resolve(name, signal);
    return { name: remote.name, ...(await readRemote(call, remote, signal)) };
  }
}

export function entryOf({ planner, supervisor }: ModelsDeps, model: Model): LibraryModel {
  const { name, path, source, shape, projector } = model;
  const { architecture, quantization, parameters, trainedContext } = shape;
  const instance = supervisor.instanceOf(name);
  const failure = supervisor.failureOf(name);
  const error = failure?.message;
  const running = instance?.loaded ? instance : undefined;
  return {
    failure: failure && plainOf(failure),
    ...{ name, path, source, removable: source === 'homeswarm', sizeBytes: sizeOf(model) },
    ...{ architecture, quantization, parameters, layers: shape.layers.length, trainedContext },
    multimodal: projector !== undefined,
    chat: isChatModel(model),
    fit: running ? fitOf(model, planner.budget, {}, running.footprint) : planner.fit(model),
    state: running ? 'loaded' : instance ? 'loading' : error ? 'failed' : 'unloaded',
    error,
    needsNewerRuntime: supervisor.needsNewerRuntime(name) || undefined,
    server: running?.status(),
  };
}

const given = (overrides: Overrides): Overrides =>
  Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
