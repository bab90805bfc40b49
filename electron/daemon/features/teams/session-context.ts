import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { HomeswarmError, messageOf } from '../../../contract/errors.ts';
import type { TeamUpdate } from '../../../contract/team.ts';
import type { AgentDeps } from '../../agent/deps.ts';
import type { StoreDeps } from '../../store/deps.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import type { ServerSet } from '../../tool-servers/server-set.ts';
import type { ToolServers } from '../../tool-servers/tool-servers.ts';
import type { Loaded } from './format/load.ts';
import type { Member } from './format/member.ts';
import type { Environment } from './format/values.ts';
import { Secrets } from './secrets.ts';
import { SessionFolder, type Metadata } from './sessions/folder.ts';
import { SessionLog } from './sessions/log.ts';

export interface SessionDeps extends AgentDeps, StoreDeps {
  toolServers: ToolServers;
}

const ANNOUNCE_AFTER_MS = 100;
const SAVE_AFTER_MS = 2000;

export const STOPPED = new HomeswarmError('cancelled', 'The session was stopped.');

export interface SessionPlan {
  id: string;
  folder: SessionFolder;
  swarmHome: string;
  loaded: Loaded;
  /** The main member's one task. Without it, the session waits for tasks until it is stopped. */
  prompt?: string;
  /** Of the session that is being restored. */
  earlier?: Metadata;
  /** The process that started it, which can be signalled to stop it. */
  pid?: number;
  streamLogs?: boolean;
  tell?: (update: TeamUpdate) => void;
}

/** What the members of a running session share: its files, log, environment and listeners. */
export class SessionContext {
  readonly secrets: Secrets;
  readonly log: SessionLog;
  readonly environment: Environment;
  readonly folder: SessionFolder;
  /** For what must reach a program whole and may hold a secret. It ends with the session. */
  readonly privateFolder: SessionFolder;
  readonly members: Map<string, Member>;
  readonly progressListeners = new Set<(message: string) => void>();
  /** The MCP servers of members that are not Claude Code, by member. */
  readonly servers = new Map<string, ServerSet>();
  /** The Git worktrees that its members were moved to. */
  readonly worktrees: string[] = [];
  /** By the folder in a worktree that holds them, if one does. */
  readonly changedFiles = new Map<string | undefined, Set<string>>();
  readonly #controller = new AbortController();
  readonly #unsaved = new Set<{ save(): void }>();
  #saveTimer?: NodeJS.Timeout;
  #announceTimer?: NodeJS.Timeout;
  #progress?: string;

  constructor(
    readonly deps: SessionDeps,
    readonly plan: SessionPlan,
    readonly task: ActiveTask,
  ) {
    const { id, folder, swarmHome, loaded, prompt, streamLogs, tell } = plan;
    setMaxListeners(0, this.signal);
    task.signal.addEventListener('abort', () => this.stop());
    this.folder = folder;
    this.privateFolder = new SessionFolder(join(deps.home, 'teams', task.id));
    this.members = new Map(loaded.team.members);
    this.secrets = new Secrets(loaded.environment, loaded.variables);
    this.log = new SessionLog(folder.path, this.secrets, (message) => streamLogs && tell?.({ type: 'log', message }));
    this.environment = {
      ...loaded.environment,
      CLAUDE_SWARM_HOME: swarmHome,
      CLAUDE_SWARM_SESSION_ID: id,
      CLAUDE_SWARM_SESSION_PATH: folder.path,
      CLAUDE_SWARM_SESSION_DIR: folder.path,
      ...(prompt && { CLAUDE_SWARM_PROMPT: '1' }),
    };
    // With it, Claude Code takes itself for a session inside another.
    delete this.environment.CLAUDECODE;
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** For the user, beside the answer. */
  note(text: string): void {
    const message = this.secrets.hide(text);
    this.log.say(text);
    this.task.note(message);
    this.plan.tell?.({ type: 'note', message });
  }

  progress(text: string): void {
    this.#progress = text;
    this.#announceTimer ??= setTimeout(() => this.#announce(), ANNOUNCE_AFTER_MS);
  }

  changed(instance: { save(): void }): void {
    this.#unsaved.add(instance);
    this.#saveTimer ??= setTimeout(() => this.#save(), SAVE_AFTER_MS);
    this.#announceTimer ??= setTimeout(() => this.#announce(), ANNOUNCE_AFTER_MS);
  }

  stop(): void {
    this.#controller.abort(STOPPED);
  }

  /** Ends the members' tool servers and stores their state. For when none of them works any more. */
  async release(): Promise<void> {
    await Promise.all([...this.servers.values()].map((servers) => servers.close()));
    this.#save();
    this.privateFolder.remove();
  }

  /** Local members can take many steps in a moment, and only the latest is worth showing. */
  #announce(): void {
    const message = this.secrets.hide(this.#progress);
    clearTimeout(this.#announceTimer);
    this.#announceTimer = this.#progress = undefined;
    this.deps.events.emit({ type: 'changed', topic: 'teams' });
    if (!message) return;
    this.task.report(message);
    this.plan.tell?.({ type: 'progress', message });
    for (const listener of this.progressListeners) listener(message);
  }

  #save(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    try {
      for (const instance of this.#unsaved) instance.save();
      this.#unsaved.clear();
    } catch (error) {
      this.deps.logger.error({ session: this.plan.id, error: messageOf(error) }, 'team state not saved');
    }
  }
}
