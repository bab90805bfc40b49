import { setImmediate as breathe } from 'node:timers/promises';
import type { Database } from '../../store/database.ts';
import type { Vault } from '../../store/vault.ts';
import { contentsOf, replace } from './disk.ts';

const NAME = 'set aside: ';

interface Stored {
  /** Encrypted, in Base64. */
  content: string;
  standIn: string;
}

/** One of two versions of a file that someone wrote while the other was set aside. */
export interface Displaced {
  path: string;
  text: string;
}

/** Keeps a file's content in the database while something else stands in for it, so that a crash loses neither. */
export class SetAside {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  put(taskId: string, path: string, content: Buffer, standIn: Buffer): void {
    const sealed = (bytes: Buffer): string => this.vault.sealCopy(bytes).toString('base64');
    const stored: Stored = { content: sealed(content), standIn: sealed(standIn) };
    this.database.durableTransaction(() =>
      this.database.run(
        'INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?)',
        taskId,
        NAME + path,
        JSON.stringify(stored),
      ),
    );
    replace(path, standIn);
  }

  /** Puts back all that a task has set aside. Where a file holds a third version, `keep` gets the one that gives way. */
  async bringBack(taskId: string, keep: (displaced: Displaced) => void): Promise<void> {
    const sql = 'SELECT name, json FROM checkpoints WHERE task_id = ? AND instr(name, ?) = 1 LIMIT 1';
    for (let row; (row = this.database.get<{ name: string; json: string }>(sql, taskId, NAME)); await breathe()) {
      const { name, json } = row;
      const path = name.slice(NAME.length);
      const stored = JSON.parse(json) as Stored;
      const opened = (sealed: string): Buffer => this.vault.openCopy(Buffer.from(sealed, 'base64'));
      const [content, standIn] = [opened(stored.content), opened(stored.standIn)];
      const now = contentsOf(path);
      if (!now || (!now.equals(content) && goesOnFrom(content, standIn, now))) keep({ path, text: content.toString() });
      else if (!now.equals(content)) {
        if (!now.equals(standIn)) keep({ path, text: now.toString() });
        try {
          replace(path, content);
        } catch {
          keep({ path, text: content.toString() });
        }
      }
      this.database.run('DELETE FROM checkpoints WHERE task_id = ? AND name = ?', taskId, name);
    }
  }
}

/** The words of `text` that `other` lacks. */
export function wordsOnlyIn(text: Buffer, other: Buffer): string[] {
  const wordsOf = (bytes: Buffer): Set<string> => new Set(bytes.toString().match(/[\p{L}\p{N}_]+/gu));
  const known = wordsOf(other);
  return [...wordsOf(text)].filter((word) => !known.has(word));
}

/** An editor that still held `content` has saved again. */
function goesOnFrom(content: Buffer, standIn: Buffer, now: Buffer): boolean {
  const saved = new Set(wordsOnlyIn(now, standIn));
  return wordsOnlyIn(content, standIn).some((word) => saved.has(word));
}
