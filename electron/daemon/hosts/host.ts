import { messageOf, plainOf } from '../../contract/errors.ts';
import type { HostStatus, ModelInfo } from '../../contract/host.ts';
import type { Plain } from '../../contract/plain.ts';
import { placeOf } from '../../platform/address.ts';
import { Fault, type Driver, type Endpoint } from './driver.ts';
import { toEdit, toFault } from './faults.ts';
import type { Identify } from './identify.ts';

const PROBE_TIMEOUT_MS = 5000;

export interface HostRecord extends Endpoint {
  name: string;
  source: HostStatus['source'];
  accepted: boolean;
}

export interface Backend {
  /** `<host>/<model>` */
  name: string;
  host: Host;
  model: ModelInfo;
}

/** One server, and what we last learned from it. */
export class Host {
  readonly place: ReturnType<typeof placeOf>;
  readonly port: string;
  up = false;
  /** Kept while the host is down, so that its backends stay known. */
  models: ModelInfo[] | null = null;
  lastSeen?: number;
  lastError?: string;
  failure?: Plain;
  /** Its slots turned out to share one cache, so calls are admitted by their total size. */
  sharesCache = false;
  /** A change that waits for the user to accept it. */
  proposal?: Pick<Endpoint, 'url' | 'apiKey'>;
  #driver?: Driver;
  #missedProbes = 0;
  #probing?: Promise<void>;

  /** Without `fixedDriver`, the server is identified anew each time it comes up, and until it has a model to be known by. */
  constructor(
    readonly record: HostRecord,
    private readonly onChange: (host: Host) => void,
    private readonly identify: Identify,
    private readonly fixedDriver?: Driver,
  ) {
    // A paired machine is another of the user's own, whatever address leads to it.
    this.place = record.fingerprint ? 'lan' : placeOf(record.url);
    this.port = new URL(record.url).port;
    this.#driver = fixedDriver;
  }

  get name(): string {
    return this.record.name;
  }

  /** Only a host that has listed models is asked for this. */
  get driver(): Driver {
    return this.#driver!;
  }

  get probed(): boolean {
    return this.up || this.lastError !== undefined;
  }

  /** Asks the server what it has. Never rejects; callers that overlap share one probe. */
  probe(): Promise<void> {
    return (this.#probing ??= this.#probe().finally(() => (this.#probing = undefined)));
  }

  markDown(fault: unknown): void {
    const reason = messageOf(fault);
    const changed = this.up || this.lastError !== reason;
    this.up = false;
    this.sharesCache = false;
    this.lastError = reason;
    this.failure = plainOf(fault);
    if (changed) this.onChange(this);
  }

  status(running: number): HostStatus {
    const { name, url, source, accepted, apiKey, slots, context } = this.record;
    const { up, lastSeen, lastError, failure, models } = this;
    const facts = { kind: this.#driver?.kind, hasKey: Boolean(apiKey), onThisMachine: this.place === 'this machine' };
    return {
      name,
      url,
      source,
      accepted,
      proposedUrl: this.proposal?.url,
      ...facts,
      limits: { slots, context },
      up,
      lastSeen,
      lastError,
      failure,
      models,
      running,
    };
  }

  async #probe(): Promise<void> {
    // A driver of our own does not hang as a server can, and may have a large library to read.
    const signal = this.fixedDriver ? new AbortController().signal : AbortSignal.timeout(PROBE_TIMEOUT_MS);
    try {
      const driver =
        this.fixedDriver ?? (this.up && this.models?.length ? this.driver : await this.identify(this.record, signal));
      const listed = await driver.listModels(signal);
      const models = this.place === 'cloud' ? listed.map((model) => ({ ...model, cloud: true })) : listed;
      const changed = !this.up || JSON.stringify(models) !== JSON.stringify(this.models);
      Object.assign(this, { models, up: true, lastSeen: Date.now(), lastError: undefined, failure: undefined });
      this.#driver = driver;
      this.#missedProbes = 0;
      if (changed) this.onChange(this);
    } catch (error) {
      const silent = `${this.record.url} did not answer within ${PROBE_TIMEOUT_MS / 1000} s. Is that machine awake, and does its firewall let this port in?`;
      const fault = signal.aborted
        ? new Fault('busy', silent, undefined, { plain: toEdit(this.record.url, silent) })
        : toFault(error, this.record);
      // A server under load can miss one probe. One that refuses connections is gone.
      const gone = fault instanceof Fault && fault.kind === 'unreachable';
      if (gone || !this.up || ++this.#missedProbes > 1) this.markDown(fault);
    }
  }
}
