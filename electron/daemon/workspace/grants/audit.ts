import { holdsCommand, KEPT_AUDIT_ENTRIES, type AuditEntry, type AuditOutcome } from '../../../contract/grant.ts';
import { HIDDEN } from '../../../contract/tool-server.ts';
import type { Events } from '../../../platform/events.ts';
import type { Database } from '../../store/database.ts';
import type { Vault } from '../../store/vault.ts';
import { withoutBareKeys, withoutKeys } from './redact.ts';
import { openedValue, storedValue } from './sealed-values.ts';

type Asked = Pick<AuditEntry, 'kind' | 'value'>;

const shown = ({ kind, value }: Asked): string => (holdsCommand(kind) ? withoutBareKeys(value) : withoutKeys(value));

/** What was allowed, used and refused, and by whom. */
export class Audit {
  constructor(
    private readonly database: Database,
    private readonly events: Events,
    private readonly vault: Vault,
  ) {}

  record({ kind, value, outcome, client, taskId }: Omit<AuditEntry, 'seq' | 'at'>): void {
    const row = [Date.now(), kind, storedValue(this.vault, kind, shown({ kind, value })), outcome, client, taskId];
    this.database.run('INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?)', ...row);
    this.database.run('DELETE FROM audit WHERE seq <= last_insert_rowid() - ?', KEPT_AUDIT_ENTRIES);
    this.events.emit({ type: 'changed', topic: 'grants' });
  }

  /** Whether the user has answered this task's request so. */
  was(outcome: AuditOutcome, { kind, value, taskId }: Pick<AuditEntry, 'kind' | 'value' | 'taskId'>): boolean {
    const sql = 'SELECT kind, value FROM audit WHERE task_id = ? AND kind = ? AND outcome = ?';
    return this.database
      .all<Asked>(sql, taskId, kind, outcome)
      .some((row) => this.#valueOf(row) === shown({ kind, value }));
  }

  /** Whether the user has let this task run its programs without a sandbox. */
  gaveLeave(taskId?: string): boolean {
    const sql = "SELECT 1 FROM audit WHERE task_id = ? AND kind = 'unconfined' AND outcome = 'allowed once'";
    return this.database.all(sql, taskId).length > 0;
  }

  recent(limit: number): AuditEntry[] {
    const sql = 'SELECT seq, at, kind, value, outcome, client, task_id AS taskId FROM audit ORDER BY seq DESC LIMIT ?';
    return this.database.all<AuditEntry>(sql, limit).map((entry) => ({
      ...entry,
      value: this.#valueOf(entry),
      client: entry.client ?? undefined,
      taskId: entry.taskId ?? undefined,
    }));
  }

  #valueOf({ kind, value }: Asked): string {
    return openedValue(this.vault, kind, value) ?? HIDDEN;
  }
}
