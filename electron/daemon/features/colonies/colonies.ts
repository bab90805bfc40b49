import {
  COLONY_TYPES,
  type Assignment,
  type Colony,
  type ColonyStatus,
  type ColonyType,
  type FarmTotals,
  type Member,
  type Role,
} from '../../../contract/colony.ts';
import { HomeswarmError } from '../../../contract/errors.ts';
import type { Events } from '../../../platform/events.ts';
import type { Database } from '../../store/database.ts';

/** @limit Colonies from `spawn_colony` */
const MOST_SPAWNED = 200;
/** @limit Colonies that swarms made and that are kept */
const KEPT_ONE_SHOTS = 20;
const KEPT_SPEEDUPS = 10;
const NO_TOTALS: FarmTotals = { spawned: 0, tasks: 0, runs: 0, discoveries: 0, speedups: [] };

export const unknownColony = (id: string): HomeswarmError => new HomeswarmError('not_found', `Colony ${id} not found`);

/** ISO form, with no zone. */
export const localTime = (time: number): string =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, -1);

/** The stored colonies, the temporary ones, and what their members are doing. */
export class Colonies {
  readonly #temporary = new Map<string, Colony>();
  readonly #assignments = new Set<Assignment>();
  #lastId = { stamp: '', repeats: 0 };

  constructor(private readonly deps: { database: Database; events: Events }) {}

  /** Oldest first. */
  list(): ColonyStatus[] {
    return [...this.#stored(), ...this.#temporary.values()].map((colony) => ({
      ...colony,
      assignments: this.#assignmentsIn(colony),
    }));
  }

  get(id: string): Colony {
    const colony = this.#find(id);
    if (colony) return colony;
    throw unknownColony(id);
  }

  /** A call that is sent again, or a task that runs again, gets the colony that it made before. */
  spawn(wanted: string, origin: 'spawned' | 'one-shot', callId: string): Colony {
    const [earlier] = this.#stored('WHERE call_id = ?', callId);
    if (earlier) return earlier;
    const alike = this.#stored().filter((colony) => colony.origin === origin);
    if (origin === 'spawned' && alike.length >= MOST_SPAWNED) {
      throw new HomeswarmError('too_large', `There are ${MOST_SPAWNED} colonies, which is the limit. Dissolve some.`);
    }
    const name = wanted.trim().toLowerCase();
    const type = Object.hasOwn(COLONY_TYPES, name) ? (name as ColonyType) : 'standard';
    const colony = newColony(this.#newId(), type, origin, COLONY_TYPES[type]);
    this.deps.database.transaction(() => {
      this.deps.database.run('INSERT INTO colonies VALUES (?, ?, ?)', colony.id, callId, JSON.stringify(colony));
      this.#count((totals) => totals.spawned++);
      if (origin === 'one-shot') this.#removeUnlessAtWork(alike.slice(0, 1 - KEPT_ONE_SHOTS));
    });
    return colony;
  }

  /** A colony for one task, which `disband` ends. */
  gather(taskId: string, tool: string, roles: Role[]): Colony {
    const colony = newColony(`colony-${taskId}`, tool, 'temporary', roles);
    this.#temporary.set(colony.id, colony);
    return colony;
  }

  disband(id: string): void {
    if (this.#temporary.delete(id)) this.#changed();
  }

  dissolve(id: string): Colony {
    const colony = this.get(id);
    if (this.#removeUnlessAtWork([colony]).length > 0) return colony;
    const { taskId } = this.#assignmentsIn(colony)[0]!;
    throw new HomeswarmError('refused', `Colony ${id} is at work on task ${taskId}. Wait for it, or cancel it.`);
  }

  cleanUp(idleMinutes: number): string[] {
    const isIdle = ({ tasksCompleted, usedAt }: Colony): boolean =>
      tasksCompleted === 0 || usedAt <= Date.now() - idleMinutes * 60_000;
    return this.#removeUnlessAtWork(this.#stored().filter(isIdle));
  }

  begin(assignment: Assignment): void {
    this.#assignments.add(assignment);
    this.#changed();
  }

  end(
    colonyId: string,
    assignment: Assignment,
    done: Pick<Member, 'status' | 'failure' | 'discoveries' | 'refusals'>,
  ): void {
    this.#assignments.delete(assignment);
    const completed = Number(done.status === 'completed');
    const colony = this.#find(colonyId);
    const member = colony?.members.find(({ id }) => id === assignment.memberId);
    if (colony && member) {
      Object.assign(member, { status: done.status, failure: done.failure, lastTask: assignment.label });
      member.discoveries += done.discoveries;
      member.refusals += done.refusals;
      Object.assign(colony, { usedAt: Date.now(), tasksCompleted: colony.tasksCompleted + completed });
      this.deps.database.run('UPDATE colonies SET json = ? WHERE id = ?', JSON.stringify(colony), colonyId);
    }
    this.#count((totals) => {
      totals.tasks += completed;
      totals.discoveries += done.discoveries;
    });
  }

  countRun(speedup?: number): void {
    this.#count((totals) => {
      totals.runs++;
      if (speedup) totals.speedups = [...totals.speedups, speedup].slice(-KEPT_SPEEDUPS);
    });
  }

  totals(): FarmTotals {
    const row = this.deps.database.get<{ json: string }>('SELECT json FROM colony_totals');
    return row ? (JSON.parse(row.json) as FarmTotals) : { ...NO_TOTALS };
  }

  #count(change: (totals: FarmTotals) => void): void {
    const totals = this.totals();
    change(totals);
    this.#changed();
    this.deps.database.run('INSERT OR REPLACE INTO colony_totals VALUES (1, ?)', JSON.stringify(totals));
  }

  #removeUnlessAtWork(colonies: Colony[]): string[] {
    const ids = colonies.filter((colony) => this.#assignmentsIn(colony).length === 0).map(({ id }) => id);
    for (const id of ids) this.deps.database.run('DELETE FROM colonies WHERE id = ?', id);
    this.#changed();
    return ids;
  }

  #assignmentsIn({ members }: Colony): Assignment[] {
    return [...this.#assignments].filter(({ memberId }) => members.some(({ id }) => id === memberId));
  }

  #find(id: string): Colony | undefined {
    return this.#temporary.get(id) ?? this.#stored('WHERE id = ?', id)[0];
  }

  #stored(where = '', ...values: string[]): Colony[] {
    return this.deps.database
      .all<{ json: string }>(`SELECT json FROM colonies ${where} ORDER BY rowid`, ...values)
      .map(({ json }) => JSON.parse(json) as Colony);
  }

  /** `colony-YYYYMMDD-HHMMSS`, and a number after it for the later ones of the same second. */
  #newId(): string {
    const stamp = `colony-${stampOf(Date.now())}`;
    const repeats = stamp === this.#lastId.stamp ? this.#lastId.repeats + 1 : 1;
    this.#lastId = { stamp, repeats };
    const id = numbered(stamp, repeats);
    return this.#find(id) ? this.#newId() : id;
  }

  #changed(): void {
    this.deps.events.emit({ type: 'changed', topic: 'colonies' });
  }
}

const stampOf = (time: number): string => localTime(time).slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
const numbered = (name: string, count: number): string => (count > 1 ? `${name}-${count}` : name);

function newColony(id: string, type: string, origin: Colony['origin'], roles: Role[]): Colony {
  const now = Date.now();
  const members = roles.map((role, place): Member => {
    const count = roles.slice(0, place + 1).filter((other) => other === role).length;
    const name = `${id}-${role}-${stampOf(now).slice(-6)}`;
    return { id: numbered(name, count), role, status: 'idle', discoveries: 0, refusals: 0 };
  });
  return { id, type, origin, createdAt: now, usedAt: now, tasksCompleted: 0, members };
}
