import type { Caller } from '../../contract/caller.ts';
import { describeError, HomeswarmError, messageOf } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import { getOrCreate } from '../../contract/maps.ts';
import { isFinished, type Subject, type Task, type TaskSummary, type TaskUpdate } from '../../contract/task.ts';
import { clip, formatCount } from '../../contract/text.ts';
import type { Events } from '../../platform/events.ts';
import { idFor } from '../../platform/ids.ts';
import type { Logger } from '../../platform/log.ts';
import { BadReply } from '../hosts/bad-reply.ts';
import type { TaskStore } from '../store/tasks.ts';
import type { Grants } from '../workspace/grants/grants.ts';
import type { Use } from '../workspace/grants/uses.ts';
import { searchedFolders } from '../workspace/workspace.ts';
import { ActiveTask, type TaskObserver, type Watcher } from './active-task.ts';

const MAX_CRASHES = 3;
// Beyond those that fill the slots. The rest keep their input on disk until their turn comes near.
const SPARE_ADMITTED = 128;
const SAVE_RETRY_MS = 2000;

export type Prepared<Input> = Omit<NewTask, 'id' | 'client'> & { input: Input; subject?: Partial<Subject> };

export interface Outcome {
  result: string;
  /** Database changes that are stored with the result or not at all. */
  commit?: () => void;
}

/** Does one kind of task, from its stored input. It runs again from the start after a restart. */
export type Runner<Input = never> = (input: Input, task: ActiveTask) => Promise<Outcome>;

export type NewTask = Pick<TaskSummary, 'id' | 'kind' | 'title' | 'backend' | 'client'>;

interface Backlog {
  waiting: Set<ActiveTask>;
  admitted: number;
}

/** The durable queue: a task is stored before anyone hears of it, and ends with exactly one recorded result. */
export class Tasks implements TaskObserver {
  readonly #active = new Map<string, ActiveTask>();
  readonly #backlogs = new Map<string, Backlog>();
  readonly #runners = new Map<string, Runner>();
  #suspended = false;

  constructor(
    private readonly store: TaskStore,
    private readonly events: Events,
    private readonly logger: Logger,
    private readonly totalSlots: () => number,
    private readonly grants: Grants,
  ) {
    grants.onWithdrawn(() => this.#endUngranted());
  }

  define<Input>(kind: string, runner: Runner<Input>): void {
    this.#runners.set(kind, runner);
  }

  /** Takes up what the last daemon left unfinished. */
  resume(): void {
    for (const { task, crashes } of this.store.recover()) {
      const active = this.#activate(task);
      if (this.#endIfUngranted(active)) continue;
      if (crashes < MAX_CRASHES) {
        this.#enqueue(active);
        continue;
      }
      const cause = `Homeswarm crashed ${crashes} times while this task ran, so it is not tried again.`;
      const message = `${cause} If shutdowns or sign-outs did that, start it anew. Otherwise send less input.`;
      this.#finish(active, { status: 'failed', error: { code: 'failed', message } });
    }
  }

  /** Stores a task. An id that exists is a call that was sent twice, and gives the first task. */
  submit(fields: NewTask, input: unknown, uses: Use[] = [], subject?: Subject): TaskSummary {
    const existing = this.find(fields.id);
    if (existing) return summaryOf(existing);
    if (this.#active.size >= LIMITS.unfinishedTasks) {
      const message = `The queue holds its limit of ${formatCount(LIMITS.unfinishedTasks)} tasks. Wait for some, or cancel them.`;
      throw new HomeswarmError('too_large', message);
    }
    const title = clip(fields.title.trim().slice(0, 400).replace(/\s+/g, ' '), 120);
    const task: TaskSummary = {
      ...fields,
      title,
      status: 'pending',
      createdAt: Date.now(),
      promptTokens: 0,
      completionTokens: 0,
    };
    this.store.insert({ ...task, subject }, input, () => this.grants.uses.keep(task.id, uses));
    this.events.emit({ type: 'task', task });
    this.#enqueue(this.#activate(task), input);
    return task;
  }

  find(id: string): Task | undefined {
    const active = this.#active.get(id);
    if (!active) return this.store.get(id);
    return isFinished(active.record) ? active.record : { ...active.record, progress: active.progress };
  }

  /** Starts the task of a call. When the call is a repeat, nothing is prepared again and the first task is returned. */
  async start<Input>(caller: Caller, prepare: () => Prepared<Input> | Promise<Prepared<Input>>): Promise<TaskSummary> {
    const id = idFor(caller.key);
    const existing = this.find(id);
    if (existing) return summaryOf(existing);
    const { input, subject, ...fields } = await prepare();
    const uses = this.grants.uses.ofCall(caller);
    // A grant may have ended while the files were read.
    const refusal = this.grants.uses.refusalOf(uses);
    if (refusal) throw refusal;
    const [folder] = searchedFolders(this.grants.workspaceOf(caller));
    return this.submit({ id, client: caller.client, ...fields }, input, uses, { folder, files: [], ...subject });
  }

  subjectOf(id: string): Subject {
    return this.store.subjectOf(id);
  }

  /** A restart or a retry then starts from this. */
  replaceInput(id: string, input: unknown): void {
    this.store.replaceInput(id, input);
  }

  finished(id: string): Task {
    const task = this.get(id);
    if (isFinished(task)) return task;
    throw new HomeswarmError('invalid', `Task ${id} is still ${task.status}. Wait for it or cancel it first.`);
  }

  get(id: string): Task {
    const task = this.find(id);
    if (task) return task;
    throw new HomeswarmError('not_found', `unknown task "${id}". It may have expired; list_tasks shows the ids.`, {
      plain: { text: 'There is no such task. It may have expired.' },
    });
  }

  get unfinished(): number {
    return this.#active.size;
  }

  /** A stored summary, with what only memory knows of an unfinished task. */
  current(task: TaskSummary): TaskSummary {
    return this.#active.has(task.id) ? summaryOf(this.get(task.id)) : task;
  }

  /** Follows an unfinished task, which puts it ahead of batch work. Returns the function that stops following. */
  watch(id: string, watcher: Watcher): () => void {
    const task = this.#active.get(id)!;
    task.watchers.add(watcher);
    this.#admit(task);
    return () => task.watchers.delete(watcher);
  }

  /** Settles when the task has ended, which is at once unless it has writes to take back. */
  async cancel(id: string): Promise<void> {
    const { status } = this.get(id);
    if (isFinished({ status })) throw new HomeswarmError('invalid', `task "${id}" already finished (${status}).`);
    const task = this.#active.get(id)!;
    this.#finish(task, { status: 'cancelled' });
    await task.tidied;
  }

  /** Stops all work for a shutdown. It stays queued, and does not count as having crashed. */
  async suspend(): Promise<void> {
    this.#suspended = true;
    for (const task of this.#active.values()) {
      task.controller.abort(new HomeswarmError('cancelled', 'Homeswarm is stopping.'));
      if (task.record.status === 'running')
        this.#tryToSave(() => this.store.setState({ ...task.record, status: 'pending' }));
    }
    await Promise.all([...this.#active.values()].flatMap(({ tidied }) => tidied ?? []));
  }

  isDiskFull(): boolean {
    return this.store.isFull();
  }

  onStart({ record, signal }: ActiveTask): void {
    // The request goes out first, and the state is stored while the model works.
    setImmediate(() => signal.aborted || this.#tryToSave(() => this.store.setState(record)));
    this.events.emit({ type: 'task', task: summaryOf(record) });
  }

  onUpdate({ id }: ActiveTask, update: TaskUpdate): void {
    this.events.emit({ type: 'taskUpdate', taskId: id, update });
  }

  #endUngranted(): void {
    // Queued ones first, since the end of a running one lets the next begin.
    for (const task of [...this.#active.values()].reverse()) this.#endIfUngranted(task);
  }

  /** Queued or running, it goes no further with what it has read there, and writes nothing more. */
  #endIfUngranted(task: ActiveTask): boolean {
    const { uses } = this.grants;
    const refusal = uses.refusalOf(uses.ofTask(task.id));
    if (refusal) this.#finish(task, { status: 'failed', error: describeError(refusal) });
    return refusal !== undefined;
  }

  #activate(summary: TaskSummary): ActiveTask {
    const task = new ActiveTask(summary, this);
    this.#active.set(task.id, task);
    return task;
  }

  /** Each client has backlogs of its own, so that its first task does not wait behind another's ten thousand. */
  #backlogOf({ record }: ActiveTask): Backlog {
    const key = `${record.client}\n${record.backend}`;
    return getOrCreate(this.#backlogs, key, () => ({ waiting: new Set<ActiveTask>(), admitted: 0 }));
  }

  #hasRoom({ admitted }: Backlog): boolean {
    return admitted < SPARE_ADMITTED || admitted < SPARE_ADMITTED + this.totalSlots();
  }

  #enqueue(task: ActiveTask, input?: unknown): void {
    const backlog = this.#backlogOf(task);
    if (this.#hasRoom(backlog)) this.#admit(task, input);
    else backlog.waiting.add(task);
  }

  #admit(task: ActiveTask, input?: unknown): void {
    if (task.admitted || this.#suspended) return;
    const backlog = this.#backlogOf(task);
    task.admitted = true;
    backlog.waiting.delete(task);
    backlog.admitted++;
    void this.#run(task, input).finally(() => {
      backlog.admitted--;
      for (const next of backlog.waiting) {
        if (this.#suspended || !this.#hasRoom(backlog)) break;
        this.#admit(next);
      }
    });
  }

  async #run(task: ActiveTask, input: unknown): Promise<void> {
    try {
      const runner = this.#runners.get(task.record.kind)!;
      const given = input ?? this.store.input(task.id);
      task.proposes = (given as { apply?: boolean } | null)?.apply === false;
      const { result, commit } = await runner(given as never, task);
      this.#finish(task, { status: 'completed', result, partial: undefined }, commit);
    } catch (error) {
      if (!(error instanceof HomeswarmError) && !task.signal.aborted)
        this.logger.error({ err: error, task: task.id }, 'task threw');
      const partial = (error instanceof BadReply && error.partial) || (task.record.partial ?? task.abandonedText);
      this.#finish(task, { status: 'failed', error: describeError(error), partial });
    }
  }

  #finish(task: ActiveTask, ending: Partial<Task>, commit?: () => void): void {
    if (task.signal.aborted) return;
    if (!task.tidied) return this.#end(task, ending, commit);
    // Its record is to say what could not be taken back.
    task.tidied = task.tidied.then(() => this.#end(task, ending, commit));
    task.controller.abort(ENDED);
  }

  #end(task: ActiveTask, ending: Partial<Task>, commit?: () => void): void {
    const { record } = task;
    Object.assign(record, ending, { finishedAt: Date.now() });
    task.controller.abort(ENDED);
    this.#backlogOf(task).waiting.delete(task);
    task.signOff();
    this.#record(task, commit);
    for (const watcher of task.watchers) watcher.onFinish();
    this.events.emit({ type: 'task', task: summaryOf(record) });
    const { id, kind, backend, status, error, createdAt, finishedAt } = record;
    const level = status === 'failed' ? 'warn' : 'info';
    const facts = { task: id, kind, backend, error: error?.code, ms: finishedAt! - createdAt };
    // After the answer has gone out.
    setImmediate(() => this.logger[level](facts, `task ${status}`));
  }

  /** While the disk is full the result is served from memory, and stored as soon as there is room. */
  #record(task: ActiveTask, commit?: () => void): void {
    if (this.#tryToSave(() => this.store.finish(task.record, task, commit))) this.#active.delete(task.id);
    else setTimeout(() => this.#suspended || this.#record(task, commit), SAVE_RETRY_MS).unref();
  }

  #tryToSave(save: () => void): boolean {
    try {
      save();
      return true;
    } catch (error) {
      this.logger.error({ error: messageOf(error) }, 'task state not saved');
      return false;
    }
  }
}

const ENDED = new HomeswarmError('cancelled', 'The task has ended.');

export function summaryOf(task: Task): TaskSummary {
  const { id, kind, title, status, backend, client, createdAt, startedAt, finishedAt, progress, error } = task;
  const { promptTokens, completionTokens, ledger } = task;
  return {
    id,
    kind,
    title,
    status,
    backend,
    client,
    createdAt,
    startedAt,
    finishedAt,
    progress,
    error,
    promptTokens,
    completionTokens,
    ledger,
  };
}
