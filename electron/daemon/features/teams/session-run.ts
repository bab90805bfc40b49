import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeError, errorFrom, HomeswarmError, messageOf, plainOf } from '../../../contract/errors.ts';
import {
  CLAUDE_SWARM_VERSION,
  treeOf,
  type ChangedFiles,
  type Ending,
  type TeamEnd,
  type TeamSession,
} from '../../../contract/team.ts';
import { clip } from '../../../contract/text.ts';
import { isDirectory } from '../../../platform/paths.ts';
import type { Watched } from '../../../platform/processes/watchdog.ts';
import { readText } from './format/load.ts';
import { outlineOf } from './format/member.ts';
import type { MemberInstance } from './member-instance.ts';
import { writeClaudeFiles } from './providers/claude-launch.ts';
import { TerminalMain } from './providers/terminal.ts';
import type { RunningTeam } from './running-team.ts';
import { listChanged } from './seen.ts';
import type { SessionContext } from './session-context.ts';
import type { Metadata } from './sessions/folder.ts';
import { describeSession } from './sessions/reports.ts';
import { describeEnd, runKeepingJobs, runShell, type ShellCommand } from './shell.ts';
import { Worktrees } from './worktrees.ts';

const COMMAND_SECONDS = {
  /** @limit {seconds} A `before` command */
  before: 1800,
  /** @limit {seconds} An `after` command */
  after: 300,
};
const KEPT_ANSWER_CHARACTERS = 50_000;
const CARRY_ON = 'You were interrupted. Carry on with this task, and do not redo what is done:\n\n';

/** One run of a session, from its worktrees and `before` to `after` and the tidying up. */
export class SessionRun {
  readonly session: SessionContext;
  terminal?: TerminalMain;
  readonly #startedAt = Date.now();
  readonly #metadata: Metadata;
  readonly #worktrees: Worktrees;
  readonly #jobs: Watched[] = [];
  readonly #link: string;
  /** None until the worktrees stand, or commands that are meant for one would run in the user's own checkout. */
  #owedAfter: string[] = [];

  constructor(readonly team: RunningTeam) {
    const session = (this.session = team.session);
    const { id, swarmHome, loaded, earlier, prompt } = session.plan;
    const { file, root, options } = loaded;
    const now = new Date().toISOString();
    this.#link = join(swarmHome, 'run', id);
    this.#worktrees = new Worktrees(
      join(swarmHome, 'worktrees', id),
      typeof options.worktree === 'string' ? options.worktree : `worktree-${id}`,
      Boolean(options.worktree),
      loaded.environment,
      (message) => session.note(message),
    );
    const members = [...session.members.values()].map((member) => ({
      ...outlineOf(member),
      description: session.secrets.hide(member.description),
    }));
    this.#metadata = {
      root_directory: root,
      timestamp: now,
      start_time: now,
      swarm_name: session.secrets.hide(loaded.team.name),
      claude_swarm_version: CLAUDE_SWARM_VERSION,
      ...earlier,
      end_time: undefined,
      homeswarm: {
        file: earlier?.homeswarm?.file ?? file,
        main: loaded.team.main,
        members,
        options,
        unanswered: session.secrets.hide(prompt),
      },
    };
  }

  describe(): TeamSession {
    return describeSession(this.session.folder, this.#metadata, { states: this.team.states, seconds: this.#seconds });
  }

  /** Never rejects: a failure is part of the end. */
  async run(): Promise<TeamEnd> {
    const { session } = this;
    const end: Omit<TeamEnd, 'session'> = {};
    try {
      await this.#open();
      end.answer = await this.#work();
      this.#metadata.homeswarm!.unanswered = undefined;
    } catch (error) {
      if (!session.signal.aborted) end.error = session.secrets.hide(describeError(error));
    }
    this.#metadata.homeswarm!.ending = this.#endingOf(end);
    await this.#close().catch((error: unknown) => session.note(`The session was not tidied up. ${messageOf(error)}`));
    session.log.close();
    return { ...end, session: describeSession(session.folder, this.#metadata) };
  }

  #endingOf({ answer, error }: Omit<TeamEnd, 'session'>): Ending | undefined {
    const { plan, task } = this.session;
    if (error) return { outcome: 'failed', cause: plainOf(errorFrom(error)) };
    if (answer !== undefined)
      return { outcome: 'answered', answer: clip(this.session.secrets.hide(answer), KEPT_ANSWER_CHARACTERS) };
    if (!plan.prompt) return undefined;
    const isCancelled = task.record.status === 'cancelled';
    const by = !task.signal.aborted ? 'You stopped it' : isCancelled ? 'Its task was cancelled' : 'Homeswarm was quit';
    return { outcome: 'stopped', cause: { text: `${by} before it had answered.` } };
  }

  get #seconds(): number {
    return (this.session.plan.earlier?.duration_seconds ?? 0) + (Date.now() - this.#startedAt) / 1000;
  }

  async #open(): Promise<void> {
    const { session } = this;
    const { id, folder, loaded, earlier, pid, tell } = session.plan;
    if (!earlier) folder.write('config.yml', loaded.text);
    folder.write('root_directory', loaded.root);
    folder.remove('pids');
    if (pid) folder.write('main_pid', String(pid));
    else folder.remove('main_pid');
    this.#saveMetadata();
    folder.linkAs(this.#link);
    session.log.say(`${earlier ? 'Restored' : 'Started'} ${loaded.team.name}`);
    tell?.({ type: 'opened', id });

    await this.#moveToWorktrees();
    if (!earlier) this.#owedAfter = loaded.team.after;
    for (const command of earlier ? [] : loaded.team.before) {
      const failure = await this.#command('before', command, session.signal);
      if (failure) throw new HomeswarmError('failed', failure);
    }
    await this.#prepareMembers();
  }

  async #moveToWorktrees(): Promise<void> {
    const { members, plan, signal, log } = this.session;
    const configs: NonNullable<Metadata['worktree']>['instance_configs'] = {};
    for (const given of members.values()) {
      signal.throwIfAborted();
      const before = plan.earlier?.worktree?.instance_configs?.[given.name];
      const member = before ? { ...given, worktree: !before.skip && (before.name ?? true) } : given;
      const name = this.#worktrees.nameFor(member);
      configs[member.name] = { skip: !name, name };
      members.set(member.name, await this.#worktrees.moved(member));
    }
    const { paths, sharedName } = this.#worktrees;
    if (paths.size === 0) return;
    this.session.worktrees.push(...paths.values());
    for (const path of paths.values()) log.say(`Working in the worktree ${path}`);
    const created = Object.fromEntries(paths);
    this.#metadata.worktree = {
      enabled: true,
      shared_name: sharedName,
      created_paths: created,
      instance_configs: configs,
    };
    this.#saveMetadata();
  }

  async #prepareMembers(): Promise<void> {
    const { session } = this;
    const { members, deps } = session;
    for (const member of members.values()) {
      const { name, directories, promptFile } = member;
      const missing = directories.find((path) => !isDirectory(path));
      if (missing)
        throw new HomeswarmError('not_found', `The directory ${missing} of ${name} does not exist. Create it.`);
      if (promptFile && existsSync(promptFile)) members.set(name, { ...member, prompt: readText(promptFile) });
    }
    const local = [...members.values()].filter(({ provider }) => provider === 'local');
    for (const name of new Set(local.map(({ model }) => model))) await deps.backends.choose({ name });

    // Each member's files name the instance that it has under its first caller.
    const line: MemberInstance[] = [];
    for (const { member, lasts, repeated } of treeOf(session.plan.loaded.team.main, [...members.values()])) {
      if (repeated) continue;
      line[lasts.length] = this.team.instanceOf(member.name, line[lasts.length - 1]);
      writeClaudeFiles(line[lasts.length]!);
    }
    session.signal.throwIfAborted();
  }

  async #work(): Promise<string | undefined> {
    const { session } = this;
    const { signal } = session;
    const { prompt, loaded, earlier, tell } = session.plan;
    const main = this.team.instanceOf(loaded.team.main);
    if (!prompt) {
      if (main.member.provider === 'claude') this.terminal = new TerminalMain(main);
      tell?.({ type: 'ready', main: main.name, launch: this.terminal?.launch() });
      await once(signal, 'abort');
      return undefined;
    }
    const goesOn = prompt === earlier?.homeswarm?.unanswered && main.conversationId;
    const { text, notes } = await main.ask(goesOn ? CARRY_ON + prompt : prompt, false, signal);
    for (const note of notes) session.note(note);
    return text;
  }

  async #close(): Promise<void> {
    const { session } = this;
    session.stop();
    this.terminal?.close();
    await this.team.quiet();
    const changed = [...session.changedFiles].map(([worktree, paths]) => ({ worktree, paths: [...paths] }));
    this.#metadata.homeswarm!.changed = merged([...(session.plan.earlier?.homeswarm?.changed ?? []), ...changed]);
    if (changed.length > 0 && session.members.size > 1)
      session.note(`Changed by local and openai members: ${changed.map(listChanged).join('; ')}.`);
    for (const command of this.#owedAfter) {
      const failure = await this.#command('after', command, new AbortController().signal).catch(messageOf);
      if (failure) session.note(failure);
    }
    for (const jobs of this.#jobs) jobs.stop();
    await Promise.all(this.#jobs.map(({ exited }) => exited));
    await this.#worktrees.close();
    Object.assign(this.#metadata, { end_time: new Date().toISOString(), duration_seconds: this.#seconds });
    rmSync(this.#link, { force: true });
    this.#saveMetadata();
    session.log.say('Ended');
  }

  /** Returns what went wrong, if anything. */
  async #command(when: 'before' | 'after', command: string, signal: AbortSignal): Promise<string | void> {
    const { session } = this;
    const { team } = session.plan.loaded;
    let folder = session.members.get(team.main)!.directories[0]!;
    while (!isDirectory(folder) && dirname(folder) !== folder) folder = dirname(folder);
    const shown = `${when}: ${command}`;
    session.log.say(shown);
    session.progress(shown);
    const shell: ShellCommand = { command, folder, environment: session.environment, seconds: COMMAND_SECONDS[when] };
    const result = await (when === 'before'
      ? runKeepingJobs(shell, signal, (jobs) => this.#jobs.push(jobs))
      : runShell(shell, signal));
    if (result.output.trim()) session.log.say(result.output);
    if (result.passed) return;
    const failure = `The ${when} command \`${command}\` ${describeEnd(result, shell.seconds)}.`;
    return `${failure}\n${result.output.slice(-2000)}`.trim();
  }

  #saveMetadata(): void {
    this.session.folder.write('session_metadata.json', this.#metadata);
  }
}

/** One entry for each place, over all runs of a session. */
function merged(all: ChangedFiles[]): ChangedFiles[] {
  return [...new Set(all.map(({ worktree }) => worktree))].map((worktree) => ({
    worktree,
    paths: [...new Set(all.flatMap((each) => (each.worktree === worktree ? each.paths : [])))],
  }));
}
