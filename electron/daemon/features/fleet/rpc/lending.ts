import { setMaxListeners } from 'node:events';
import { connect, type Socket } from 'node:net';
import { HomeswarmError } from '../../../../contract/errors.ts';
import { quoteArgument } from '../../../../contract/text.ts';
import type { Runtime } from '../../../engine/runtime.ts';
import type { Hosts } from '../../../hosts/hosts.ts';
import type { Slots } from '../../../scheduler/slots.ts';
import type { StoreDeps } from '../../../store/deps.ts';
import type { ResultOf, UpdateOf } from '../protocol.ts';
import type { PeerRecord } from '../sharing/peers.ts';
import { findRpcServer, runRpcServer } from './rpc-server.ts';
import { splice } from './splice.ts';

type Deps = StoreDeps & { hosts: Hosts; slots: Slots };

const WATCH_MS = 500;
/** A borrower that loads anew ends one loan and asks for the next, and the two may arrive in either order. */
const REPLACED = 'the loan was asked for again';
export const OWNER_NEEDS_IT = 'its owner needs it';

interface Lent {
  peer: string;
  ending: AbortController;
  /** Settles when the memory is free again. */
  over: Promise<unknown>;
  port?: number;
}

/** Lends this machine's GPUs, or its RAM where it has none, to one peer at a time and only while they are idle. */
export class Lending {
  #lent?: Lent;

  constructor(
    private readonly deps: Deps,
    private readonly runtime: Runtime,
  ) {}

  get borrower(): string | undefined {
    return this.#lent?.peer;
  }

  findServer(): Promise<string> {
    return findRpcServer(this.runtime.provisioning);
  }

  /** Settles when the loan is over. */
  async lend(
    peer: PeerRecord,
    signal: AbortSignal,
    onLent: (terms: UpdateOf<'borrow'>) => void,
  ): Promise<ResultOf<'borrow'>> {
    if (!peer.mayBorrowGpu) {
      const remedy = `Its owner can allow it there, under Hosts or with \`homeswarm share lend ${quoteArgument(peer.name)}\`.`;
      throw new HomeswarmError('refused', `It shares its models, but not its GPU. ${remedy}`);
    }
    if (this.borrower === peer.name) await this.end(REPLACED);
    const { events } = this.deps;
    const refusal = this.#lent ? 'another machine has borrowed it' : this.#whyNeeded();
    if (refusal) throw new HomeswarmError('unavailable', `It cannot lend its GPU now, as ${refusal}.`);
    signal.throwIfAborted();
    const ending = new AbortController();
    setMaxListeners(0, ending.signal);
    signal.addEventListener('abort', () => ending.abort('the borrower has gone'));
    const watch = setInterval(() => this.#whyNeeded() && ending.abort(this.#whyNeeded()), WATCH_MS);
    const serving = this.#serve(ending.signal, (port, terms) => ((lent.port = port), onLent(terms))).finally(() => {
      clearInterval(watch);
      ending.abort();
      this.#lent = undefined;
      events.emit({ type: 'changed', topic: 'fleet' });
    });
    const lent: Lent = (this.#lent = { peer: peer.name, ending, over: serving.catch(() => undefined) });
    events.emit({ type: 'changed', topic: 'fleet' });
    await serving.catch((error: unknown) => {
      if (error !== ending.signal.reason) throw error;
    });
    return { endedBecause: String(ending.signal.reason) };
  }

  async end(reason: string): Promise<void> {
    this.#lent?.ending.abort(reason);
    await this.#lent?.over;
  }

  isOpenTo(peer: string): boolean {
    return this.#lent?.peer === peer && this.#lent.port !== undefined && !this.#lent.ending.signal.aborted;
  }

  /** Only after `isOpenTo`. */
  connect(socket: Socket): void {
    splice(socket, connect(this.#lent!.port!, '127.0.0.1'), this.#lent!.ending.signal);
  }

  async #serve(signal: AbortSignal, onReady: (port: number, terms: UpdateOf<'borrow'>) => void): Promise<void> {
    const { supervisor, planner, orphans } = this.runtime;
    const command = await this.findServer();
    // A load that has begun since then waits for this loan to end, so the loan must not wait for it.
    signal.throwIfAborted();
    const idle = supervisor.instances().filter(({ loaded, busy }) => loaded && !busy);
    await Promise.all(idle.map((instance) => supervisor.stop(instance, 'unloaded to lend its memory')));
    const { gpus, ramBytes, unified } = await planner.measure(0);
    const cards = gpus.flatMap(({ id, bytes }) =>
      id ? { id, bytes: unified ? Math.min(bytes, ramBytes) : bytes } : [],
    );
    const devices = cards.length > 0 ? cards : [{ id: 'CPU', bytes: ramBytes }];
    const terms = { deviceBytes: devices.map(({ bytes }) => bytes) };
    const ids = devices.map(({ id }) => id);
    await runRpcServer({ command, devices: ids, orphans, signal, onReady: (port) => onReady(port, terms) });
  }

  #whyNeeded(): string | undefined {
    const { settings, hosts, slots } = this.deps;
    const { supervisor } = this.runtime;
    if (settings.current.paused) return 'it is paused';
    const working = hosts.all().some(({ name, place }) => place === 'this machine' && slots.runningOn(name) > 0);
    return working || supervisor.instances().some(({ loaded }) => !loaded) ? OWNER_NEEDS_IT : undefined;
  }
}
