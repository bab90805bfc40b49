import { randomUUID } from 'node:crypto';
import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { errorFrom, HomeswarmError } from '../../../contract/errors.ts';
import {
  formatCost,
  formatFindings,
  type TeamEnd,
  type TeamOptions,
  type TeamSession,
} from '../../../contract/team.ts';
import { quoteArgument } from '../../../contract/text.ts';
import { idFor } from '../../../platform/ids.ts';
import { swarmHomeOf } from '../../../platform/swarm-home.ts';
import type { Call } from '../../operations/operation.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import type { Outcome, Tasks } from '../../tasks/tasks.ts';
import { loadTeam, refuseProblems, type Loaded } from './format/load.ts';
import type { Environment } from './format/values.ts';
import type { MemberInstance } from './member-instance.ts';
import { RunningTeam } from './running-team.ts';
import { SessionContext, STOPPED, type SessionDeps, type SessionPlan } from './session-context.ts';
import { SessionRun } from './session-run.ts';
import { expireSessions } from './sessions/clean.ts';
import { checkId, SessionFolder } from './sessions/folder.ts';
import { describeSession } from './sessions/reports.ts';
import { Trust } from './trust.ts';

interface Deps extends SessionDeps {
  tasks: Tasks;
}

export interface TrustedRun {
  file: string;
  root: string;
  prompt: string;
  options: TeamOptions;
  searchPath?: string;
}

/** A session is a task, so that it is listed, cancelled and undone like any other. */
export type TeamTask = { session?: string } | TrustedRun;

type Work = (task: ActiveTask) => Promise<Outcome>;

/** The sessions that run, and the way to those that have ended. */
export class Teams {
  readonly trust: Trust;
  /** The members of `teams.serve`, by the id that it gave. */
  readonly served = new Map<string, MemberInstance>();
  readonly #running = new Map<string, SessionRun>();
  readonly #endings = new Set<Promise<unknown>>();
  /** Tasks whose caller is still there with its environment, which is never stored. */
  readonly #attended = new Map<string, Work>();
  readonly #homes = new Set([swarmHomeOf()]);

  constructor(private readonly deps: Deps) {
    this.trust = new Trust(deps);
    // What a daemon that was killed has left there may hold secrets.
    rmSync(join(deps.home, 'teams'), { recursive: true, force: true });
  }

  isRunning = (id: string): boolean => this.#running.has(id);

  running(id: string): SessionRun {
    const run = this.#running.get(id);
    if (run) return run;
    throw new HomeswarmError('not_found', `Session ${id} is not running. \`homeswarm team restore\` continues one.`, {
      plain: { text: 'This session has ended already.' },
    });
  }

  /** Does `work` as a task, and stops it when the caller hangs up. `outcome` words its result for the task, or throws. */
  attend<Result>(
    session: string | undefined,
    title: string,
    call: Call<never>,
    work: (task: ActiveTask) => Promise<Result>,
    outcome: (result: Result) => Outcome,
  ): Promise<Result> {
    const id = idFor(randomUUID());
    return new Promise((resolve, reject) => {
      this.#attended.set(id, async (task) => {
        const cancel = (): unknown => task.signal.aborted || this.deps.tasks.cancel(id);
        // Not at once, so that a daemon that is stopping suspends the task first.
        const onHangUp = (): void => void setImmediate(cancel);
        if (call.signal.aborted) onHangUp();
        call.signal.addEventListener('abort', onHangUp);
        const working = work(task);
        working.then(resolve, reject);
        return outcome(await working);
      });
      this.deps.tasks.submit({ id, kind: 'team', title, backend: 'team', client: call.caller.client }, { session });
    });
  }

  async runTask(input: TeamTask, task: ActiveTask): Promise<Outcome> {
    const work = this.#attended.get(task.id);
    this.#attended.delete(task.id);
    task.started({ name: 'team' });
    if (work) return work(task);
    // Members may be paid for, so nothing starts again unasked.
    const interrupted = (id?: string): HomeswarmError => {
      const remedy = id ? `\`homeswarm team restore ${id}\` continues it.` : 'Its client can start it again.';
      return new HomeswarmError('failed', `The team no longer runs, and does not start again by itself.`, {
        remedy,
        plain: { mend: 'open_teams', subject: id },
      });
    };
    if (!('file' in input)) throw interrupted(input.session);
    const loaded = await this.loadTrusted(input);
    const swarmHome = swarmHomeOf(loaded.environment.CLAUDE_SWARM_HOME);
    const folder = SessionFolder.of(swarmHome, loaded.root, task.id);
    if (existsSync(folder.path)) throw interrupted(task.id);
    const { warnings } = this.trust.check(loaded);
    if (warnings.length > 0) task.note(formatFindings(loaded.file, warnings));
    const end = await this.run({ id: task.id, folder, swarmHome, loaded, prompt: input.prompt }, task);
    task.note(`Session ${task.id} cost ${formatCost(end.session)}.`);
    return outcomeOf(end, true);
  }

  /** For a run that no shell starts: the daemon's variables, and those that were kept when the team was trusted. */
  environmentOf(file: string, root: string, searchPath?: string): Environment {
    const own = { ...process.env, ...(searchPath && { PATH: searchPath }) } as Environment;
    return { ...own, ...this.trust.variablesOf(file, root) };
  }

  async loadTrusted({ file, root, options, searchPath }: Omit<TrustedRun, 'prompt'>): Promise<Loaded> {
    const loaded = await loadTeam({ file, root, options, environment: this.environmentOf(file, root, searchPath) });
    const remedy = `The user can run \`homeswarm team trust ${quoteArgument(file)}\` in ${root}.`;
    if (!this.trust.check(loaded).trusted)
      throw new HomeswarmError('refused', `${file} has changed since the user trusted it.`, {
        remedy,
        plain: { text: `${file} has changed since you trusted it.`, mend: 'open_teams' },
      });
    refuseProblems(loaded);
    return loaded;
  }

  async run(plan: SessionPlan, task: ActiveTask): Promise<TeamEnd> {
    const { id, swarmHome } = plan;
    const { settings, events } = this.deps;
    task.signal.throwIfAborted();
    if (this.isRunning(id)) throw new HomeswarmError('invalid', `Session ${id} is running. Stop it first.`);
    const run = new SessionRun(new RunningTeam(new SessionContext(this.deps, plan, task)));
    this.#running.set(id, run);
    this.#homes.add(swarmHome);
    try {
      const ending = this.untilClose(run.run());
      events.emit({ type: 'changed', topic: 'teams' });
      const end = await ending;
      expireSessions(swarmHome, settings.current.keepTaskDays, this.isRunning);
      return end;
    } finally {
      this.#running.delete(id);
      events.emit({ type: 'changed', topic: 'teams' });
    }
  }

  /** Keeps the daemon from ending before this has. */
  untilClose<Result>(ending: Promise<Result>): Promise<Result> {
    this.#endings.add(ending);
    return ending.finally(() => this.#endings.delete(ending));
  }

  folderOf(id: string, swarmHome?: string): SessionFolder {
    const running = this.#running.get(checkId(id))?.session.folder;
    const folder = running ?? this.#folders(swarmHome).find((each) => each.id === id && each.metadata);
    if (folder) return folder;
    throw new HomeswarmError('not_found', `There is no session ${id}. \`homeswarm team list-sessions\` shows them.`, {
      plain: { text: 'This session is no longer kept.', mend: 'open_teams' },
    });
  }

  describe(id: string, swarmHome?: string): TeamSession {
    const folder = this.folderOf(id, swarmHome);
    return this.#running.get(id)?.describe() ?? describeSession(folder, folder.metadata!);
  }

  list(swarmHome: string | undefined, onlyRunning: boolean, limit: number): TeamSession[] {
    const running = [...this.#running.values()]
      .filter(({ session }) => !swarmHome || session.plan.swarmHome === swarmHome)
      .map((run) => run.describe());
    const ended = (onlyRunning ? [] : this.#folders(swarmHome))
      .filter(({ id }) => !this.isRunning(id))
      .map((folder) => ({ folder, usedAt: statSync(folder.path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
      .sort((a, b) => b.usedAt - a.usedAt)
      .slice(0, limit)
      .flatMap(({ folder, folder: { metadata } }) => (metadata ? describeSession(folder, metadata) : []));
    return [...running, ...ended].slice(0, limit).sort((a, b) => b.startedAt - a.startedAt);
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#endings);
  }

  #folders(swarmHome?: string): SessionFolder[] {
    return (swarmHome ? [swarmHome] : [...this.#homes]).flatMap((home) => SessionFolder.all(home));
  }
}

export function outcomeOf({ answer, error, session }: TeamEnd, wasAsked: boolean): Outcome {
  if (error) throw errorFrom(error);
  if (answer !== undefined) return { result: answer };
  if (wasAsked) throw STOPPED;
  return { result: `Session ${session.id} has ended.` };
}
