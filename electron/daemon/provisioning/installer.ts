import { randomBytes } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import {
  INSTALL_SOURCES,
  type Installed,
  type InstallOffer,
  type InstallSource,
  type LlamaServer,
  type Progress,
} from '../../contract/commands/provisioning.ts';
import { describeError, HomeswarmError, messageOf } from '../../contract/errors.ts';
import type { Core } from '../core.ts';
import type { Build, Builds } from './builds.ts';
import type { Environment } from './environment.ts';
import { Followed, type Following } from './following.ts';
import type { HardwareReader } from './hardware.ts';
import { condaSource, homebrewSource, wingetSource } from './package-sources.ts';
import { releaseSource } from './release-source.ts';
import type { Servers } from './servers.ts';
import type { Candidate, Source, SourceContext } from './source.ts';
import { isAppleSilicon } from './system-gpus.ts';

export interface InstallChoice {
  /** Only this source, with no fallback to another. */
  source?: InstallSource;
  cpu?: boolean;
  update?: boolean;
}

const SOURCES: Record<InstallSource, Source> = {
  github: releaseSource,
  'conda-forge': condaSource,
  homebrew: homebrewSource,
  winget: wingetSource,
};

interface Parts extends Pick<Core, 'events' | 'logger' | 'settings'> {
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
  failure?: string;

  constructor(private readonly parts: Parts) {}

  get progress(): Progress | undefined {
    return this.#running?.followers.progress;
  }

  async offer(choice: InstallChoice, signal = new AbortController().signal): Promise<InstallOffer> {
    const notes: string[] = [];
    for await (const { offer } of this.#candidates(choice, notes, signal)) return { ...offer, notes };
    throw nothingLeft(choice, notes);
  }

  async install({ source, cpu = false, update = false }: InstallChoice, following: Following): Promise<Installed> {
    const choice = JSON.stringify([source, cpu, update]);
    while (this.#running && this.#running.choice !== choice) await this.#running.ended;
    following.signal?.throwIfAborted();
    this.#running ??= this.#start(choice, { source, cpu, update });
    return this.#running.followers.follow(following);
  }

  async cancel(): Promise<void> {
    this.#running?.controller.abort(new HomeswarmError('cancelled', 'The install of llama.cpp was cancelled.'));
    await this.#running?.ended;
  }

  #start(key: string, choice: InstallChoice): Running {
    const changed = (): void => this.parts.events.emit({ type: 'changed', topic: 'runtime' });
    const followers = new Followed<Installed>('Looking for llama.cpp', changed);
    const controller = new AbortController();
    const end = (failure: string | undefined): void => {
      [this.#running, this.failure] = [undefined, failure];
      changed();
    };
    const ended = this.#install(choice, (progress) => followers.report(progress), controller.signal).then(
      (installed) => {
        end(undefined);
        followers.resolve(installed);
      },
      (error: unknown) => {
        end(controller.signal.aborted ? undefined : messageOf(error));
        followers.reject(controller.signal.reason ?? error);
      },
    );
    return { choice: key, followers, controller, ended };
  }

  async #install(choice: InstallChoice, report: (progress: Progress) => void, signal: AbortSignal): Promise<Installed> {
    const { servers, builds, logger } = this.parts;
    const { server: before } = await servers.find();
    if (before && !choice.update && !choice.source && !choice.cpu) return { server: before, changed: false, notes: [] };

    const notes: string[] = [];
    const good = builds.list().filter(({ path }) => path === before?.path);
    for await (const candidate of this.#candidates(choice, notes, signal)) {
      const built = await this.#tryBuild(candidate, report, signal).catch((error: unknown) => {
        signal.throwIfAborted();
        // A corrupt download or a full disk is no reason to settle for a worse build.
        if (!['unavailable', 'refused'].includes(describeError(error).code)) throw error;
        notes.push(`${candidate.offer.what} was passed over. ${messageOf(error)}`);
      });
      if (!built) continue;
      const { build, server } = built;
      const others = [...good, ...builds.list()].filter(({ path }) => path !== build.path);
      await builds.keep([build, ...others.slice(0, 1)]);
      logger.info({ build: build.id, notes }, 'llama.cpp installed');
      if (before?.origin === 'variable') notes.push(`HOMESWARM_LLAMA_SERVER is set, so ${before.path} stays in use.`);
      if (
        notes.length > 0 &&
        !choice.cpu &&
        server.devices.length === 0 &&
        (await this.parts.hardware.systemGpus())?.length
      ) {
        notes.push('Models will run on the CPU. Update the GPU driver, then run "homeswarm runtime install --update".');
      }
      return { server, notes, changed: server.path !== before?.path || server.version !== before.version };
    }
    throw nothingLeft(choice, notes, before);
  }

  async #tryBuild(
    candidate: Candidate,
    report: (progress: Progress) => void,
    signal: AbortSignal,
  ): Promise<{ build: Build; server: LlamaServer }> {
    const { builds, servers } = this.parts;
    const { id, version, needsGpu, offer } = candidate;
    const prove = async (build: Build): Promise<{ build: Build; server: LlamaServer }> => {
      const server = await servers.ofBuild(build, signal);
      if (needsGpu && server.devices.length === 0)
        throw new HomeswarmError('unavailable', 'It found no GPU that it can use.');
      return { build, server };
    };
    const same = version && builds.list().find((build) => build.id === id);
    const kept = same && (await prove(same).catch(() => undefined));
    if (kept) return kept;

    // It gets its last name at once, because a conda environment cannot be moved.
    const folder = join(builds.folder, `${id.replace(/[^\w.-]/g, '_')}-${randomBytes(3).toString('hex')}`);
    await mkdir(builds.folder, { recursive: true });
    try {
      const path = await candidate.install(folder, report);
      report({ label: `Checking that ${offer.what} runs` });
      return await prove({ id, path, version });
    } catch (error) {
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
      throw error;
    }
  }

  async *#candidates({ source, cpu }: InstallChoice, notes: string[], signal: AbortSignal): AsyncGenerator<Candidate> {
    const { environment, hardware, builds, settings } = this.parts;
    const { network, programFolders } = environment;
    const gpus = cpu ? [] : await hardware.systemGpus(true);
    const context: SourceContext = {
      target: { platform: process.platform, arch: isAppleSilicon() ? 'arm64' : process.arch, gpus },
      release: settings.current.llamaRelease,
      cache: builds.cache,
      note: (text) => void notes.push(text),
      ...{ network, programFolders, signal },
    };
    for (const name of source ? [source] : INSTALL_SOURCES) {
      try {
        yield* SOURCES[name](context);
      } catch (error) {
        signal.throwIfAborted();
        if (describeError(error).code !== 'unavailable') throw error;
        notes.push(messageOf(error));
      }
    }
  }
}

function nothingLeft({ source }: InstallChoice, notes: string[], kept?: LlamaServer): HomeswarmError {
  const reasons = notes.length > 0 ? [...notes] : [`No program that installs from ${source} was found on PATH.`];
  if (kept) reasons.push(`${kept.path} stays in use.`);
  const remedy =
    'Set HOMESWARM_LLAMA_MIRROR to a mirror of its releases, install micromamba or Homebrew and try again, ' +
    'or set HOMESWARM_LLAMA_SERVER to a llama-server of your own.';
  return new HomeswarmError(
    'unavailable',
    ['llama.cpp could not be installed.', ...reasons.map((text) => `- ${text}`), remedy].join('\n'),
  );
}
