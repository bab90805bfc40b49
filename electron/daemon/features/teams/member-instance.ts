import { join } from 'node:path';
import pLimit from 'p-limit';
import { HomeswarmError, messageOf, plainOf, reworded } from '../../../contract/errors.ts';
import { getOrCreate } from '../../../contract/maps.ts';
import type { Plain } from '../../../contract/plain.ts';
import type { FileChange } from '../../../contract/task.ts';
import type { MemberStatus, Reply, Spending } from '../../../contract/team.ts';
import { clip, formatDuration } from '../../../contract/text.ts';
import { isInside } from '../../../platform/paths.ts';
import type { Member } from './format/member.ts';
import type { Environment } from './format/values.ts';
import { NOTHING_SPENT, total, type CostMarks } from './prices.ts';
import { Seen } from './seen.ts';
import type { SessionContext } from './session-context.ts';
import type { InstanceState } from './sessions/folder.ts';
import type { TeamEvent } from './sessions/log.ts';

/** What thinks for an instance. */
export interface Provider {
  /** Continues `instance.conversationId`, or begins a conversation. `summary` is logged as the task's `result` event. */
  answer(prompt: string, signal: AbortSignal, summary: Partial<TeamEvent>): Promise<Reply>;
}

/** What an instance needs of the rest of its team. */
export interface Roster {
  providerFor(instance: MemberInstance): Provider;
  delegate(from: MemberInstance, name: string, prompt: string, fresh: boolean, signal: AbortSignal): Promise<Reply>;
  /** Over all of the member's instances. */
  costOf(member: Member): number;
}

/** A caller. That of `mcp-serve` is no instance of ours. */
export interface InstanceRef {
  name: string;
  id: string;
}

/** One member's conversation with one caller, and the limits on each of its tasks. */
export class MemberInstance {
  conversationId?: string;
  costMarks: CostMarks = [];
  spending: Spending = NOTHING_SPENT;
  /** Tasks that it has been given and has not finished. */
  open = 0;
  #calls = 0;
  #status: MemberStatus = 'idle';
  #activity?: string;
  #failure?: Plain;
  #waits = 0;
  #task?: { controller: AbortController; seen: Seen; msLeft: number; since: number; timer?: NodeJS.Timeout };
  readonly #inTurn = pLimit(1);
  readonly #provider: Provider;

  constructor(
    readonly session: SessionContext,
    readonly team: Roster,
    readonly member: Member,
    readonly id: string,
    readonly caller?: InstanceRef,
    saved?: InstanceState,
  ) {
    const { provider = 'claude', calls = 0, spending = NOTHING_SPENT, costMarks = [] } = saved?.homeswarm ?? {};
    // Claude Code keeps its conversations to itself, while the other two share theirs.
    if ((provider === 'claude') === (member.provider === 'claude')) {
      this.conversationId = saved?.claude_session_id ?? undefined;
      this.costMarks = costMarks;
    }
    this.#calls = calls;
    this.spending = spending;
    this.#provider = team.providerFor(this);
  }

  get name(): string {
    return this.member.name;
  }

  get state(): InstanceState {
    const { member, spending, costMarks } = this;
    const shown = this.session.secrets.hide({ activity: this.#activity, failure: this.#failure });
    return {
      instance_name: member.name,
      instance_id: this.id,
      claude_session_id: this.conversationId ?? null,
      status: 'active',
      updated_at: new Date().toISOString(),
      homeswarm: { provider: member.provider, calls: this.#calls, spending, costMarks, status: this.#status, ...shown },
    };
  }

  get environment(): Environment {
    const own = { CLAUDE_SWARM_INSTANCE_NAME: this.name, CLAUDE_SWARM_INSTANCE_ID: this.id };
    return { ...this.session.environment, ...own };
  }

  get hasChangedFiles(): boolean {
    return Boolean(this.#task?.seen.changed.size);
  }

  get #worktree(): string | undefined {
    const [directory] = this.member.directories;
    return this.session.worktrees.find((path) => isInside(path, directory!)) && directory;
  }

  /** Settles when it has no task left. */
  get idle(): Promise<unknown> {
    return this.#inTurn(() => undefined);
  }

  ask(prompt: string, newConversation: boolean, signal: AbortSignal): Promise<Reply> {
    this.open++;
    return this.#inTurn(() => this.#work(prompt, newConversation, signal).finally(() => this.open--));
  }

  reset(): Promise<void> {
    return this.#inTurn(() => this.remember(undefined));
  }

  /** Stops its clock while a member below it works, and ends that work if its own task ends. */
  async waitFor(name: string, work: (signal?: AbortSignal) => Promise<Reply>): Promise<Reply> {
    const task = this.#task;
    if (this.#waits++ === 0) this.#stopClock();
    this.#show('waiting', `Waiting for ${name}`);
    try {
      const working = work(task?.controller.signal);
      return await (task?.seen.follow(name, working) ?? working);
    } finally {
      if (--this.#waits === 0) {
        this.#startClock();
        if (this.#status === 'waiting') this.#show(this.#task ? 'working' : 'idle');
      }
    }
  }

  /** Stored at once, so that `restore` finds the conversation whatever happens next. */
  remember(conversationId: string | undefined): void {
    if (conversationId === this.conversationId) return;
    this.conversationId = conversationId;
    this.costMarks = [];
    this.save();
  }

  save(): void {
    this.session.folder.write(join('state', `${this.id}.json`), this.state);
  }

  recordChange(change: FileChange): void {
    this.#task?.seen.changed.add(change.path);
    getOrCreate(this.session.changedFiles, this.#worktree, () => new Set<string>()).add(change.path);
    (this.session.task.record.changes ??= []).push(change);
  }

  spend(amount: Spending): void {
    this.spending = total([this.spending, amount]);
    // Money is on record at once, whatever happens next.
    if (amount.costUsd !== 0) this.save();
    this.session.changed(this);
  }

  /** What the member may still cost, over all its conversations. Throws when that is nothing. */
  budgetLeft(): number {
    const left = this.member.limits.maxCostUsd - this.team.costOf(this.member);
    if (left > 0) return left;
    throw this.overLimit('cost');
  }

  overLimit(which: 'time' | 'turn' | 'cost'): HomeswarmError {
    const { timeoutSeconds, maxTurns, maxCostUsd } = this.member.limits;
    const [limit, key] = {
      time: [formatDuration(timeoutSeconds), 'timeout_seconds'],
      turn: [maxTurns, 'max_turns'],
      cost: [`$${maxCostUsd}`, 'max_cost_usd'],
    }[which];
    const message = `${this.name} reached its ${which} limit (${limit}). Narrow the task, or raise ${key}.`;
    const text = `${this.name} reached its ${which} limit (${limit}). Give it less to do, or raise that limit in the team's file.`;
    return new HomeswarmError('failed', message, { plain: { text } });
  }

  report(activity?: string): void {
    if (this.#task && this.#waits === 0) this.#show('working', activity);
  }

  log(event: TeamEvent): void {
    const speaker = { instance: this.name, instance_id: this.id };
    const caller = { calling_instance: this.caller?.name ?? null, calling_instance_id: this.caller?.id ?? null };
    this.session.log.event({ ...speaker, ...caller }, event);
    this.session.changed(this);
  }

  async #work(prompt: string, newConversation: boolean, outer: AbortSignal): Promise<Reply> {
    outer.throwIfAborted();
    const controller = new AbortController();
    const seen = new Seen(this.#worktree);
    const passOn = (): void => controller.abort(outer.reason);
    outer.addEventListener('abort', passOn);
    this.#task = { controller, seen, msLeft: this.member.limits.timeoutSeconds * 1000, since: 0 };
    this.#startClock();
    this.#calls++;
    this.#show('working');
    const from = { from_instance: this.caller?.name ?? 'user', from_instance_id: this.caller?.id ?? null };
    const to = { to_instance: this.name, to_instance_id: this.id };
    this.log({ type: 'request', ...from, ...to, prompt, timestamp: new Date().toISOString() });

    const [start, costBefore] = [Date.now(), this.spending.costUsd];
    const summary: Partial<TeamEvent> = {};
    const finish = (result: string, failure?: Plain): void => {
      const failed = failure !== undefined;
      const subtype = failed ? 'error_during_execution' : 'success';
      const figures = { duration_ms: Date.now() - start, total_cost_usd: this.spending.costUsd - costBefore };
      const outcome = { result, is_error: failed, session_id: this.conversationId, failure };
      this.log({ type: 'result', subtype, ...summary, ...figures, ...outcome });
    };
    try {
      if (newConversation) this.remember(undefined);
      const { text, notes } = await this.#provider.answer(prompt, controller.signal, summary);
      finish(text);
      this.#show('idle');
      return { text, notes: [...seen.notesFromBelow, ...notes, ...seen.changeNotes] };
    } catch (thrown) {
      const error: unknown = controller.signal.aborted ? controller.signal.reason : thrown;
      finish(messageOf(error), plainOf(error));
      if (outer.aborted) this.#show(this.session.signal.aborted ? 'stopped' : 'idle');
      else this.#show('failed', messageOf(error), plainOf(error));
      if (seen.changed.size === 0) throw error;
      throw reworded(error, (said) => [said, ...seen.changeNotes].join(' '));
    } finally {
      this.#stopClock();
      this.#task = undefined;
      outer.removeEventListener('abort', passOn);
      controller.abort(CALLER_DONE);
    }
  }

  #startClock(): void {
    const task = this.#task;
    if (!task || this.#waits > 0) return;
    task.since = Date.now();
    task.timer = setTimeout(() => task.controller.abort(this.overLimit('time')), task.msLeft);
  }

  #stopClock(): void {
    const task = this.#task;
    if (!task?.timer) return;
    clearTimeout(task.timer);
    task.timer = undefined;
    task.msLeft -= Date.now() - task.since;
  }

  #show(status: MemberStatus, activity?: string, failure?: Plain): void {
    this.#status = status;
    this.#failure = failure;
    this.#activity = activity && clip(activity, 400);
    if (status === 'working') this.session.progress(`${this.name}: ${this.#activity ?? 'Working'}`);
    this.session.changed(this);
  }
}

const CALLER_DONE = new HomeswarmError('cancelled', "Its caller's task has ended.");
