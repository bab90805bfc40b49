import { REQUEST_WORDS, type GrantRequest } from '../../../contract/grant.ts';
import { clip } from '../../../contract/text.ts';
import type { Events } from '../../../platform/events.ts';
import { isWide } from './kinds.ts';
import type { Need } from './needs-grant.ts';
import { withoutKeys } from './redact.ts';

/** @limit Requests that nothing waits for, kept until a restart */
export const KEPT_REQUESTS = 20;
// Long enough for a page to reload.
const WINDOW_RETURN_MS = 3000;

export type WantedGrant = Omit<GrantRequest, 'createdAt' | 'waiting' | 'isWide'>;
export type Answer = 'allowed' | 'allowed once' | 'denied' | 'unanswered';

interface Entry {
  request: GrantRequest;
  /** In the order they came. The request is shown as the first put it. */
  waiters: Map<(answer: Answer) => void, WantedGrant>;
}

export const sameAs =
  ({ kind, value, client }: Need) =>
  (request: Need): boolean =>
    request.kind === kind && request.value === value && request.client === client;

/** What the user is being asked, and the work that waits for the answer. */
export class Requests {
  /** Newest first. */
  #entries: Entry[] = [];
  #windows = 0;

  constructor(private readonly events: Events) {
    events.on((event) => event.type === 'task' && event.task.status === 'cancelled' && this.#forget(event.task.id));
  }

  list(): GrantRequest[] {
    return this.#entries.map(({ request, waiters }) => ({
      ...request,
      waiting: waiters.size > 0,
      isWide: isWide(request),
    }));
  }

  /** Shows a request, and waits for the answer for as long as a window is there to give one. */
  async ask(asked: WantedGrant, seconds: number, signal?: AbortSignal): Promise<Answer> {
    const entry = this.raise(asked);
    const { waiters } = entry;
    if (!this.attended || signal?.aborted) return 'unanswered';
    let settle!: (answer: Answer) => void;
    const answered = new Promise<Answer>((resolve) => (settle = resolve));
    const giveUp = (): void => settle('unanswered');
    const timer = setTimeout(giveUp, seconds * 1000).unref();
    signal?.addEventListener('abort', giveUp);
    waiters.set(settle, asked);
    this.#changed();
    const answer = await answered;
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
    waiters.delete(settle);
    const [next] = waiters.values();
    if (next) entry.request = { ...next, createdAt: entry.request.createdAt };
    // Nobody wants it any longer.
    else if (signal?.aborted) this.#entries = this.#entries.filter((other) => other !== entry);
    this.#changed();
    return answer;
  }

  raise(asked: WantedGrant): Entry {
    const request = { ...asked, createdAt: Date.now() };
    const known = this.#entries.find(({ request }) => sameAs(asked)(request));
    // It is shown in the name of whoever waits for it, or else asked last.
    if (known) return known.waiters.size > 0 ? known : Object.assign(known, { request });
    const entry: Entry = { request, waiters: new Map() };
    this.#entries = [entry, ...this.#entries].filter(({ waiters }, index) => index < KEPT_REQUESTS || waiters.size > 0);
    this.#changed();
    const what = clip(withoutKeys(asked.value), 200);
    const message = `${asked.client ?? 'A client'} wants to ${REQUEST_WORDS[asked.kind]} ${what}.`;
    this.events.emit({ type: 'attention', topic: 'grants', message });
    return entry;
  }

  /** Takes the matching requests off the list. "Once" is for the work that was shown, and any other goes on waiting. */
  answer(answer: Answer, matches: (request: GrantRequest) => boolean): void {
    const answered = this.#entries.filter(({ request }) => matches(request));
    const reach = answer === 'allowed once' ? 1 : Infinity;
    this.#entries = this.#entries.filter((entry) => !answered.includes(entry) || entry.waiters.size > reach);
    for (const { waiters } of answered) for (const settle of [...waiters.keys()].slice(0, reach)) settle(answer);
    this.#changed();
  }

  get attended(): boolean {
    return this.#windows > 0;
  }

  /** A window is open. Returns the function that says it has closed. */
  attend(): () => void {
    this.#windows++;
    const stopWaiting = (): void => {
      if (!this.attended) for (const { waiters } of this.#entries) waiters.forEach((_, settle) => settle('unanswered'));
    };
    return () => {
      this.#windows--;
      setTimeout(stopWaiting, WINDOW_RETURN_MS).unref();
    };
  }

  /** What a task was refused, or waited for in vain, is not wanted once the task is cancelled. */
  #forget(taskId: string): void {
    const left = this.#entries.filter(({ request, waiters }) => request.taskId !== taskId || waiters.size > 0);
    if (left.length === this.#entries.length) return;
    this.#entries = left;
    this.#changed();
  }

  #changed(): void {
    this.events.emit({ type: 'changed', topic: 'grants' });
  }
}
