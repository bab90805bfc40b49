import { setTimeout as sleep } from 'node:timers/promises';
import { HomeswarmError } from '../../../contract/errors.ts';
import type { ModelInfo } from '../../../contract/host.ts';
import type { LaunchPlan } from '../../../contract/model.ts';
import { formatBytes } from '../../../contract/text.ts';
import type { Backends } from '../../hosts/backends.ts';
import {
  Fault,
  type ChatListener,
  type ChatRequest,
  type Driver,
  type Embeddings,
  type EmbedRequest,
  type Message,
  type Reply,
} from '../../hosts/driver.ts';
import { LOCAL_HOST, type Hosts } from '../../hosts/hosts.ts';
import { abilityByName } from '../../hosts/model-names.ts';
import { obstacle, type Obstacle } from '../../hosts/obstacles.ts';
import type { SettingsStore } from '../../store/settings.ts';
import type { ModelLibrary } from '../library/library.ts';
import type { Model } from '../library/model.ts';
import { budgetWithout, footprintOf, type Footprint } from '../planning/memory.ts';
import type { Planner } from '../planning/planner.ts';
import { resumesAtMessages } from '../planning/tuning.ts';
import type { Provisioning } from '../provisioning.ts';
import { noLlamaServer } from './loader.ts';
import type { Server } from './server.ts';
import type { Supervisor } from './supervisor.ts';

export interface LocalDriverDeps {
  settings: SettingsStore;
  hosts: Hosts;
  backends: Backends;
  provisioning: Provisioning;
  library: ModelLibrary;
  planner: Planner;
  supervisor: Supervisor;
}

/** A dying server drops its connections a moment before we hear of its end. */
const EXIT_NOTICE_MS = 500;
const FIRST_SCAN_PATIENCE_MS = 1000;

export const isChatModel = ({ name, shape }: Pick<Model, 'name' | 'shape'>): boolean =>
  shape.chat && abilityByName(name).includes('chat');

/** Some templates refuse two user messages in a row. */
const withSharedApart = ({ sharedLength, ...message }: Message): Message[] =>
  sharedLength
    ? [
        { ...message, content: message.content.slice(0, sharedLength) },
        { role: 'assistant', content: 'OK.' },
        { role: 'user', content: message.content.slice(sharedLength).trimStart() },
      ]
    : [message];

/** The host `local`: every model of the library, loaded when a call needs it. */
export class LocalDriver implements Driver {
  readonly kind = 'local';
  readonly refusesLongPrompts = true;

  constructor(private readonly deps: LocalDriverDeps) {}

  async listModels(): Promise<ModelInfo[]> {
    const { library, planner, supervisor, provisioning } = this.deps;
    // Reading a large library for the first time must not hold up calls that another host can take.
    const scanned = library.refreshIfStale();
    await Promise.race([scanned, sleep(FIRST_SCAN_PATIENCE_MS, undefined, { ref: false })]);
    if (!this.#othersCanWork()) await scanned;

    const loaded = supervisor.instances().map(({ model }) => model);
    const models = [
      ...library.models,
      ...loaded.filter(({ name }) => !library.models.some((model) => model.name === name)),
    ];
    if (models.length === 0) return [];
    if (loaded.length === 0 && !(await provisioning.llamaServer())) {
      const { problem, details } = noLlamaServer();
      throw new Fault('unreachable', problem, undefined, details);
    }
    await planner.measure(Infinity);
    // The program that held the memory may have ended since.
    if (!models.some((model) => isChatModel(model) && !this.#sizeProblem(model))) await planner.measure();

    const offered = this.#offered(models);
    const works = (model: Model): boolean =>
      isChatModel(model) &&
      this.#switchOf(model) !== 'off' &&
      !this.#sizeProblem(model) &&
      !supervisor.setbackOf(model.name);
    // With nothing else to use, one that failed may as well be tried again.
    const isChoice = offered.some(works) || this.#othersCanWork();
    return offered.map((model) => {
      const problem = this.#sizeProblem(model) ?? (isChoice ? supervisor.setbackOf(model.name) : undefined);
      return { ...this.#describe(model), problem: problem?.message, failure: problem?.plain };
    });
  }

  async chat(request: ChatRequest, listener: ChatListener): Promise<Reply> {
    const model = this.#modelNamed(request.model.name);
    const messages = resumesAtMessages(model.shape) ? request.messages.flatMap(withSharedApart) : request.messages;
    return this.#withServer(model, listener, ({ chats }) => chats.chat({ ...request, messages }, listener));
  }

  async embed(request: EmbedRequest, signal: AbortSignal): Promise<Embeddings> {
    const model = this.#modelNamed(request.model.name);
    if (isChatModel(model)) throw new Fault('rejected', `${model.name} is a chat model. Name an embedding model.`);
    return this.#withServer(model, { signal }, ({ driver }) => driver.embed(request, signal));
  }

  async countTokens(model: ModelInfo, text: string, signal: AbortSignal): Promise<number | undefined> {
    const instance = this.deps.supervisor.instanceOf(model.name);
    return instance?.loaded ? instance.server!.driver.countTokens(model, text, signal) : undefined;
  }

  /** A call for another model waits here, in the queue, until it can be loaded without cutting into running ones. */
  canStart({ name }: ModelInfo, running: readonly string[]): boolean {
    const model = this.#find(name);
    if (!model) return true;
    const { plan } = this.#footprintOf(model);
    if (running.includes(name)) return running.filter((other) => other === name).length < plan.slots;
    if (running.length === 0 || this.deps.supervisor.instanceOf(name)?.loaded) return true;
    const { budget } = this.deps.planner;
    const others = [...new Set(running)].flatMap((other) => this.#find(other) ?? []);
    const busy = others.map((other) => this.#footprintOf(other));
    return !budget.gpuUnknown && footprintOf(model, plan, budgetWithout(budget, busy)).fits;
  }

  async load({ name }: ModelInfo): Promise<void> {
    await this.deps.supervisor.start(this.#modelNamed(name), {}).use({}, () => undefined);
  }

  warmUp({ name }: ModelInfo): void {
    const model = this.#find(name);
    if (model && this.deps.supervisor.instances().length === 0)
      this.#withServer(model, { signal: new AbortController().signal }, () => Promise.resolve()).catch(() => undefined);
  }

  unload({ name }: ModelInfo): Promise<void> {
    return this.deps.supervisor.stopAll('unloaded', name);
  }

  #withServer<Result>(
    model: Model,
    listener: Pick<ChatListener, 'signal' | 'onProgress'>,
    work: (server: Server) => Promise<Result>,
  ): Promise<Result> {
    const instance = this.deps.supervisor.onDemand(model);
    const waited = !instance.loaded;
    return instance.use(listener, async (server) => {
      if (waited) listener.onProgress?.(instance.notes.at(-1)?.split('\n')[0] ?? 'Reading the input');
      try {
        return await work(server);
      } catch (error) {
        if (!(error instanceof Fault) || !['unreachable', 'broken'].includes(error.kind)) throw error;
        await Promise.race([server.exited.then(() => sleep(0)), sleep(EXIT_NOTICE_MS)]);
        // Never `unreachable`, which would take every model of this host out of use.
        throw (
          instance.crash ??
          new Fault('broken', error.message, undefined, {
            plain: { text: `${model.name} stopped answering.`, mend: 'open_models', detail: error.message },
          })
        );
      }
    });
  }

  /** While Ollama serves its own file, a second copy would take the memory twice, so only the user can choose that. */
  #offered(models: Model[]): Model[] {
    const { backends, supervisor } = this.deps;
    const chosen = (model: Model): boolean => Boolean(supervisor.instanceOf(model.name) ?? this.#switchOf(model));
    const inOllama = backends
      .all()
      .filter(
        ({ host }) => host.up && host.record.accepted && host.place === 'this machine' && host.driver.kind === 'ollama',
      )
      .map(({ model }) => model.name);
    return models.filter((model) => chosen(model) || model.source !== 'ollama' || !inOllama.includes(model.name));
  }

  #switchOf({ name }: Model): 'on' | 'off' | undefined {
    return this.deps.settings.current.backendSwitches[`${LOCAL_HOST}/${name}`];
  }

  #borrowingOf({ name }: Model): Pick<LaunchPlan, 'context' | 'slots'> | undefined {
    const { borrowing } = this.deps.settings.current;
    return Object.hasOwn(borrowing, name) ? borrowing[name] : undefined;
  }

  #sizeProblem(model: Model): Obstacle | undefined {
    const { supervisor, planner, settings } = this.deps;
    if (this.#borrowingOf(model)) return undefined;
    if (supervisor.instanceOf(model.name) || planner.budget.gpuUnknown || planner.footprint(model).fits)
      return undefined;
    const { summary, advice } = planner.fit(model);
    const isPaired = this.deps.hosts.all().some(({ record }) => record.fingerprint);
    const across = isPaired ? ['`homeswarm models start --borrow` can spread it over paired machines.'] : [];
    const { ramLimitMib } = settings.current;
    const limit = ramLimitMib && `the ${formatBytes(ramLimitMib * 2 ** 20)} of RAM that Settings allows models`;
    return obstacle([`${model.name} does not fit in memory.`, summary, ...advice, ...across].join(' '), {
      text: `${model.name} does not fit in ${limit || 'the memory that is free'}.`,
      mend: limit ? 'memory_settings' : 'get_model',
    });
  }

  #othersCanWork(): boolean {
    const { backends } = this.deps;
    return backends.matching().some((backend) => backend.host.name !== LOCAL_HOST && !backends.problemWith(backend));
  }

  #describe(model: Model): ModelInfo {
    const { name, shape, projector } = model;
    const instance = this.deps.supervisor.instanceOf(name);
    const { context, slots } = instance?.footprint?.plan ?? this.#borrowingOf(model) ?? this.#footprintOf(model).plan;
    const told = instance?.loaded ? instance.server!.info : undefined;
    const can = { tools: shape.tools, vision: Boolean(projector), thinking: shape.thinking };
    const expected = (['tools', 'vision', 'thinking'] as const).filter((ability) => can[ability]);
    const extras = told?.abilities.filter((ability) => ability !== 'chat' && ability !== 'embedding') ?? expected;
    return {
      name,
      context: Math.min(context, told?.context ?? shape.trainedContext),
      slots,
      abilities: isChatModel(model) ? ['chat', ...extras] : ['embedding'],
      parameters: shape.parameters,
      loaded: told !== undefined,
    };
  }

  #footprintOf(model: Model): Footprint {
    return this.deps.supervisor.instanceOf(model.name)?.footprint ?? this.deps.planner.footprint(model);
  }

  #find(name: string): Model | undefined {
    return (
      this.deps.supervisor.instanceOf(name)?.model ?? this.deps.library.models.find((model) => model.name === name)
    );
  }

  #modelNamed(name: string): Model {
    const model = this.#find(name);
    if (model) return model;
    throw new HomeswarmError(
      'not_found',
      `The file of ${name} is gone. \`homeswarm models list\` shows what is left.`,
      { plain: { text: `The file of ${name} is gone.`, mend: 'open_models' } },
    );
  }
}
