import pLimit from 'p-limit';
import { describeError, errorFrom, HomeswarmError, plainOf, type ErrorData } from '../../../../contract/errors.ts';
import type { Invitation, SharingStatus } from '../../../../contract/fleet.ts';
import type { Backends } from '../../../hosts/backends.ts';
import type { Hosts } from '../../../hosts/hosts.ts';
import type { Relay } from '../../../inference/relay.ts';
import type { StoreDeps } from '../../../store/deps.ts';
import { localSubnets } from '../discovery/subnets.ts';
import { Invitations } from '../pairing/invitations.ts';
import type { Lending } from '../rpc/lending.ts';
import type { Listener } from './listener.ts';
import { Offer } from './offer.ts';
import { Peers } from './peers.ts';
import { EVERY_ADDRESS, StoredSharing, type Choices } from './stored.ts';

export interface SharingDeps extends StoreDeps {
  hosts: Hosts;
  backends: Backends;
  relay: Relay;
}

/** At login the network may not be up yet. */
const RETRY_MS = 10_000;

interface Serving {
  fingerprint: string;
  listener: Listener;
  invitations: Invitations;
  stopAnnouncing: () => Promise<void>;
}

/** The switch that offers this machine's models to paired ones. */
export class Sharing {
  readonly #stored: StoredSharing;
  readonly #peers: Peers;
  readonly #offer: Offer;
  readonly #oneAtATime = pLimit(1);
  #serving?: Serving;
  #problem?: ErrorData;
  #retry?: NodeJS.Timeout;

  constructor(
    private readonly deps: SharingDeps,
    private readonly lending: Lending,
  ) {
    this.#stored = new StoredSharing(deps);
    this.#peers = new Peers(deps.database);
    this.#offer = new Offer(deps, () => lending.borrower !== undefined);
    void this.#oneAtATime(() => this.#resume());
  }

  get name(): string {
    return this.#stored.choices.name;
  }

  get fingerprint(): string | undefined {
    return this.#serving?.fingerprint;
  }

  async status(): Promise<SharingStatus> {
    const models = this.#stored.choices.on ? await this.#offer.models() : [];
    await this.#oneAtATime(() => undefined);
    const { on, name, host, port } = this.#stored.choices;
    const addresses = host === EVERY_ADDRESS ? localSubnets().map(({ address }) => address) : [host];
    return {
      ...{ on, name, port, problem: this.#problem?.message, codeExpiresAt: this.#serving?.invitations.expiresAt },
      failure: this.#problem && plainOf(errorFrom(this.#problem)),
      addresses: addresses.map((address) => `${address}:${port}`),
      models: models.map((model) => model.name),
      peers: this.#peers.all().map((peer) => ({
        ...peer,
        inUse: Boolean(this.#serving?.listener.callsOf(peer.name)),
        borrowsGpu: this.lending.borrower === peer.name,
      })),
    };
  }

  /** A change that cannot be served leaves everything as it was. */
  set(changes: Partial<Choices>): Promise<void> {
    return this.#oneAtATime(async () => {
      const before = this.#stored.choices;
      const wanted = { ...before, ...changes };
      if (!wanted.on || !this.#serving || wanted.host !== before.host || wanted.port !== before.port) {
        await this.#stop();
        try {
          if (wanted.on) await this.#start(wanted);
        } catch (error) {
          await this.#resume();
          throw error;
        }
      }
      this.#stored.set(changes);
      this.deps.logger.info(wanted, 'sharing set');
      this.#changed();
    });
  }

  invite(): Promise<Invitation> {
    return this.#oneAtATime(() => {
      if (this.#serving) return this.#serving.invitations.invite();
      if (this.#problem) throw errorFrom(this.#problem);
      throw new HomeswarmError('unavailable', 'Sharing is off. Turn it on under Hosts, or with `homeswarm share`.');
    });
  }

  revoke(peer: string): void {
    this.#peers.remove(peer);
    this.#serving?.listener.hangUpOn(peer);
    this.deps.logger.info({ peer }, 'peer revoked');
    this.#changed();
  }

  async allowBorrowing(peer: string, may: boolean): Promise<void> {
    if (may) await this.lending.findServer();
    this.#peers.allowBorrowing(peer, may);
    if (!may && this.lending.borrower === peer) await this.lending.end('its owner no longer lends it');
    this.#changed();
  }

  close(): Promise<void> {
    return this.#oneAtATime(() => this.#stop());
  }

  async #resume(): Promise<void> {
    const { choices } = this.#stored;
    if (!choices.on || this.#serving) return;
    const before = this.#problem?.message;
    try {
      await this.#start(choices);
    } catch (error) {
      this.#problem = describeError(error);
      if (!before) this.deps.logger.error({ error: this.#problem.message }, 'not sharing');
      const retry = setTimeout(
        () => void this.#oneAtATime(() => (this.#retry === retry ? this.#resume() : undefined)),
        RETRY_MS,
      );
      this.#retry = retry;
    }
    if (this.#problem?.message !== before) this.#changed();
  }

  async #start({ host, port }: Choices): Promise<void> {
    const [identity, loaded, { announce }] = await Promise.all([
      this.#stored.identity(),
      import('./listener.ts'),
      import('../discovery/mdns.ts'),
    ]);
    const { fingerprint } = identity;
    const invitations = new Invitations(fingerprint, () => this.#changed());
    const listener = new loaded.Listener(identity, {
      ...{ peers: this.#peers, offer: this.#offer, lending: this.lending, invitations },
      ownName: () => this.name,
      onUseChanged: () => this.#changed(),
      onPaired: (peer) => {
        this.deps.logger.info({ peer }, 'peer paired');
        this.#changed();
      },
    });
    await listener.listen(host, port);
    const stopAnnouncing = announce(fingerprint.replaceAll(':', '').slice(0, 12).toLowerCase(), host, port);
    this.#serving = { fingerprint, listener, invitations, stopAnnouncing };
    this.#problem = undefined;
  }

  async #stop(): Promise<void> {
    const serving = this.#serving;
    clearTimeout(this.#retry);
    this.#serving = this.#problem = this.#retry = undefined;
    await Promise.all([this.lending.end('it stopped sharing'), serving?.listener.close(), serving?.stopAnnouncing()]);
  }

  #changed(): void {
    this.deps.events.emit({ type: 'changed', topic: 'fleet' });
  }
}
