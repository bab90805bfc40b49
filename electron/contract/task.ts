import type { ErrorData } from './errors.ts';
import type { EditReport, Findings } from './findings.ts';
import { plural } from './text.ts';

export const TASK_STATUSES = ['pending', 'running', 'completed', 'failed', 'cancelled'] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

export const ASK_MODES = ['find', 'outline', 'answer', 'list', 'count'] as const;
export type AskMode = (typeof ASK_MODES)[number];

export interface Usage {
  promptTokens: number;
  completionTokens: number;
}

/** Times are milliseconds since the epoch. */
export interface CallTiming extends Usage {
  firstTokenMs: number;
  replyMs: number;
}

export interface TaskSummary extends Usage {
  id: string;
  kind: string;
  title: string;
  status: TaskStatus;
  /** The backend that it runs on, or last ran on. */
  backend: string;
  client?: string;
  createdAt: number;
  startedAt?: number;
  finishedAt?: number;
  /** What an unfinished task is doing now, in words. */
  progress?: string;
  error?: ErrorData;
  /** Only for a task that an MCP client started. */
  ledger?: Ledger;
}

/** In the caller's tokens. What was saved is `alone - spent`, and can be negative. */
export interface Ledger {
  /** What the caller wrote and read about this task, polls included. */
  spent: number;
  /** What it would have read and written by itself. Zero for work that failed, is not applied or was undone. */
  alone: number;
}

/** The part of what all callers spent that belongs to no task. */
export interface Overheads {
  toolLists: number;
  /** Such as `health_check`, and calls that were refused. */
  otherCalls: number;
}

/** A quote that code has found in the source. */
export interface Citation {
  path: string;
  line: number;
  /** In a document: what a person would cite in place of the line, such as "page 3". */
  place?: string;
  quote: string;
  /** In some stored tasks: how many lines of a log are like this one, and the last of them. */
  repeats?: { count: number; lastLine: number };
}

export interface AgentStep {
  tool: string;
  arguments: unknown;
  result: string;
  isError?: boolean;
  at: number;
}

export interface FileChange {
  path: string;
  added: number;
  removed: number;
  /** A unified diff. */
  diff: string;
}

/** What a task is about. */
export interface Subject {
  /** The folder that the labels of its files start from. */
  folder?: string;
  /** The labels of some files that it was given, and of those that it cited or changed. */
  files: string[];
}

export interface Task extends TaskSummary {
  /** Only a completed task has one. */
  result?: string;
  /** What the model wrote before the task failed or was cancelled, or has written so far. */
  partial?: string;
  /** Input that the caller named or meant and that was not read: a sentence for each, starting with the file's name. */
  unread?: string[];
  /** What else the caller should know beside the result. */
  notes: string[];
  /** Model calls by backend, most first. */
  credits?: [backend: string, calls: number][];
  /** Summed over the model calls that were answered: their tokens, and the time before and after the first written. */
  timing?: CallTiming;
  citations?: Citation[];
  findings?: Findings;
  changes?: FileChange[];
  editReport?: EditReport;
  transcript?: AgentStep[];
  /** Its result may hold keys, so it is stored encrypted. */
  isSealed?: boolean;
  /** Present when the task has files to its name: `apply_task` writes proposed ones, `undo_task` restores applied ones. */
  files?: 'proposed' | 'applied' | 'undone';
}

export type TaskUpdate =
  | { type: 'progress'; message: string }
  | { type: 'text'; text: string }
  /** An agent's step has ended. `index` is its place in the transcript. */
  | { type: 'step'; index: number; step: AgentStep }
  /** The text so far is void: the model is being asked again. */
  | { type: 'restart'; reason: string };

export const isFinished = ({ status }: Pick<TaskSummary, 'status'>): boolean =>
  status !== 'pending' && status !== 'running';

const NAMED_BACKENDS = 8;
const NAMED_UNREAD = 5;

/** What a front shows before the result. Undefined when all was read. */
export function describeUnread({ unread = [] }: Pick<Task, 'unread'>): string | undefined {
  const rest = unread.length - NAMED_UNREAD;
  const lines = [
    ...unread.slice(0, NAMED_UNREAD),
    ...(rest > 0 ? [`${plural(rest, 'more file')}, wholly or in part.`] : []),
  ];
  return lines.map((line) => `NOT READ: ${line}`).join('\n') || undefined;
}

export const placeOf = ({ path, line, place }: Omit<Citation, 'quote'>): string =>
  place ? `${path} ${place}` : `${path}:${line}`;

export function describeCredits(credits: NonNullable<Task['credits']>): string {
  const shares = credits.slice(0, NAMED_BACKENDS).map(([name, calls]) => `${name} (${plural(calls, 'call')})`);
  const rest = credits.length > NAMED_BACKENDS ? ` and ${credits.length - NAMED_BACKENDS} more` : '';
  return `By ${credits.length === 1 ? credits[0]![0] : shares.join(', ') + rest}.`;
}

/** For a front that shows everything beside a result in one way. */
export const notesOf = ({ notes, credits }: Task): string[] => (credits ? [...notes, describeCredits(credits)] : notes);
