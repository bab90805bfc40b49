import type { Backend } from '../hosts/host.ts';

/** A task of several calls searches and checks between them. */
const BETWEEN_CALLS_MS = 1000;

/** A call in a slot. */
export interface Lease {
  backend: Backend;
  /** Aborts with the call's own signal, or when the backend is no longer usable. */
  controller: AbortController;
  /** Prompt and reply together, at most. */
  tokens: number;
  startedAt: number;
  crowding: number;
  cold: boolean;
  /** How long the scheduler thought that it would take. Zero when there was no choice to make. */
  expectedMs: number;
  /** A caller is waiting for it. */
  isUrgent(): boolean;
}

/** The calls that one host is running. */
export class HostSlots {
  readonly leases = new Set<Lease>();
  /** When a call last started or ended. */
  activeAt = 0;
  #lastModel?: string;
  #urgentUntil = 0;

  take(lease: Lease): void {
    this.leases.add(lease);
    this.#lastModel = lease.backend.model.name;
    this.activeAt = lease.startedAt;
  }

  release(lease: Lease): void {
    this.leases.delete(lease);
    this.activeAt = performance.now();
    if (lease.isUrgent()) this.#urgentUntil = this.activeAt + BETWEEN_CALLS_MS;
  }

  /** It works for a caller who waits, or did a moment ago. */
  servesCaller(now: number): boolean {
    return now < this.#urgentUntil || [...this.leases].some((lease) => lease.isUrgent());
  }

  /** Whether one more call may start, so that the host never gets more than it has slots and cache for. */
  fits({ host, model }: Backend, tokens: number): boolean {
    const { leases } = this;
    if (!(host.driver.canStart?.(model, this.#models()) ?? leases.size < model.slots)) return false;
    if (!host.sharesCache || leases.size === 0) return true;
    return [...leases].reduce((total, lease) => total + lease.tokens, tokens) <= model.context;
  }

  /** Starting a call on this model makes the host load nothing. */
  isUsing({ model }: Backend): boolean {
    return this.leases.size > 0 ? this.#models().includes(model.name) : this.#lastModel === model.name;
  }

  /** By how much the next call will be slower than one that is alone. Slots share the hardware: up to about twice. */
  crowding({ model }: Backend): number {
    return 1 + Math.min(this.leases.size, model.slots - 1) / model.slots;
  }

  /** How many more calls of `callMs` each its busy slots would finish within `ms`. */
  finishesWithin(ms: number, callMs: number, now: number): number {
    let calls = 0;
    for (const { startedAt, expectedMs } of this.leases) {
      // A call that is late is taken to need as long again, so a host that hangs soon counts for nothing.
      const leftMs = Math.abs(startedAt + (expectedMs || callMs) - now);
      calls += Math.max(0, Math.floor((ms - leftMs) / callMs));
    }
    return calls;
  }

  #models(): string[] {
    return [...this.leases].map(({ backend }) => backend.model.name);
  }
}
