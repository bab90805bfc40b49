import type { Caller } from '../../../contract/caller.ts';
import { isInside } from '../../../platform/paths.ts';
import type { Database } from '../../store/database.ts';
import { needFor, type Access } from '../workspace.ts';
import { NeedsGrant, type Need } from './needs-grant.ts';

const NAMED_USES = 20;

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

  /** The refusal for those that no grant covers any longer. */
  refusalOf(uses: Use[]): NeedsGrant | undefined {
    const closed = uses.filter(({ path, access, client }) => !this.isGranted({ kind: access, value: path, client }));
    if (closed.length === 0) return undefined;
    const named = closed.slice(0, NAMED_USES);
    const outermost = named.filter((use) => !named.some((other) => other !== use && takesIn(other, use)));
    return new NeedsGrant(
      `The task uses ${outermost[0]!.path}, whose grant was revoked or has expired.`,
      ...outermost.map(({ path, access, client }) => needFor(path, access, client)),
    );
  }
}

const takesIn = (outer: Use, inner: Use): boolean =>
  (outer.access === 'write' || inner.access === 'read') && isInside(outer.path, inner.path);
