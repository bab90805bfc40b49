import { setMaxListeners } from 'node:events';
import type { CallTiming, Task, TaskSummary, TaskUpdate, Usage } from '../../contract/task.ts';
import { formatCount } from '../../contract/text.ts';
import { idFor } from '../../platform/ids.ts';
import { realPath } from '../../platform/paths.ts';
import type { Backend } from '../hosts/host.ts';
import type { Requester } from '../scheduler/requester.ts';
import type { Earned } from '../store/tasks.ts';
import type { Omissions } from '../workspace/reading/omissions.ts';
import type { Credit } from './cost-alone.ts';

/** Stands for the backend of a task that has none. */
export const NO_MODEL = 'no model';

export interface Watcher {
  /** The call that started the task is still open. */
  owner: boolean;
  onUpdate(update: TaskUpdate): void;
  onFinish(): void;
}

export interface TaskObserver {
  isDiskFull(): boolean;
  onStart(task: ActiveTask): void;
  onUpdate(task: ActiveTask, update: TaskUpdate): void;
}

/** An unfinished task, as its runner and those who wait for it see it. */
export class ActiveTask implements Requester, Earned {
  readonly record: Task;
  readonly watchers = new Set<Watcher>();
  readonly controller = new AbortController();
  admitted = false;
  /** What it would write is kept for `apply_task`. Its input asks for that with `apply: false`. */
  proposes = false;
  /** For the ledger: what the work that has been delivered would have cost the caller. Set last, once it is. */
  aloneTokens = 0;
  asked?: Earned['asked'];
  filesRead?: Earned['filesRead'];
  /** What an earlier try wrote, kept in case no later one writes anything. */
  abandonedText?: string;
  /** When a model first worked for it, after any wait for a slot or a load. */
  workingSince?: number;
  unsentCalls?: number;
  /** In a task of several jobs: the one that its steps belong to. */
  stage?: string;
  /** Settles when the work that tidies up after a cancel or a stop has done so. */
  tidied?: Promise<unknown>;
  /** Accepted replies, by the backend that gave them. */
  readonly #credits = new Map<string, number>();
  #heldBy?: string;
  #step?: string;

  constructor(
    summary: TaskSummary,
    private readonly observer: TaskObserver,
  ) {
    this.record = { ...summary, notes: [] };
    // A task that is split into parts has a listener for each of its calls.
    setMaxListeners(0, this.signal);
  }

  get id(): string {
    return this.record.id;
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get client(): string | undefined {
    return this.record.client;
  }

  get progress(): string {
    const { status, partial, backend } = this.record;
    if (this.#heldBy) return this.#heldBy;
    if (this.isParked()) return 'The disk is full. It starts when there is room for its result.';
    if (status === 'pending') return `Queued for ${backend}`;
    return this.#step ?? (partial ? `Writing: ${formatCount(partial.length)} characters so far` : 'Reading the input');
  }

  isUrgent(): boolean {
    return this.watchers.size > 0;
  }

  /** A result that is only in memory is lost in a crash, and its task would then run twice. */
  isParked(): boolean {
    return this.record.status === 'pending' && this.observer.isDiskFull();
  }

  canWait(): boolean {
    return ![...this.watchers].some(({ owner }) => owner);
  }

  held(reason?: string): void {
    if (reason === this.#heldBy) return;
    if (!reason && this.record.completionTokens === 0) this.workingSince &&= Date.now();
    this.#heldBy = reason;
    if (reason) this.update({ type: 'progress', message: reason });
  }

  /** Runs work that tidies up after itself when the signal aborts. A cancel and a shutdown wait for that. */
  async windingUp<Result>(work: () => Promise<Result>): Promise<Result> {
    this.signal.throwIfAborted();
    const working = work();
    this.tidied = working.catch(() => undefined);
    try {
      return await working;
    } finally {
      this.tidied = undefined;
    }
  }

  /** Says how far a task of several calls has come. */
  report(step: string): void {
    this.#step = this.stage ? `${this.stage}: ${step}` : step;
    this.update({ type: 'progress', message: this.#step });
  }

  /** Tells the caller something beside the result. */
  note(...notes: string[]): void {
    this.record.notes.push(...notes.filter((note) => !this.record.notes.includes(note)));
  }

  /** Tells the caller which input the result does not rest on. */
  omit({ unread = [], notes = [] }: Partial<Omissions>): void {
    if (unread.length > 0) this.record.unread = [...new Set([...(this.record.unread ?? []), ...unread])];
    this.note(...notes);
  }

  started({ name }: Pick<Backend, 'name'>): void {
    this.workingSince ??= Date.now();
    if (this.signal.aborted || (this.record.status === 'running' && this.record.backend === name)) return;
    Object.assign(this.record, { status: 'running', backend: name, startedAt: this.record.startedAt ?? Date.now() });
    this.observer.onStart(this);
  }

  update(update: TaskUpdate): void {
    if (this.signal.aborted) return;
    if (update.type === 'text') this.record.partial = (this.record.partial ?? '') + update.text;
    if (update.type === 'restart') {
      this.abandonedText = this.record.partial ?? this.abandonedText;
      this.record.partial = undefined;
    }
    for (const watcher of this.watchers) watcher.onUpdate(update);
    this.observer.onUpdate(this, update);
  }

  credit(backendName: string, warning?: string): void {
    this.#credits.set(backendName, (this.#credits.get(backendName) ?? 0) + 1);
    if (warning) this.note(warning);
  }

  /** Sets `aloneTokens` for work that may be done again. `asked` is any JSON that a repeat of it would have too. */
  earn({ tokens, files }: Credit, asked: unknown): void {
    this.aloneTokens = tokens;
    this.asked = idFor(JSON.stringify([this.record.kind, asked]));
    this.filesRead = files.map(([path, share]) => [idFor(realPath(path)), share]);
  }

  /** Names the backends that did the work. The record keeps the one that did most. */
  signOff(): void {
    const credits = [...this.#credits].sort(([, a], [, b]) => b - a);
    if (credits[0]) Object.assign(this.record, { credits, backend: credits[0][0] });
  }

  timed(call: CallTiming): void {
    const total = (this.record.timing ??= { promptTokens: 0, completionTokens: 0, firstTokenMs: 0, replyMs: 0 });
    for (const part of Object.keys(total) as (keyof CallTiming)[]) total[part] += Math.round(call[part]);
  }

  spent({ promptTokens, completionTokens }: Usage): void {
    this.record.promptTokens += promptTokens;
    this.record.completionTokens += completionTokens;
  }
}
