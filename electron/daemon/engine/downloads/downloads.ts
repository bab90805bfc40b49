import type { Download, PulledModel, RemoteModel } from '../../../contract/download.ts';
import { describeError, HomeswarmError, messageOf, plainOf, type ErrorData } from '../../../contract/errors.ts';
import { sum } from '../../../contract/sum.ts';
import { formatBytes, quoteArgument } from '../../../contract/text.ts';
import type { StoreDeps } from '../../store/deps.ts';
import { Followed, type Following } from './following.ts';
import type { Network } from './network.ts';
import { fetchReady, savedDownloads, Staging, type DownloadTools, type Fetching } from './staging.ts';

const AT_ONCE = 2;

const VERBS: Record<Download['state'], string> = {
  waiting: 'Waiting for',
  downloading: 'Downloading',
  retrying: 'Retrying',
  verifying: 'Checking',
  converting: 'Converting',
  paused: 'Paused:',
  failed: 'Failed:',
};

interface Job {
  staging: Staging;
  followers: Followed<PulledModel>;
  state: Download['state'];
  error?: Pick<ErrorData, 'message' | 'plain'>;
  isNoModel?: boolean;
  /** Set while it waits for its turn. */
  queuedOn?: Network;
  run?: { controller: AbortController; ended: Promise<void> };
}

/** The list of models on their way in, which outlasts the daemon. */
export class Downloads {
  readonly #jobs = new Map<string, Job>();
  #closed = false;

  constructor(
    private readonly deps: StoreDeps,
    private readonly modelsFolder: string,
    private readonly tools: DownloadTools,
  ) {}

  /** Lists what the last daemon left, and carries on with what it was still fetching from the same hub. */
  restore(network: () => Network): void {
    const saved = savedDownloads(this.modelsFolder);
    for (const { model } of saved) this.#add(model);
    for (const { model, wanted } of saved) {
      if (wanted && model.parts[0]!.url.startsWith(`${network().route.hub}/`)) this.start(model, network());
    }
  }

  list(): Download[] {
    return [...this.#jobs.values()].map(describe);
  }

  /** Those that have not failed come first. */
  unfinished(): RemoteModel[] {
    const jobs = [...this.#jobs.values()].filter(({ isNoModel }) => !isNoModel);
    return jobs
      .sort((a, b) => Number(a.state === 'failed') - Number(b.state === 'failed'))
      .map(({ staging }) => staging.model);
  }

  get(id: string): Download {
    return describe(this.#find(id));
  }

  /** Starts, resumes or joins. */
  start(model: RemoteModel, network: Network): Download {
    const job = this.#jobs.get(model.name.toLowerCase()) ?? this.#add(model);
    if (job.run?.controller.signal.aborted === false && job.state !== 'failed') return describe(job);
    job.staging = new Staging(this.modelsFolder, model);
    job.queuedOn = network;
    this.#remember(job, true);
    this.#show(job, 'waiting', job.staging.arrivedBytes);
    this.#startNext();
    return describe(job);
  }

  /** A pause does not end the wait: the user may resume from the window. */
  pull(model: RemoteModel, network: Network, following: Following): Promise<PulledModel> {
    return this.#find(this.start(model, network).id).followers.follow(following);
  }

  async pause(id: string): Promise<void> {
    const job = this.#find(id);
    await this.#stop(job);
    if (!this.#isIdle(job) || job.state === 'failed') return;
    this.#remember(job, false);
    this.#show(job, 'paused', job.staging.arrivedBytes);
  }

  async cancel(id: string): Promise<void> {
    const job = this.#find(id);
    await this.#stop(job);
    if (!this.#isIdle(job)) return;
    job.staging.discard();
    this.#remove(job);
    job.followers.reject(new HomeswarmError('cancelled', `The download of ${job.staging.model.name} was cancelled.`));
  }

  async close(): Promise<void> {
    this.#closed = true;
    const jobs = [...this.#jobs.values()];
    await Promise.all(jobs.map((job) => this.#stop(job)));
    const error = new HomeswarmError('unavailable', 'Homeswarm stopped. Pull the model again to carry on from here.');
    for (const { followers } of jobs) followers.reject(error);
  }

  #add(model: RemoteModel): Job {
    const followers = new Followed<PulledModel>(model.name, () => this.#changed());
    const job: Job = { staging: new Staging(this.modelsFolder, model), followers, state: 'paused' };
    this.#jobs.set(model.name.toLowerCase(), job);
    this.#show(job, 'paused', job.staging.arrivedBytes);
    return job;
  }

  #remove(job: Job): void {
    this.#jobs.delete(job.staging.model.name.toLowerCase());
    this.#changed();
  }

  /** By id, or by a part that only one id has. */
  #find(id: string): Job {
    const wanted = id.trim().toLowerCase();
    const matches = [...this.#jobs].filter(([key]) => wanted && key.includes(wanted));
    const job = this.#jobs.get(wanted) ?? (matches.length === 1 ? matches[0]![1] : undefined);
    if (job) return job;
    const names = this.list().map((download) => download.id);
    const known = names.length > 0 ? `Name one of: ${names.join(', ')}.` : 'Nothing is being downloaded.';
    throw new HomeswarmError(
      'not_found',
      `${matches.length > 1 ? 'Several downloads match' : 'There is no download'} "${id}". ${known}`,
    );
  }

  /** False when it finished, or was started again, while it was being stopped. */
  #isIdle(job: Job): boolean {
    return [...this.#jobs.values()].includes(job) && !job.run && !job.queuedOn;
  }

  async #stop(job: Job): Promise<void> {
    job.queuedOn = undefined;
    job.run?.controller.abort();
    await job.run?.ended;
  }

  #startNext(): void {
    for (const job of this.#jobs.values()) {
      const running = [...this.#jobs.values()].filter(({ run }) => run);
      if (this.#closed || running.length >= AT_ONCE) return;
      if (!job.queuedOn || job.run) continue;
      const promisedBytes = sum(running.map(({ staging }) => staging.neededBytes));
      const controller = new AbortController();
      const ended = this.#run(job, job.queuedOn, controller.signal, promisedBytes).finally(() => {
        job.run = undefined;
        this.#startNext();
      });
      Object.assign(job, { run: { controller, ended }, queuedOn: undefined });
    }
  }

  async #run(job: Job, network: Network, signal: AbortSignal, promisedBytes: number): Promise<void> {
    try {
      const report: Fetching['report'] = (state, bytes, message) =>
        this.#show(job, state, bytes, message ? { message } : undefined);
      const way = job.staging.model.converted ? (await import('./converting.ts')).fetchAndConvert : fetchReady;
      const pulled = await job.staging.fetch(way, { network, tools: this.tools, signal, promisedBytes, report });
      this.#remove(job);
      this.deps.logger.info({ model: pulled.name, bytes: pulled.bytes }, 'model pulled');
      this.deps.events.emit({ type: 'changed', topic: 'models' });
      job.followers.resolve(pulled);
    } catch (error) {
      if (!signal.aborted) this.#fail(job, error);
    }
  }

  #fail(job: Job, error: unknown): void {
    const { code, message } = describeError(error);
    const plain = plainOf(error);
    const { arrivedBytes, model } = job.staging;
    const kept = ` The ${formatBytes(arrivedBytes)} that arrived are kept: pull again to carry on, or run "homeswarm downloads cancel ${quoteArgument(model.name)}".`;
    const cause = message + (arrivedBytes > 0 ? kept : '');
    job.isNoModel = code === 'invalid';
    this.deps.logger.warn({ model: model.name, error: plain.text }, 'download failed');
    // With nothing to carry on from, it stays on the list only when nobody has heard why it failed.
    const heard = job.followers.followed;
    job.followers.reject(new HomeswarmError(code, cause, { cause: error, plain }));
    this.#remember(job, arrivedBytes > 0 ? false : undefined);
    if (arrivedBytes === 0 && heard) this.#remove(job);
    else this.#show(job, 'failed', arrivedBytes, { message: cause, plain });
  }

  /** Undefined forgets it. A full disk must not stop a pause or hide the real failure, and a start finds out by itself. */
  #remember({ staging }: Job, wanted: boolean | undefined): void {
    try {
      if (wanted === undefined) staging.discard();
      else staging.save(wanted);
    } catch (error) {
      this.deps.logger.warn({ model: staging.model.name, error: messageOf(error) }, 'download not recorded');
    }
  }

  #show(job: Job, state: Download['state'], doneBytes: number, error?: Job['error']): void {
    const { name, bytes } = job.staging.model;
    Object.assign(job, { state, error });
    const label = `${VERBS[state]} ${name}${state === 'retrying' ? `. ${error?.message}` : ''}`;
    job.followers.report({ label, doneBytes, totalBytes: bytes });
  }

  #changed(): void {
    this.deps.events.emit({ type: 'changed', topic: 'downloads' });
  }
}

function describe({ staging, followers, state, error }: Job): Download {
  const { doneBytes = 0, ...progress } = followers.progress;
  return {
    ...progress,
    id: staging.model.name,
    state,
    doneBytes,
    totalBytes: staging.model.bytes,
    error: error?.message,
    failure: error && (error.plain ?? { text: error.message }),
  };
}
