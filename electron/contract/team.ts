import * as z from 'zod';
import { HomeswarmError, type ErrorData } from './errors.ts';
import type { Plain } from './plain.ts';
import type { Usage } from './task.ts';

export const PROVIDERS = ['claude', 'openai', 'local'] as const;
type Provider = (typeof PROVIDERS)[number];

export const TEAM_FILE = 'claude-swarm.yml';
/** The release of claude-swarm whose files and commands these are. */
export const CLAUDE_SWARM_VERSION = '1.0.6';

export const NO_CLAUDE = new HomeswarmError(
  'unavailable',
  'The claude command was not found. Install Claude Code, or run the team on your own models with `--local all`.',
  { plain: { text: 'Claude Code was not found. Install it, or run every member on your own models.' } },
);

/** Something wrong or doubtful in a team file. Its message ends with the remedy. */
export interface Finding {
  line: number;
  message: string;
}

export interface MemberOutline {
  name: string;
  description: string;
  provider: Provider;
  /** Absent for a local member that takes the default backend. */
  model?: string;
  connections: string[];
}

export interface TeamCheck {
  file: string;
  name: string;
  main: string;
  members: MemberOutline[];
  /** A file with any of these does not run. */
  problems: Finding[];
  warnings: Finding[];
  /** What the user agrees to by trusting it, with secrets left out. */
  risks: string[];
  /** The environment variables that it needs. */
  variables: string[];
  /** Of the content, whatever its layout and comments. */
  fingerprint: string;
  trusted: boolean;
}

export interface TrustedTeam {
  name: string;
  file: string;
  root: string;
  /** The description of its main member. */
  purpose: string;
  /** The file is gone, or is no longer what the user trusted. */
  changed: boolean;
}

export interface Spending extends Usage {
  costUsd: number;
  /** Some of the tokens are of a model whose price is not known, so the cost is higher than stated. */
  unpriced?: boolean;
}

export type MemberStatus = 'idle' | 'working' | 'waiting' | 'failed' | 'stopped';

export interface MemberReport extends MemberOutline, Spending {
  status: MemberStatus;
  /** What it is doing, or why its last task failed. */
  activity?: string;
  failure?: Plain;
  calls: number;
}

export interface TeamSession extends Spending {
  id: string;
  name: string;
  /** `interrupted` ones never reached their end, as when the daemon was killed. */
  status: 'running' | 'ended' | 'interrupted';
  path: string;
  root: string;
  file: string;
  main: string;
  startedAt: number;
  /** The time for which it has run, over all restores. */
  seconds: number;
  members: MemberReport[];
  /** Absent while it runs, and when it had no task of its own to answer. */
  ending?: Ending;
  /** The task that a restore would carry on with. */
  unanswered?: string;
  /** By local and openai members. */
  changed?: ChangedFiles[];
}

export interface Ending {
  outcome: 'answered' | 'failed' | 'stopped';
  cause?: Plain;
  answer?: string;
}

export interface ChangedFiles {
  paths: string[];
  /** Where they are, when that is not the user's own checkout. */
  worktree?: string;
}

export interface TranscriptEntry {
  at: number;
  kind: 'task' | 'text' | 'call' | 'result' | 'answer' | 'error';
  /** Who gave the task, or the tool that was called. */
  name?: string;
  text: string;
  /** Of a member's task that failed. */
  failure?: Plain;
}

/** A member's answer, and what code saw of its work. */
export interface Reply {
  text: string;
  notes: string[];
}

export const withNotes = ({ text, notes }: Reply): string =>
  notes.length > 0 ? `${text}\n\n(Homeswarm: ${notes.join(' ')})` : text;

export const formatCost = ({ costUsd, unpriced }: Pick<Spending, 'costUsd' | 'unpriced'>): string =>
  unpriced && costUsd === 0
    ? 'unknown'
    : `$${costUsd.toFixed(costUsd > 0 && costUsd < 1 ? 4 : 2)}${unpriced ? ' or more' : ''}`;

export const formatFindings = (file: string, findings: Finding[]): string =>
  findings.map(({ line, message }) => `${file}:${line}: ${message}`).join('\n');

export interface TreeRow<Member> {
  member: Member;
  /** For this row and each above it but the first: whether it is the last of its siblings. */
  lasts: boolean[];
  /** A shared member is unfolded under its first caller only. */
  repeated: boolean;
}

/** Members depth first from the main one, then those that nobody calls. */
export function treeOf<Member extends MemberOutline>(main: string, members: Member[]): TreeRow<Member>[] {
  const byName = new Map(members.map((member) => [member.name, member]));
  const seen = new Set<string>();
  const from = (name: string, lasts: boolean[]): TreeRow<Member>[] => {
    const member = byName.get(name);
    if (!member) return [];
    const repeated = seen.has(name);
    seen.add(name);
    const below = repeated ? [] : member.connections;
    const rows = below.flatMap((child, index) => from(child, [...lasts, index === below.length - 1]));
    return [{ member, lasts, repeated }, ...rows];
  };
  return [main, ...byName.keys()].flatMap((name) => (seen.has(name) ? [] : from(name, [])));
}

const teamOptionsSchema = z.strictObject({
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

export type TeamOptions = z.output<typeof teamOptionsSchema>;

/** A team file, and what it is read with. */
export const teamSourceSchema = z.object({
  file: z.string(),
  root: z.string(),
  /** The whole environment of the user's shell, which the team's programs get. It is never stored. */
  environment: z.record(z.string(), z.string()),
  options: teamOptionsSchema.default({}),
});

export type TeamSource = z.output<typeof teamSourceSchema>;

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
