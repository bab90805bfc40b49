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
}

export interface Task extends TaskSummary {
  /** Only a completed task has one. */
  result?: string;
  /** What the model wrote before the task failed or was cancelled, or has written so far. */
  partial?: string;
  /** What the caller should know beside the result, such as files that were skipped. */
  notes: string[];
}

export type TaskUpdate =
  | { type: 'progress'; message: string }
  | { type: 'text'; text: string }
  /** The text so far is void: the model is being asked again. */
  | { type: 'restart'; reason: string };

export const isFinished = ({ status }: Pick<TaskSummary, 'status'>): boolean =>
  status !== 'pending' && status !== 'running';
