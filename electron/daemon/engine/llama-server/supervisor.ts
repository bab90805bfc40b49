import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import pLimit from 'p-limit';
import { HomeswarmError, messageOf, plainOf, withoutLog } from '../../../contract/errors.ts';
import type { Plain } from '../../../contract/plain.ts';
import { quoteArgument } from '../../../contract/text.ts';
import { writeWhole } from '../../../platform/files/write-whole.ts';
import { describeExit } from '../../../platform/processes/watchdog.ts';
import { Fault } from '../../hosts/driver.ts';
import { LOCAL_HOST } from '../../hosts/hosts.ts';
import { obstacle, type Obstacle } from '../../hosts/obstacles.ts';
import type { Model } from '../library/model.ts';
import { load, type LoaderDeps } from './loader.ts';
import { ModelInstance, type StartOptions } from './model-instance.ts';
import { LoadFailed } from './server.ts';

const MOST_CRASHES = 3;
const CRASHES_COUNT_FOR_MS = 5 * 60_000;
// Long enough that a queue of calls for a broken model does not load it once for each.
const REST_AFTER_FAILED_LOAD_MS = 30_000;
const SETBACK_LASTS_MS = 10 * 60_000;

interface Failure {
  error: HomeswarmError;
  at: number;
  /** Until then, only an explicit start tries again. */
  restsUntil: number;
}

/** Decides which models are in memory. Every change of an instance's state happens here. */
export class Supervisor {
  readonly #instances = new Set<ModelInstance>();
  readonly #failures = new Map<string, Failure>();
  readonly #crashTimes = new Map<string, number[]>();
  readonly #turn = pLimit(1);
  #closed = false;

  constructor(
    private readonly deps: LoaderDeps,
    private readonly onChange: () => void,
  ) {}

  /** Those that are loading or loaded and still take requests, the most recently used first. */
  instances(): ModelInstance[] {
    return [...this.#instances]
      .filter(({ leaving }) => !leaving)
      .sort(byEvictionOrder)
      .reverse();
  }

  instanceOf(name: string): ModelInstance | undefined {
    return [...this.#instances].find(({ model, leaving }) => model.name === name && !leaving);
  }

  get holdsMemory(): boolean {
    return [...this.#instances].some(({ footprint }) => footprint);
  }

  failureOf(name: string): HomeswarmError | undefined {
    return this.#failures.get(name)?.error;
  }

  needsNewerRuntime(name: string): boolean {
    const error = this.#failures.get(name)?.error;
    return error instanceof LoadFailed && error.kind === 'outdated';
  }

  /** Why a model that failed a moment ago should be passed over, in one line. */
  setbackOf(name: string): Obstacle | undefined {
    const failure = this.#failures.get(name);
    if (!failure || Date.now() > failure.at + SETBACK_LASTS_MS) return undefined;
    const reason = withoutLog(failure.error);
    const message = failure.error instanceof LoadFailed ? `${reason} ${howToRetry(name)}` : reason;
    return { message, plain: { ...plainOf(failure.error), detail: undefined } };
  }

  get defaultIdleSeconds(): number {
    const fromVariable = Number(process.env.HOMESWARM_IDLE_SECONDS?.trim() || NaN);
    return fromVariable >= 0 ? fromVariable : this.deps.settings.current.idleSeconds;
  }

  /** For a call: the model as it is loaded, or else loaded by default. Use the instance before the next `await`. */
  onDemand(model: Model): ModelInstance {
    this.#refuseIfBarred(model.name);
    const failure = this.#failures.get(model.name);
    if (failure && Date.now() < failure.restsUntil) throw failure.error;
    return this.instanceOf(model.name) ?? this.#admit(model, {});
  }

  /** At the user's word. A server that runs with other settings finishes its requests and is replaced. */
  start(model: Model, options: StartOptions): ModelInstance {
    this.#refuseIfBarred(model.name);
    this.#crashTimes.delete(model.name);
    const current = this.instanceOf(model.name);
    const asked = JSON.stringify(options);
    if (current?.model.path === model.path && [JSON.stringify(current.options), '{}'].includes(asked)) return current;
    if (current) void this.stop(current, 'started with other settings', true);
    return this.#admit(model, options);
  }

  /** Takes no more requests, waits for those that run, then ends the server. Safe to repeat. */
  stop(instance: ModelInstance, reason: string, finishLoading = false): Promise<void> {
    if (!finishLoading)
      instance.loading.abort(
        new HomeswarmError('cancelled', `${instance.model.name} was ${reason} before it had loaded.`),
      );
    if (instance.leaving) return instance.leaving;
    instance.leaving = this.#seeOut(instance, reason);
    instance.watchIdleness();
    this.onChange();
    return instance.leaving;
  }

  /** Settles when no server of this model, or of any, holds memory. */
  async stopAll(reason: string, name?: string): Promise<void> {
    const chosen = [...this.#instances].filter(({ model }) => name === undefined || model.name === name);
    await Promise.all(chosen.map((instance) => this.stop(instance, reason)));
  }

  settingsChanged(): void {
    for (const instance of this.instances()) {
      if (this.#barred(instance.model.name)) void this.stop(instance, 'paused or switched off');
      instance.watchIdleness();
    }
  }

  /** A new llama-server or a new file may load where the old one did not. */
  forgetFailures(): void {
    this.#failures.clear();
  }

  async close(): Promise<void> {
    this.#closed = true;
    const servers = [...this.#instances].flatMap(({ server }) => server ?? []);
    await Promise.all([this.stopAll('stopped with Homeswarm'), ...servers.map((server) => server.stop())]);
  }

  #barred(name: string): Obstacle | undefined {
    const { paused, backendSwitches } = this.deps.settings.current;
    const backend = `${LOCAL_HOST}/${name}`;
    if (this.#closed) return obstacle('Homeswarm is stopping.');
    if (paused)
      return obstacle(
        'The user paused Homeswarm, so no model is loaded. They can resume it from the tray or the window.',
        { text: 'Homeswarm is paused, so no model is loaded.', mend: 'resume' },
      );
    if (backendSwitches[backend] === 'off')
      return obstacle(`The user switched ${backend} off. They can switch it on from the tray or the window.`, {
        text: `${name} is switched off.`,
        mend: 'switch_on',
        subject: backend,
      });
    return undefined;
  }

  #refuseIfBarred(name: string): void {
    const reason = this.#barred(name);
    if (reason) throw new HomeswarmError('unavailable', reason.message, { plain: reason.plain });
  }

  /** A model that was started across machines loads the same way again. */
  #withBorrowing({ name }: Model, options: StartOptions): StartOptions {
    const last = this.deps.settings.current.borrowing[name];
    const borrow = options.borrow ?? last?.hosts;
    if (!borrow?.length) return options;
    // The cache of each further slot would push more layers across the network.
    const size = options.borrow ? { slots: 1 } : { context: last!.context, slots: last!.slots };
    return { ...options, borrow, overrides: { ...size, ...options.overrides } };
  }

  #admit(model: Model, options: StartOptions): ModelInstance {
    const idleSeconds = (): number => this.defaultIdleSeconds;
    const onIdle = (): void => void this.stop(instance, 'idle');
    const instance = new ModelInstance(model, this.#withBorrowing(model, options), idleSeconds, onIdle);
    this.#instances.add(instance);
    this.#failures.delete(model.name);
    instance.ready = new Promise((resolve, reject) => {
      const { signal } = instance.loading;
      // One that holds no memory yet has nothing to clean up, and need not wait for its turn to say so.
      signal.addEventListener('abort', () => instance.footprint || reject(signal.reason));
      this.#turn(() => this.#load(instance)).then(resolve, reject);
    });
    // Whoever waits for it hears of a failure through `use`.
    instance.ready.catch(() => undefined);
    this.onChange();
    return instance;
  }

  async #load(instance: ModelInstance): Promise<void> {
    const { name } = instance.model;
    try {
      instance.loading.signal.throwIfAborted();
      await load(this.deps, instance, {
        residents: () =>
          [...this.#instances].filter((other) => other !== instance && other.footprint).sort(byEvictionOrder),
        evict: (other) => this.stop(other, `unloaded to make room for ${name}`),
      });
    } catch (error) {
      instance.footprint = undefined;
      instance.loan?.end();
      if (error instanceof LoadFailed) this.#recordFailure(name, error, REST_AFTER_FAILED_LOAD_MS);
      if (!instance.loading.signal.aborted)
        this.deps.logger.error({ model: name, error: messageOf(error) }, 'model not loaded');
      void this.stop(instance, 'not loaded', true);
      throw error;
    }
    const server = instance.server!;
    Object.assign(instance, { loaded: true, lastUsed: Date.now() }).watchIdleness();
    this.deps.logger.info({ model: name, pid: server.pid, plan: server.request.plan }, 'model loaded');
    this.#recordState(instance, true);
    void instance.loan?.lost.then((reason) => this.stop(instance, reason));
    void server.exited.then((exit) =>
      this.#ended(instance, `llama-server ${describeExit(exit)} while running ${name}.`),
    );
    this.onChange();
  }

  async #seeOut(instance: ModelInstance, reason: string): Promise<void> {
    await instance.ready.catch(() => undefined);
    await instance.drained();
    await instance.server?.stop();
    instance.loan?.end();
    this.#instances.delete(instance);
    if (instance.loaded) {
      this.deps.logger.info({ model: instance.model.name, reason }, 'model unloaded');
      this.#recordState(instance, false);
    }
    this.onChange();
  }

  #ended(instance: ModelInstance, what: string): void {
    if (instance.leaving) return;
    const { model, options } = instance;
    const log = instance.server!.logEnd();
    instance.crash = new Fault('broken', what, undefined, { log });
    this.deps.logger.error({ model: model.name, error: instance.crash.message }, 'llama-server crashed');
    const now = Date.now();
    const times = [...(this.#crashTimes.get(model.name) ?? []), now].filter((at) => at > now - CRASHES_COUNT_FOR_MS);
    this.#crashTimes.set(model.name, times);
    if (times.length >= MOST_CRASHES) {
      const message = `${what} It has crashed ${times.length} times, so it is not restarted; ${howToRetry(model.name)}`;
      const text = `${model.name} has crashed ${times.length} times, so it is not loaded again by itself.`;
      const plain: Plain = { text, mend: 'load_again', subject: model.name };
      this.#recordFailure(model.name, new HomeswarmError('failed', message, { log, plain }), CRASHES_COUNT_FOR_MS);
    }
    void this.stop(instance, 'crashed');
    if (times.length < MOST_CRASHES && !this.#barred(model.name))
      this.#admit(model, options).notes.push(`It was restarted: ${instance.crash.message}`);
  }

  #recordFailure(name: string, error: HomeswarmError, restMs: number): void {
    this.#failures.set(name, { error, at: Date.now(), restsUntil: Date.now() + restMs });
  }

  /** For scripts that watch local-llm-mcp's state file. We never read it, so a pid in it is never acted on. */
  #recordState({ options: { stateFile }, model, server }: ModelInstance, running: boolean): void {
    if (!stateFile) return;
    const state = running ? { running, model: model.name, pid: server!.pid, port: server!.request.port } : { running };
    try {
      mkdirSync(dirname(stateFile), { recursive: true });
      writeWhole(stateFile, `${JSON.stringify(state)}\n`, { fsync: false });
    } catch (error) {
      this.deps.logger.warn({ error: messageOf(error) }, 'state file not written');
    }
  }
}

export const howToRetry = (name: string): string => `\`homeswarm models start ${quoteArgument(name)}\` tries again.`;

/** Idle ones first, and of those the one that has been idle longest. */
const byEvictionOrder = (a: ModelInstance, b: ModelInstance): number =>
  Number(a.busy) - Number(b.busy) || a.lastUsed - b.lastUsed;
