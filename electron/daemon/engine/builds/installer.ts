import { randomBytes } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { describeError, HomeswarmError } from '../../../contract/errors.ts';
import type { Installed, InstallOffer, InstallSource, LlamaServer, Progress } from '../../../contract/runtime.ts';
import type { StoreDeps } from '../../store/deps.ts';
import type { Environment } from '../downloads/environment.ts';
import { Followed, type Following } from '../downloads/following.ts';
import type { HardwareReader } from '../hardware/hardware.ts';
import { isAppleSilicon } from '../hardware/system-gpus.ts';
import type { Build, Builds } from './builds.ts';
import { candidatesFrom, isSlowOffer, Setbacks } from './candidates.ts';
import type { Servers } from './finder.ts';
import { isSlow } from './probe.ts';
import { SourceError, type Backend, type Candidate } from './source.ts';

export interface InstallChoice {
  /** Only this source, with no fallback to another. */
  source?: InstallSource;
  cpu?: boolean;
  update?: boolean;
  /** The source that the user was shown. Without it, the first that has a build. */
  offered?: InstallSource;
  /** Replaces the build in use, which is for this backend and failed on the GPU. */
  after?: Backend;
}

interface Proven {
  build: Build;
  server: LlamaServer;
}

type OnProgress = (progress: Progress) => void;

interface Deps extends StoreDeps {
  environment: Environment;
  hardware: HardwareReader;
  builds: Builds;
  servers: Servers;
}

interface Running {
  choice: string;
  followers: Followed<Installed>;
  controller: AbortController;
  ended: Promise<void>;
}

/** Tries builds best first, and switches to one only after it has run. */
export class Installer {
  #running?: Running;
  /** Why the last install failed. */
  failure?: unknown;

  constructor(private readonly deps: Deps) {}

  get progress(): Progress | undefined {
    return this.#running?.followers.progress;
  }

  /** Downloads nothing. Throws `unavailable`, naming the remedy, when no source can be reached. */
  async offer(choice: InstallChoice, signal = new AbortController().signal): Promise<InstallOffer> {
    const setbacks = new Setbacks();
    for await (const { offer } of this.#candidates(choice, setbacks, signal))
      return { ...offer, notes: setbacks.notes };
    throw setbacks.nothingLeft(choice.source);
  }

  /** Callers at the same time share one install. Emits the `runtime` topic. */
  async install(request: InstallChoice & Following): Promise<Installed> {
    const { source, cpu = false, update = false, after, offered } = request;
    const choice = { source, cpu, update, after, offered };
    const key = JSON.stringify(choice);
    while (this.#running && this.#running.choice !== key) await this.#running.ended;
    request.signal?.throwIfAborted();
    this.#running ??= this.#start(key, choice);
    return this.#running.followers.follow(request);
  }

  async cancel(): Promise<void> {
    this.#running?.controller.abort(new HomeswarmError('cancelled', 'The install of llama.cpp was cancelled.'));
    await this.#running?.ended;
  }

  #start(key: string, choice: InstallChoice): Running {
    const changed = (): void => this.deps.events.emit({ type: 'changed', topic: 'runtime' });
    const followers = new Followed<Installed>('Looking for llama.cpp', changed);
    const controller = new AbortController();
    const end = (failure: unknown): void => {
      [this.#running, this.failure] = [undefined, failure];
      changed();
    };
    const ended = this.#install(choice, (progress) => followers.report(progress), controller.signal).then(
      (installed) => {
        end(undefined);
        followers.resolve(installed);
      },
      (error: unknown) => {
        end(controller.signal.aborted ? undefined : error);
        followers.reject(controller.signal.reason ?? error);
      },
    );
    return { choice: key, followers, controller, ended };
  }

  async #install(choice: InstallChoice, report: OnProgress, signal: AbortSignal): Promise<Installed> {
    const { server: before } = await this.deps.servers.find();
    // Unless another is asked for, one that works is replaced only when it is slow, and only by a fast one.
    const kept = [choice.source, choice.cpu, choice.update, choice.after].some(Boolean) ? undefined : before;
    if (kept && (kept.origin === 'variable' || !isSlow(kept))) return { server: kept, changed: false, notes: [] };

    const setbacks = new Setbacks();
    const hopeless = new Set<InstallSource>();
    let offered = choice.after ? 'github' : choice.offered;
    for await (const candidate of this.#candidates(choice, setbacks, signal)) {
      const { offer, trial, systemWide } = candidate;
      if (hopeless.has(offer.source) || (kept && isSlowOffer(offer))) continue;
      offered ??= offer.source;
      if (systemWide && offer.source !== offered) {
        setbacks.add(
          `${offer.from} was not run unasked; choose it as the source, in the window or with \`homeswarm runtime install --source ${offer.source}\`.`,
        );
        continue;
      }
      const attempt = (each: Candidate, keep: boolean): Promise<Proven | undefined> =>
        this.#tryBuild(each, keep, report, signal).catch((error: unknown) => {
          signal.throwIfAborted();
          // A corrupt download or a full disk is no reason to settle for a worse build.
          if (!['unavailable', 'refused'].includes(describeError(error).code)) throw error;
          // A GPU build also crashes for its driver's sake.
          if (error instanceof SourceError && error.stopsEveryBuild && !each.needsGpu) throw error;
          return void setbacks.add(error, `${each.offer.what} was passed over. `);
        });
      if (trial && !(await attempt(trial, false))) {
        hopeless.add(offer.source);
        continue;
      }
      const proven = await attempt(candidate, true);
      if (proven) return this.#switchTo(proven, before, choice, setbacks.notes);
    }
    if (kept) return { server: kept, changed: false, notes: setbacks.notes };
    throw setbacks.nothingLeft(choice.source, before);
  }

  async #switchTo(
    { build, server }: Proven,
    before: LlamaServer | undefined,
    choice: InstallChoice,
    notes: string[],
  ): Promise<Installed> {
    const { builds, servers, hardware, logger } = this.deps;
    const others = builds.list().filter(({ path }) => path !== build.path);
    const lastGood = choice.after ? undefined : (others.find(({ path }) => path === before?.path) ?? others[0]);
    await builds.keep(lastGood ? [build, lastGood] : [build]);
    logger.info({ build: build.id, notes }, 'llama.cpp installed');
    if (notes.length > 0 && !choice.cpu && server.devices.length === 0 && (await hardware.systemGpus())?.length)
      notes.push(
        'Models will run on the CPU. Update the GPU driver, then llama-server (in the window, or with "homeswarm runtime install --update").',
      );
    const { server: inUse = server } = await servers.find();
    if (inUse.path !== server.path) {
      const cause =
        inUse.origin === 'variable'
          ? 'Homeswarm was started with a llama-server of your own'
          : 'This build is far slower';
      notes.push(`${cause}, so ${inUse.path} stays in use.`);
    }
    return { server, notes, changed: server.path !== before?.path || server.version !== before.version };
  }

  async #tryBuild(candidate: Candidate, keep: boolean, report: OnProgress, signal: AbortSignal): Promise<Proven> {
    const { builds, servers } = this.deps;
    const { id, version, needsGpu, offer } = candidate;
    const prove = async (build: Build): Promise<Proven> => {
      const server = await servers.ofBuild(build, signal);
      if (needsGpu && server.devices.length === 0)
        throw new HomeswarmError('unavailable', 'It found no GPU that it can use.');
      return { build, server };
    };
    const same = version && builds.list().find((build) => build.id === id);
    const installed = same && (await prove(same).catch(() => undefined));
    if (installed) return installed;

    // It gets its last name at once, because a conda environment cannot be moved.
    const folder = join(builds.folder, `${id.replace(/[^\w.-]/g, '_')}-${randomBytes(3).toString('hex')}`);
    await mkdir(builds.folder, { recursive: true });
    let proven: Proven | undefined;
    try {
      const path = await candidate.install(folder, report);
      report({ label: `Checking that ${offer.what} runs` });
      return (proven = await prove({ id, path, version }));
    } finally {
      if (!proven || !keep) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  async *#candidates(
    { source, cpu, after }: InstallChoice,
    setbacks: Setbacks,
    signal: AbortSignal,
  ): AsyncGenerator<Candidate> {
    const { environment, hardware, builds, settings } = this.deps;
    const { network, programFolders } = environment;
    const gpus = cpu ? [] : await hardware.systemGpus(true);
    yield* candidatesFrom(source, {
      target: { platform: process.platform, arch: isAppleSilicon() ? 'arm64' : process.arch, gpus, after },
      release: settings.current.llamaRelease,
      cache: builds.cache,
      lastingCache: builds.lastingCache,
      note: (cause) => setbacks.add(cause),
      ...{ network, programFolders, signal },
    });
  }
}
