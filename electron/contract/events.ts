import type { TaskSummary, TaskUpdate } from './task.ts';

export interface LogEntry {
  time: string;
  level: string;
  msg: string;
  [detail: string]: unknown;
}

/** Something that a front shows, and reads again when it changes. */
export type Topic =
  | 'hosts'
  | 'grants'
  | 'settings'
  | 'models'
  | 'runtime'
  | 'downloads'
  | 'clients'
  | 'reads'
  | 'ledger'
  | 'fleet'
  | 'servers'
  | 'colonies'
  | 'teams';

export type DaemonEvent =
  /** The first event of every stream: read all state now, and nothing can be missed. */
  | { type: 'connected' }
  | { type: 'changed'; topic: Topic }
  | { type: 'task'; task: TaskSummary }
  | { type: 'taskUpdate'; taskId: string; update: TaskUpdate }
  | { type: 'log'; entry: LogEntry }
  /** Only the user can move this forward. */
  | { type: 'attention'; topic: Topic; message: string };
