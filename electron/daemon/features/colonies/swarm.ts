import { setMaxListeners } from 'node:events';
import type { Colony, Member, Role } from '../../../contract/colony.ts';
import { HomeswarmError, messageOf, plainOf } from '../../../contract/errors.ts';
import type { Plain } from '../../../contract/plain.ts';
import { head } from '../../../contract/text.ts';
import { BadReply } from '../../hosts/bad-reply.ts';
import type { Backend } from '../../hosts/host.ts';
import type { Hosts } from '../../hosts/hosts.ts';
import type { ModelRequest } from '../../inference/model-calls.ts';
import { JobModel } from '../../inference/job-model.ts';
import { TRIES, untilAccepted } from '../../inference/replies/refusals.ts';
import { thrownForAssistant } from '../../operations/task-results.ts';
import { deriveRequester, type Requester } from '../../scheduler/requester.ts';
import type { StoreDeps } from '../../store/deps.ts';
import type { Vault } from '../../store/vault.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import type { Asker } from '../../workspace/grants/grants.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { Refusal } from '../../workspace/writing/replacements.ts';
import type { Colonies } from './colonies.ts';

export interface SwarmRunDeps extends TaskDeps, StoreDeps {
  hosts: Hosts;
  colonies: Colonies;
}

const LABEL_CHARACTERS = 50;

/** What a call says of where and how its work is done. It is stored with the task. */
export interface Terms {
  workspace: Workspace;
  /** The call's own choice, which holds for every role. */
  backend?: string;
  /** The caller's PATH. */
  searchPath?: string;
}

type Failure = Assignee['fields'] & { error: string; status: 'failed' };

/** A colony at work on one task. */
export class Swarm {
  readonly workspace: Workspace;
  readonly searchPath?: string;
  readonly asker: Asker;
  /** Aborts when the task ends, or its time is up. Then the items that are left fail, and the finished ones stand. */
  readonly signal: AbortSignal;
  firstFailure?: Plain;
  readonly #backend?: string;
  /** A member is here once for each thing that it is doing. */
  readonly #busy: Member[] = [];
  readonly #onFree: (() => void)[] = [];
  readonly #spans: [start: number, end: number][] = [];
  #assigned = 0;
  #ended = 0;

  constructor(
    readonly deps: SwarmRunDeps,
    readonly task: ActiveTask,
    readonly colony: Colony,
    terms: Terms,
    timeUp: AbortSignal,
  ) {
    this.signal = AbortSignal.any([task.signal, timeUp]);
    setMaxListeners(0, this.signal);
    this.workspace = deps.grants.workspaceFor(task.id, terms.workspace);
    ({ searchPath: this.searchPath, backend: this.#backend } = terms);
    this.asker = { client: task.record.client, taskId: task.id, signal: this.signal, held: (why) => task.held(why) };
  }

  modelFor(role: Role): string | undefined {
    return this.#backend ?? this.deps.settings.current[`${role}Model`];
  }

  withRole(role: Role): Member[] {
    return this.colony.members.filter((member) => member.role === role);
  }

  /** Gives `work` to the first of the candidates who is free, or to any member with the role. */
  async assign<Result>(
    who: Role | Member[],
    label: string,
    work: (assignee: Assignee) => Promise<Result>,
  ): Promise<Result> {
    const candidates = typeof who === 'string' ? this.withRole(who) : who;
    const step = this.#assigned++;
    let member: Member | undefined;
    while (!(member = candidates.find((candidate) => !this.#busy.includes(candidate)))) {
      await new Promise<void>((resolve) => this.#onFree.push(resolve));
    }
    return this.#engage(new Assignee(this, member, label, step), work);
  }

  /** Like `assign`, for one of many items: its failure is its result, so that the others go on. */
  attempt<Result>(
    who: Role | Member[],
    label: string,
    work: (assignee: Assignee) => Promise<Result>,
  ): Promise<Result | Failure> {
    return this.assign(who, label, (assignee) => work(assignee).catch((error: unknown) => assignee.failure(error)));
  }

  /** Gives `work` at once to the least busy member of a role, since a free one of another role would lack the tools. */
  share<Result>(role: Role, label: string, work: (assignee: Assignee) => Promise<Result>): Promise<Result> {
    const loadOf = (member: Member): number => this.#busy.filter((busy) => busy === member).length;
    const [member] = this.withRole(role).sort((a, b) => loadOf(a) - loadOf(b));
    return this.#engage(new Assignee(this, member!, label, this.#assigned++), work);
  }

  async #engage<Result>(assignee: Assignee, work: (assignee: Assignee) => Promise<Result>): Promise<Result> {
    const { member } = assignee;
    const assignment = { memberId: member.id, taskId: this.task.id, label: assignee.label };
    this.#busy.push(member);
    this.deps.colonies.begin(assignment);
    try {
      this.task.signal.throwIfAborted();
      return await work(assignee);
    } catch (error) {
      assignee.failedWith(error);
      throw error;
    } finally {
      this.#busy.splice(this.#busy.indexOf(member), 1);
      for (const wake of this.#onFree.splice(0)) wake();
      this.task.report(`Finished ${++this.#ended} of ${this.#assigned} steps`);
      this.tryToStore(() => this.deps.colonies.end(this.colony.id, assignment, assignee.outcome));
    }
  }

  /** The message of an item's failure. A grant that it lacked is asked for in the window. */
  explain(error: unknown): string {
    this.task.signal.throwIfAborted();
    this.deps.grants.report(error, this.asker);
    this.firstFailure ??= plainOf(error);
    return thrownForAssistant(error);
  }

  /** For figures and drafts: a full disk must not hide what became of the work itself. */
  tryToStore(store: () => void): void {
    try {
      store();
    } catch (error) {
      this.deps.logger.warn({ task: this.task.id, error: messageOf(error) }, 'swarm record not saved');
    }
  }

  /** The task, for model calls that follow one another. Each is timed from getting a slot to the end of its reply. */
  timed(): Requester {
    let start: number | undefined;
    return deriveRequester(this.task, {
      signal: this.signal,
      started: (backend) => {
        start ??= performance.now();
        this.task.started(backend);
      },
      spent: (usage) => {
        if (start) this.#spans.push([start, performance.now()]);
        start = undefined;
        this.task.spent(usage);
      },
    });
  }

  /** The time that the model calls took, over the time in which any of them ran. Undefined without two calls. */
  speedup(): number | undefined {
    let [total, covered, reached] = [0, 0, 0];
    for (const [start, end] of this.#spans.toSorted(([a], [b]) => a - b)) {
      total += end - start;
      covered += Math.max(0, end - Math.max(start, reached));
      reached = Math.max(reached, end);
    }
    return this.#spans.length > 1 ? Number((total / covered).toFixed(2)) : undefined;
  }

  /** Work that may not happen twice. After a restart it gives its earlier result, or says that it was cut off. */
  async once<Result extends object>(step: number, work: () => Promise<Result>): Promise<Result> {
    const { partResults, vault } = this.deps;
    let isFirst = false;
    await partResults.remember([this.task.id, step, 'begun'], () => Promise.resolve((isFirst = true)));
    const stored = await partResults.remember<Result | string>([this.task.id, step], async () => {
      if (isFirst) return this.task.record.isSealed ? vault.seal(JSON.stringify(await work())) : work();
      const cause = 'Homeswarm stopped while this ran, so it may have had an effect.';
      throw new HomeswarmError('failed', `${cause} It was not run again: check, then send it again.`);
    });
    return typeof stored === 'string' ? (opened(vault, stored) as Result) : stored;
  }
}

export function opened(vault: Vault, sealed: string): unknown {
  const json = vault.open(sealed);
  if (json) return JSON.parse(json);
  throw new HomeswarmError('failed', 'It was stored encrypted, and was lost when secret.key changed. Send it again.');
}

/** One member on one assignment. */
export class Assignee {
  readonly label: string;
  #failure?: Plain;
  discoveries = 0;
  refusals = 0;
  /** The backend that last answered it. */
  model = 'none';

  constructor(
    readonly swarm: Swarm,
    readonly member: Member,
    label: string,
    /** Its place among the task's assignments, which is the same after a restart. */
    private readonly step: number,
  ) {
    this.label = head(label, LABEL_CHARACTERS);
  }

  /** What every result item starts with. */
  get fields(): { bug_id: string; role: Role; model: string; task: string } {
    return { bug_id: this.member.id, role: this.member.role, model: this.model, task: this.label };
  }

  get outcome(): Pick<Member, 'status' | 'failure' | 'discoveries' | 'refusals'> {
    const { discoveries, refusals } = this;
    if (!this.#failure) return { status: 'completed', discoveries, refusals };
    // Whatever it failed with then was only the end of its task.
    if (this.swarm.task.signal.aborted) return { status: 'cancelled', discoveries, refusals };
    return { status: 'failed', failure: this.#failure, discoveries, refusals };
  }

  failedWith(error: unknown): void {
    this.#failure = plainOf(error);
    this.swarm.firstFailure ??= this.#failure;
  }

  /** The item of an assignment that failed. */
  failure(error: unknown): Failure {
    this.failedWith(error);
    return { ...this.fields, error: this.swarm.explain(error), status: 'failed' };
  }

  async backend(): Promise<Backend> {
    const { deps, task } = this.swarm;
    const backend = await deps.modelCalls.backendFor({ name: this.swarm.modelFor(this.member.role) }, task);
    this.model = backend.name;
    return backend;
  }

  /** For one sequence of calls. It remembers replies by content, so a repeat reads only what changed or failed. */
  jobModel(backend: Backend): JobModel {
    return new JobModel(this.swarm.deps, this.swarm.timed(), backend, this.swarm.modelFor(this.member.role));
  }

  /** A restart of the task does not ask again. */
  async ask(content: string, settings: Omit<ModelRequest, 'messages'> = {}): Promise<string> {
    const { deps, task } = this.swarm;
    const reply = await deps.partResults.remember([task.id, this.step, content], async () => {
      const request = { ...settings, backend: this.swarm.modelFor(this.member.role) };
      const { text, backend } = await deps.modelCalls.complete(
        { ...request, messages: [{ role: 'user', content }] },
        this.swarm.timed(),
      );
      return { text, model: backend.name };
    });
    this.model = reply.model;
    return reply.text;
  }

  /** Asks until `check` takes a reply, telling the model each time what was wrong. */
  askUntil<Result>(
    prompt: string,
    check: (reply: string) => Result | Promise<Result>,
    settings: Omit<ModelRequest, 'messages'> = {},
  ): Promise<Result> {
    const attempt = async (tries: number, reason?: string): Promise<Result> => {
      const feedback = reason ? `\n\nReply ${tries - 1} was refused because ${reason}. Avoid that.` : '';
      const warmed = reason ? { ...settings, temperature: 0.6 } : settings;
      return check(await this.ask(prompt + feedback, warmed).catch(refuseIfRanOn));
    };
    const remedy = 'Ask for something simpler, or use a stronger model.';
    return untilAccepted(
      attempt,
      (reason) =>
        `${this.label}: ${TRIES} replies of ${this.model} were refused, the last because ${reason}. ${remedy}`,
    );
  }
}

function refuseIfRanOn(error: unknown): never {
  const ranOn = error instanceof BadReply && (error.flaw === 'cut' || error.flaw === 'looping');
  throw ranOn ? new Refusal('it was too long') : error;
}
