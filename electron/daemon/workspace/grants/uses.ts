import { dirname } from 'node:path';
import type { Caller } from '../../../contract/caller.ts';
import { isDirectory, isInside } from '../../../platform/paths.ts';
import type { Database } from '../../store/database.ts';
import { needFor, type Access } from '../workspace.ts';
import { NeedsGrant, type Need } from './needs-grant.ts';

const FEW_FILES = 5;

/** A path that a task reached only through a grant. */
export interface Use {
  path: string;
  access: Access;
  /** Whose grant it was. A task that is run again from the window still relies on that one. */
  client?: string;
}

/** Which granted paths each task relies on, so that it can be held to the grants for as long as it is stored. */
export class Uses {
  /** Those of a call whose task is still being prepared. */
  readonly #ofCalls = new WeakMap<Caller, Map<string, Use>>();

  constructor(
    private readonly database: Database,
    private readonly isGranted: (need: Need) => boolean,
  ) {}

  noteForCall(caller: Caller, use: Use): void {
    const noted = this.#ofCalls.get(caller) ?? new Map<string, Use>();
    this.#ofCalls.set(caller, noted.set(`${use.access} ${use.path}`, use));
  }

  ofCall(caller: Caller): Use[] {
    return [...(this.#ofCalls.get(caller)?.values() ?? [])];
  }

  ofTask(taskId: string): Use[] {
    return this.database
      .all<Use>('SELECT path, access, client FROM granted_uses WHERE task_id = ? ORDER BY rowid', taskId)
      .map((use) => ({ ...use, client: use.client ?? undefined }));
  }

  keep(taskId: string, uses: Use[]): void {
    for (const { path, access, client } of uses)
      this.database.run('INSERT OR IGNORE INTO granted_uses VALUES (?, ?, ?, ?)', taskId, path, access, client);
  }

  /** Throws when the task reached one of these paths through a grant, and none lets it be written now. */
  refuseClosed(taskId: string, paths: string[]): void {
    const sql = "SELECT client FROM granted_uses WHERE task_id = ? AND path = ? AND access = 'write'";
    const useOf = (path: string): Use | undefined => {
      const use = this.database.get<Use>(sql, taskId, path);
      if (use) return { path, access: 'write', client: use.client ?? undefined };
      return dirname(path) === path ? undefined : useOf(dirname(path));
    };
    if (!this.database.get('SELECT 1 FROM granted_uses WHERE task_id = ? LIMIT 1', taskId)) return;
    const wanted = paths.flatMap((path) => {
      const use = useOf(path);
      return use ? { ...use, path } : [];
    });
    const refusal = this.refusalOf(wanted);
    if (refusal) throw refusal;
  }

  /** The refusal for those that no grant covers any longer. */
  refusalOf(uses: Use[]): NeedsGrant | undefined {
    const closed = uses.filter(({ path, access, client }) => !this.isGranted({ kind: access, value: path, client }));
    if (closed.length === 0) return undefined;
    // Many files are asked for by the folders that hold them, and not one by one.
    const byFolder = (use: Use): Use => (isDirectory(use.path) ? use : { ...use, path: dirname(use.path) });
    const outermost = outermostOf(closed.length > FEW_FILES ? closed.map(byFolder) : closed);
    return new NeedsGrant(
      `The task uses ${outermost[0]!.path}, whose grant was revoked or has expired.`,
      ...outermost.map(({ path, access, client }) => needFor(path, access, client)),
    );
  }
}

function outermostOf(uses: Use[]): Use[] {
  const kept: Use[] = [];
  const widestFirst = uses.toSorted((a, b) => a.path.length - b.path.length || b.access.localeCompare(a.access));
  for (const use of widestFirst) if (!kept.some((outer) => takesIn(outer, use))) kept.push(use);
  return kept;
}

const takesIn = (outer: Use, inner: Use): boolean =>
  (outer.access === 'write' || inner.access === 'read') && isInside(outer.path, inner.path);
