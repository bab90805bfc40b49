import type { ErrorData } from './errors.ts';

export const TASK_STATUSES = ['pending', 'running', 'completed', 'failed', 'cancelled'] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

export interface Usage {
  promptTokens: number;
  completionTokens: number;
}

/** Times are milliseconds since the epoch. */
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

/** A quote that code has found in the source. */
export interface Citation {
  path: string;
  /** In a PDF, the page. */
  line: number;
  quote: string;
  /** In a log: how many lines are like this one, and the last of them. */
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

export interface Task extends TaskSummary {
  /** Only a completed task has one. */
  result?: string;
  /** What the model wrote before the task failed or was cancelled, or has written so far. */
  partial?: string;
  /** What the caller should know beside the result, such as files that were skipped. */
  notes: string[];
  citations?: Citation[];
  changes?: FileChange[];
  transcript?: AgentStep[];
  /** Present when the task has files to its name: `tasks.apply` writes proposed ones, `tasks.undo` restores applied ones. */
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

/** Starts the note that names the backends which did the work. Unlike other notes, it is no warning. */
export const CREDIT_PREFIX = 'By ';
