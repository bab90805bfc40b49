import type { ParsedInputOf } from '../../contract/commands/index.ts';
import type { ErrorCode } from '../../contract/errors.ts';
import { TASK_STATUSES, type Task, type TaskStatus, type TaskSummary, type Usage } from '../../contract/task.ts';
import type { Database } from './database.ts';

const KEPT_TASKS = 50_000;

const SUMMARY = `id, kind, title, status, backend, client, created_at AS createdAt, started_at AS startedAt,
  finished_at AS finishedAt, prompt_tokens AS promptTokens, completion_tokens AS completionTokens,
  error_code AS errorCode, error`;

interface Row extends Omit<TaskSummary, 'error'> {
  errorCode: ErrorCode | null;
  error: string | null;
}

export class TaskStore {
  constructor(private readonly database: Database) {}

  insert({ id, kind, title, status, backend, client, createdAt }: TaskSummary, input: unknown): void {
    this.database.transaction(() => {
      const sql =
        'INSERT INTO tasks (id, kind, title, status, backend, client, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)';
      this.database.run(sql, id, kind, title, status, backend, client, createdAt);
      this.database.run('INSERT INTO task_inputs VALUES (last_insert_rowid(), ?)', JSON.stringify(input));
    });
  }

  setState({ id, status, backend, startedAt }: TaskSummary): void {
    const sql = 'UPDATE tasks SET status = ?, backend = ?, started_at = ? WHERE id = ?';
    this.database.run(sql, status, backend, startedAt, id);
  }

  /** `alongside` is stored with the result or not at all. */
  finish(task: Task, alongside?: () => void): void {
    this.database.transaction(() => {
      this.database.run(
        `UPDATE tasks SET status = ?, backend = ?, started_at = ?, finished_at = ?, prompt_tokens = ?,
           completion_tokens = ?, error_code = ?, error = ?, notes = ?, output = ? WHERE id = ?`,
        ...[task.status, task.backend, task.startedAt, task.finishedAt, task.promptTokens, task.completionTokens],
        ...[task.error?.code, task.error?.message, JSON.stringify(task.notes), task.result ?? task.partial, task.id],
      );
      alongside?.();
    });
  }

  get(id: string): Task | undefined {
    const sql = `SELECT ${SUMMARY}, notes, output FROM tasks WHERE id = ?`;
    const found = this.database.get<Row & { notes: string; output: string | null }>(sql, id);
    if (!found) return undefined;
    const { notes, output, ...row } = found;
    const text = output === null ? {} : { [row.status === 'completed' ? 'result' : 'partial']: output };
    return { ...summaryOf(row), notes: JSON.parse(notes) as string[], ...text };
  }

  input(id: string): unknown {
    const sql = 'SELECT json FROM task_inputs JOIN tasks ON task_seq = seq WHERE id = ?';
    return JSON.parse(this.database.get<{ json: string }>(sql, id)!.json);
  }

  list({ status, search, offset, limit }: ParsedInputOf<'tasks.list'>): { tasks: TaskSummary[]; total: number } {
    const matching = `FROM tasks WHERE status = coalesce(?, status)
      AND instr(lower(id || ' ' || title || ' ' || backend || ' ' || coalesce(client, '')), lower(?))`;
    const filter = [status, search ?? ''];
    const page = `SELECT ${SUMMARY} ${matching} ORDER BY seq DESC LIMIT ? OFFSET ?`;
    return {
      tasks: this.database.all<Row>(page, ...filter, limit, offset).map(summaryOf),
      total: this.database.get<{ total: number }>(`SELECT count(*) AS total ${matching}`, ...filter)!.total,
    };
  }

  totals(): { tasks: Record<TaskStatus, number>; usage: Usage } {
    const rows = this.database.all<Usage & { status: TaskStatus; count: number }>(
      `SELECT status, count(*) AS count, sum(prompt_tokens) AS promptTokens, sum(completion_tokens) AS completionTokens
       FROM tasks GROUP BY status`,
    );
    const sum = (field: keyof Usage): number => rows.reduce((total, row) => total + row[field], 0);
    const counts = TASK_STATUSES.map((status) => [status, rows.find((row) => row.status === status)?.count ?? 0]);
    return {
      tasks: Object.fromEntries(counts) as Record<TaskStatus, number>,
      usage: { promptTokens: sum('promptTokens'), completionTokens: sum('completionTokens') },
    };
  }

  /** Unfinished tasks, oldest first. One that is still marked as running was cut off by a crash. */
  recover(): { task: TaskSummary; crashes: number }[] {
    this.database.run(`UPDATE tasks SET status = 'pending', crashes = crashes + 1 WHERE status = 'running'`);
    return this.database
      .all<Row & { crashes: number }>(`SELECT ${SUMMARY}, crashes FROM tasks WHERE status = 'pending' ORDER BY seq`)
      .map(({ crashes, ...row }) => ({ task: summaryOf(row), crashes }));
  }

  expire(before: number): void {
    this.database.run(
      'DELETE FROM tasks WHERE finished_at < ? OR (finished_at IS NOT NULL AND seq <= (SELECT max(seq) FROM tasks) - ?)',
      before,
      KEPT_TASKS,
    );
  }
}

function summaryOf({ errorCode, error, ...row }: Row): TaskSummary {
  return {
    ...row,
    client: row.client ?? undefined,
    startedAt: row.startedAt ?? undefined,
    finishedAt: row.finishedAt ?? undefined,
    error: errorCode ? { code: errorCode, message: error ?? '' } : undefined,
  };
}
