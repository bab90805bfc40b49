import { WINDOW_CLIENT } from '../../contract/client.ts';
import { HomeswarmError, type ErrorCode } from '../../contract/errors.ts';
import type { Plain } from '../../contract/plain.ts';
import { sum } from '../../contract/sum.ts';
import {
  TASK_STATUSES,
  type Ledger,
  type Overheads,
  type Subject,
  type Task,
  type TaskStatus,
  type TaskSummary,
  type Usage,
} from '../../contract/task.ts';
import { WITHOUT_FILES } from './cap.ts';
import type { Database } from './database.ts';
import { TaskSearch } from './task-search.ts';
import type { Vault } from './vault.ts';

/** @limit Finished tasks that are kept, besides those with undo data */
const KEPT_TASKS = 50_000;
const SUBJECT_FILES = 200;
/** Within this time, the same work is taken to be for the same conversation. */
const REDONE_WITHIN_MS = 30 * 60_000;
const LOST_RESULT = 'Its result was encrypted, and was lost when secret.key changed.';

// Work whose files are not in place has saved the caller nothing.
const ALONE = `iif(files IN ('proposed', 'undone'), 0, alone_tokens)`;

const SUMMARY = `id, kind, title, status, backend, client, created_at AS createdAt, started_at AS startedAt,
  finished_at AS finishedAt, prompt_tokens AS promptTokens, completion_tokens AS completionTokens,
  error_code AS errorCode, error, iif(error IS NULL, NULL, json_extract(evidence, '$.error.plain')) AS plain,
  caller_tokens AS spent, ${ALONE} AS alone`;

interface Row extends Omit<TaskSummary, 'error' | 'ledger'>, Ledger {
  errorCode: ErrorCode | null;
  error: string | null;
  plain: string | null;
}

/** What a task would have cost its caller, and digests by which the same work is known if it is done again. */
export interface Earned {
  aloneTokens: number;
  asked?: string;
  /** The part of `aloneTokens` that is for reading each file. */
  filesRead?: [fileId: string, tokens: number][];
}

interface TaskFilter {
  status?: TaskStatus;
  search?: string;
  /** The user's own tasks, from the window, are listed only for the user. */
  withUsersOwn?: boolean;
  offset: number;
  limit: number;
}

export class TaskStore {
  readonly #search: TaskSearch;

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {
    this.#search = new TaskSearch(database);
  }

  insert(
    { id, kind, title, status, backend, client, createdAt, subject }: TaskSummary & { subject?: Subject },
    input: unknown,
    alongside?: () => void,
  ): void {
    this.database.reserve?.hold();
    this.database.transaction(() => {
      const sql =
        'INSERT INTO tasks (id, kind, title, status, backend, client, created_at, evidence) VALUES (?, ?, ?, ?, ?, ?, ?, ?)';
      this.database.run(
        sql,
        id,
        kind,
        title,
        status,
        backend,
        client,
        createdAt,
        subject && JSON.stringify({ subject }),
      );
      this.database.run('INSERT INTO task_inputs VALUES (last_insert_rowid(), ?)', JSON.stringify(input));
      alongside?.();
    });
  }

  /** It outlasts a power cut, since it may say that a command has started. */
  replaceInput(id: string, input: unknown): void {
    const sql = 'UPDATE task_inputs SET json = ? WHERE task_seq = (SELECT seq FROM tasks WHERE id = ?)';
    this.database.durableTransaction(() => this.database.run(sql, JSON.stringify(input), id));
  }

  /** The result of one more task might find no room. */
  isFull(): boolean {
    return this.database.reserve?.isSpent() ?? false;
  }

  setState({ id, status, backend, startedAt }: TaskSummary): void {
    const sql = 'UPDATE tasks SET status = ?, backend = ?, started_at = ? WHERE id = ?';
    this.database.run(sql, status, backend, startedAt, id);
  }

  /** `alongside` is stored with the result or not at all. */
  finish(task: Task, earned: Earned, alongside?: () => void): void {
    const { citations, findings, changes, editReport, transcript, credits, timing, unread, error, isSealed } = task;
    const output = task.result ?? task.partial;
    const { folder, files } = this.subjectOf(task.id);
    const touched = [...(changes ?? []), ...(citations ?? [])].map(({ path }) => path);
    const evidence = JSON.stringify({
      subject: { folder, files: [...new Set([...files, ...touched])].slice(0, SUBJECT_FILES) },
      citations,
      findings,
      changes,
      editReport,
      transcript,
      credits,
      timing,
      unread,
      isSealed,
      error: (error?.reason ?? error?.plain) && error,
    });
    this.database.vitalTransaction(() => {
      const aloneTokens = this.#credit(task, earned);
      this.database.run(
        `UPDATE tasks SET status = ?, backend = ?, started_at = ?, finished_at = ?, prompt_tokens = ?,
           completion_tokens = ?, error_code = ?, error = ?, notes = ?, output = ?, evidence = ?, alone_tokens = ?
         WHERE id = ?`,
        ...[task.status, task.backend, task.startedAt, task.finishedAt, task.promptTokens, task.completionTokens],
        ...[
          task.error?.code,
          task.error?.message,
          JSON.stringify(task.notes),
          output && isSealed ? this.vault.seal(output) : output,
        ],
        ...[evidence, aloneTokens, task.id],
      );
      alongside?.();
    });
  }

  /** By itself the caller would have done the work once, however often it asks. */
  #credit({ id, client }: Task, { aloneTokens, asked, filesRead = [] }: Earned): number {
    if (aloneTokens === 0 || asked === undefined) return aloneTokens;
    const earlier = `SELECT 1 FROM credited_subjects JOIN tasks ON id = task_id
      WHERE subject = ? AND client IS ? AND finished_at > ? AND ${ALONE} > 0`;
    if (this.database.get(earlier, asked, client, Date.now() - REDONE_WITHIN_MS)) return 0;
    for (const [subject, tokens] of [[asked, 0] as const, ...filesRead])
      this.database.run('INSERT OR IGNORE INTO credited_subjects VALUES (?, ?, ?)', id, subject, tokens);
    return aloneTokens;
  }

  /**
   * A client has read so much of a file, or all of it. Recent tasks lose as much of their credit for sparing it that.
   * False when none had any.
   */
  takeBack(fileId: string, readTokens = Infinity): boolean {
    const shares = this.database.all<{ id: string; tokens: number }>(
      `SELECT id, tokens FROM credited_subjects JOIN tasks ON id = task_id
       WHERE subject = ? AND tokens > 0 AND finished_at > ?`,
      fileId,
      Date.now() - REDONE_WITHIN_MS,
    );
    for (const { id, tokens } of shares) {
      const lost = Math.min(tokens, readTokens);
      this.database.transaction(() => {
        const sql = 'UPDATE credited_subjects SET tokens = tokens - ? WHERE task_id = ? AND subject = ?';
        this.database.run(sql, lost, id, fileId);
        this.database.run('UPDATE tasks SET alone_tokens = alone_tokens - ? WHERE id = ?', lost, id);
      });
    }
    return shares.length > 0;
  }

  /** Adds to what the caller has spent on a task. False when no client has such a task. */
  charge(id: string, tokens: number): boolean {
    const sql = 'UPDATE tasks SET caller_tokens = caller_tokens + ? WHERE id = ? AND client IS NOT ?';
    return this.database.run(sql, tokens, id, WINDOW_CLIENT) > 0;
  }

  get(id: string): Task | undefined {
    type Details = { notes: string; output: string | null; evidence: string | null; files: Task['files'] | null };
    const found = this.database.get<Row & Details>(
      `SELECT ${SUMMARY}, notes, output, evidence, files FROM tasks WHERE id = ?`,
      id,
    );
    if (!found) return undefined;
    const { notes, output: stored, evidence, files, ...row } = found;
    const details = JSON.parse(evidence ?? '{}') as Partial<Task> & { subject?: Subject };
    delete details.subject;
    const output = stored && details.isSealed ? (this.vault.open(stored) ?? LOST_RESULT) : stored;
    return {
      ...summaryOf(row),
      ...(output !== null && { [row.status === 'completed' ? 'result' : 'partial']: output }),
      ...details,
      notes: JSON.parse(notes) as string[],
      files: files ?? undefined,
    };
  }

  subjectOf(id: string): Subject {
    const sql = `SELECT evidence -> 'subject' AS json FROM tasks WHERE id = ?`;
    return JSON.parse(this.database.get<{ json: string | null }>(sql, id)?.json ?? '{"files":[]}') as Subject;
  }

  input(id: string): unknown {
    const sql = 'SELECT json FROM task_inputs JOIN tasks ON task_seq = seq WHERE id = ?';
    const row = this.database.get<{ json: string }>(sql, id);
    if (row) return JSON.parse(row.json);
    const problem = `What task ${id} was given has been removed to make room.`;
    const remedy = 'Make its call again. To keep more, run `homeswarm settings set storageLimitMib SIZE`.';
    throw new HomeswarmError('not_found', problem, { remedy, plain: { mend: 'storage_settings' } });
  }

  list({ status, search, withUsersOwn, offset, limit }: TaskFilter): { tasks: TaskSummary[]; total: number } {
    const matching = 'FROM tasks WHERE status = coalesce(?, status) AND (? OR client IS NOT ?)';
    const filter = [status, withUsersOwn ? 1 : 0, WINDOW_CLIENT];
    if (search) {
      const listed = `SELECT id, finished_at IS NOT NULL AS isFinished ${matching} ORDER BY seq DESC`;
      const ids = this.#search.idsOf(search, this.database.all(listed, ...filter));
      const rowOf = (id: string): Row => this.database.get<Row>(`SELECT ${SUMMARY} FROM tasks WHERE id = ?`, id)!;
      return {
        tasks: ids
          .slice(offset, offset + limit)
          .map(rowOf)
          .map(summaryOf),
        total: ids.length,
      };
    }
    const page = `SELECT ${SUMMARY} ${matching} ORDER BY seq DESC LIMIT ? OFFSET ?`;
    return {
      tasks: this.database.all<Row>(page, ...filter, limit, offset).map(summaryOf),
      total: this.database.get<{ total: number }>(`SELECT count(*) AS total ${matching}`, ...filter)!.total,
    };
  }

  totals(overheads: Overheads): {
    tasks: Record<TaskStatus, number>;
    usage: Usage;
    ledger: Ledger & Overheads;
    savedTokens: number;
  } {
    const rows = this.database.all<Usage & Ledger & { status: TaskStatus; count: number }>(
      `SELECT status, count(*) AS count, sum(prompt_tokens) AS promptTokens, sum(completion_tokens) AS completionTokens,
         sum(caller_tokens) AS spent, sum(iif(caller_tokens > 0, ${ALONE}, 0)) AS alone
       FROM tasks GROUP BY status`,
    );
    const total = (field: keyof (Usage & Ledger)): number => sum(rows.map((row) => row[field]));
    const reads = this.database.get<Ledger>(
      'SELECT total(caller_tokens) AS spent, total(alone_tokens) AS alone FROM large_reads',
    )!;
    const spent = total('spent') + reads.spent + overheads.toolLists + overheads.otherCalls;
    const ledger = { spent, alone: total('alone') + reads.alone, ...overheads };
    const counts = TASK_STATUSES.map((status) => [status, rows.find((row) => row.status === status)?.count ?? 0]);
    return {
      tasks: Object.fromEntries(counts) as Record<TaskStatus, number>,
      usage: { promptTokens: total('promptTokens'), completionTokens: total('completionTokens') },
      ledger,
      savedTokens: ledger.alone - ledger.spent,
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
      `DELETE FROM tasks WHERE finished_at < ? OR (${WITHOUT_FILES} AND seq <= (SELECT max(seq) FROM tasks) - ?)`,
      before,
      KEPT_TASKS,
    );
  }
}

function summaryOf({ errorCode, error, plain, spent, alone, ...row }: Row): TaskSummary {
  return {
    ...row,
    client: row.client ?? undefined,
    startedAt: row.startedAt ?? undefined,
    finishedAt: row.finishedAt ?? undefined,
    ledger: spent > 0 ? { spent, alone } : undefined,
    error: errorCode
      ? { code: errorCode, message: error ?? '', plain: plain ? (JSON.parse(plain) as Plain) : undefined }
      : undefined,
  };
}
