import { clientName } from '../../contract/client.ts';
import type { Subject } from '../../contract/task.ts';
import type { Database } from './database.ts';

/** Someone who searches types several letters in a row, and then not for hours. */
const KEPT_MS = 2 * 60_000;

type Listed = { id: string; isFinished: number };
type Searched = { title: string; backend: string; client: string | null; subject: string | null };

/** Without case or accents, neither of which SQLite can ignore beyond ASCII. */
const folded = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toUpperCase();

/** Finds tasks by the words of their titles, files, clients, models and ids, in any order. */
export class TaskSearch {
  /** Those of finished tasks, which no longer change. */
  readonly #texts = new Map<string, string>();
  #forgetting?: NodeJS.Timeout;

  constructor(private readonly database: Database) {}

  /** `candidates` are those that pass every other filter, in order. */
  idsOf(search: string, candidates: Listed[]): string[] {
    clearTimeout(this.#forgetting);
    this.#forgetting = setTimeout(() => this.#texts.clear(), KEPT_MS).unref();
    const words = folded(search).replaceAll('\\', '/').split(/\s+/);
    return candidates.flatMap((task) => {
      const text = this.#texts.get(task.id) ?? this.#read(task);
      return words.every((word) => text.includes(word)) ? task.id : [];
    });
  }

  #read({ id, isFinished }: Listed): string {
    const sql = `SELECT title, backend, client, evidence -> 'subject' AS subject FROM tasks WHERE id = ?`;
    const { title, backend, client, subject } = this.database.get<Searched>(sql, id)!;
    const { folder, files = [] } = JSON.parse(subject ?? '{}') as Partial<Subject>;
    const project = folder?.split(/[/\\]/).at(-1);
    const parts = [id, title, backend, client, client && clientName(client), project, ...files];
    const text = folded(parts.join('\n')).replaceAll('\\', '/');
    if (isFinished) this.#texts.set(id, text);
    return text;
  }
}
