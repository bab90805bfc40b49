import * as z from 'zod';
import { command } from '../command.ts';
import type { ErrorData } from '../errors.ts';
import type { TaskSummary } from '../task.ts';
import type { Reply, TeamCheck, TeamSession, TranscriptEntry, TrustedTeam } from '../team.ts';
import { filledText } from './tasks.ts';

const optionsSchema = z.strictObject({
  vibe: z.boolean().optional(),
  worktree: z.union([z.boolean(), z.string()]).optional(),
  /** `members` leaves the main one where it is. */
  local: z.enum(['members', 'all']).optional(),
  localModel: z.string().optional(),
  timeoutSeconds: z.number().positive().max(604_800).optional(),
  maxTurns: z.int().positive().optional(),
  maxCostUsd: z.number().positive().optional(),
  debug: z.boolean().optional(),
});

export type TeamOptions = z.output<typeof optionsSchema>;

/** The whole environment of the user's shell, which the team's programs get. It is never stored. */
const environment = z.record(z.string(), z.string());
const source = { file: z.string(), root: z.string(), environment, options: optionsSchema.default({}) };
const id = z.string();
/** `CLAUDE_SWARM_HOME`, where the caller has set it. */
const swarmHome = z.string().optional();
/** Without the caller's instance id, the caller is the user. */
const conversation = { id, member: z.string(), callerId: id.optional() };
const pid = z.int().min(2).optional();
const opening = {
  /** The main member gets this one task, and then the session ends. */
  prompt: filledText.optional(),
  streamLogs: z.boolean().default(false),
  pid,
  /** The fingerprint that the user has just agreed to, or true for whatever the file holds. */
  trust: z.union([z.boolean(), z.string()]).default(false),
};

/** How to start `claude` on the user's terminal. `env` is the whole environment. */
export interface TerminalLaunch {
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

export type TeamUpdate =
  | { type: 'opened'; id: string }
  /** Only without a prompt. The caller now runs `launch`, or else talks to `main` with `teams.ask`. */
  | { type: 'ready'; main: string; launch?: TerminalLaunch }
  | { type: 'progress' | 'note' | 'log'; message: string };

export interface TeamEnd {
  session: TeamSession;
  /** With neither of these, it was stopped. */
  answer?: string;
  error?: ErrorData;
}

/** Nothing has run when the answer is `untrusted`. */
export type TeamOutcome = TeamEnd | { untrusted: TeamCheck };

export const teamCommands = {
  'teams.check': command<TeamCheck>()(source),
  /** Also keeps the variables that the file names, sealed, for runs that no shell starts. */
  'teams.trust': command<TeamCheck>()({ ...source, fingerprint: z.string().optional() }),
  'teams.untrust': command()({ file: z.string() }),
  'teams.trusted': command<TrustedTeam[]>()({}),

  /** The session lasts until it is stopped, its prompt is answered, or the caller hangs up. */
  'teams.start': command<TeamOutcome, TeamUpdate>()({ ...source, ...opening, id: id.optional() }),
  'teams.restore': command<TeamOutcome, TeamUpdate>()({
    id,
    environment,
    options: source.options,
    ...opening,
    /** Leaves a prompt that was not answered, and waits for tasks. */
    interactive: z.boolean().default(false),
  }),
  /** Names the process of a main member that runs on a terminal, so that it ends with the session. None: it has ended. */
  'teams.adopt': command()({ id, pid }),
  'teams.stop': command()({ id }),
  /** Runs a trusted team as a task. */
  'teams.run': command<TaskSummary>()({ team: filledText, prompt: filledText, options: source.options }),

  /** Hosts one member until the caller hangs up. Its update is the id to ask it by. */
  'teams.serve': command<void, { id: string }>()({
    sessionPath: z.string(),
    name: z.string(),
    /** As in a team file. */
    instance: z.record(z.string(), z.unknown()),
    caller: z.strictObject({ name: z.string(), id }),
    instanceId: id.optional(),
    claudeSessionId: id.optional(),
    mcpConfigPath: z.string().optional(),
    root: z.string(),
    environment,
    options: source.options,
  }),
  'teams.ask': command<Reply, { message: string }>()({
    ...conversation,
    prompt: filledText,
    newSession: z.boolean().default(false),
  }),
  'teams.conversation': command<{ conversationId?: string; directory: string; description: string }>()({
    ...conversation,
    reset: z.boolean().default(false),
  }),

  /** Newest first. */
  'teams.sessions': command<TeamSession[]>()({
    swarmHome,
    running: z.boolean().default(false),
    limit: z.int().positive().default(50),
  }),
  'teams.session': command<TeamSession>()({ id, swarmHome }),
  /** The latest entries. */
  'teams.transcript': command<TranscriptEntry[]>()({ id, member: z.string() }),
  'teams.clean': command<{ links: number; removed: string[]; kept: string[] }>()({
    swarmHome,
    days: z.number().nonnegative().default(7),
  }),
};
