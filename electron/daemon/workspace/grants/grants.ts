import type { Caller } from '../../../contract/caller.ts';
import { wordsOf } from '../../../contract/command-line.ts';
import { HomeswarmError, unlessThrown } from '../../../contract/errors.ts';
import {
  GRANT_LENGTH,
  holdsPath,
  REQUEST_WORDS,
  RUN_MEANING,
  type Grant,
  type GrantKind,
  type GrantTerms,
} from '../../../contract/grant.ts';
import { clip, formatCount, quoteArgument } from '../../../contract/text.ts';
import type { Events } from '../../../platform/events.ts';
import { isInside, realPath } from '../../../platform/paths.ts';
import type { Database } from '../../store/database.ts';
import type { Vault } from '../../store/vault.ts';
import type { Workspace } from '../workspace.ts';
import { Audit } from './audit.ts';
import { gives, isWide, KINDS } from './kinds.ts';
import { NeedsGrant, type Need } from './needs-grant.ts';
import { withoutKeys } from './redact.ts';
import { KEPT_REQUESTS, Requests, type Answer, type WantedGrant } from './requests.ts';
import { StoredGrants } from './stored-grants.ts';
import { Uses } from './uses.ts';
import { liveWorkspace, projectFoldersOf } from './workspaces.ts';

/** @limit {seconds} How long work waits for your answer */
const WAIT_SECONDS = 300;
const OUTCOMES = { allowed: 'used', 'allowed once': 'allowed once', denied: 'denied', unanswered: 'refused' } as const;

/** Who wants something, and how it waits. A tool's context and an active task each give part of it. */
export interface Asker {
  client?: string;
  taskId?: string;
  signal?: AbortSignal;
  /** Told why the work is held up, and called with nothing when it goes on. */
  held?(reason?: string): void;
  /** Shown to the user beside the request. */
  detail?: string;
  /** For a caller that cannot wait the usual five minutes. */
  waitSeconds?: number;
  /** When the user allows it once, that holds for the rest of the task. */
  forTask?: boolean;
}

interface Granting extends GrantTerms {
  /** The user has been told that it opens the home folder or a whole disk. */
  confirmed?: boolean;
  /** The front that the user gave it in. */
  by?: string;
}

/** What the user has allowed, and the gate through which all that needs it passes. */
export class Grants {
  readonly audit: Audit;
  readonly requests: Requests;
  readonly uses: Uses;
  readonly #stored: StoredGrants;
  readonly #home: string;
  readonly #onWithdrawn = new Set<() => void>();

  constructor(database: Database, events: Events, home: string, vault: Vault) {
    this.audit = new Audit(database, events, vault);
    this.requests = new Requests(events);
    this.uses = new Uses(database, ({ kind, value, client }) => this.has(kind, value, client));
    this.#stored = new StoredGrants(database, vault, (grant) => this.#withdrawn(grant, 'expired'));
    this.#home = realPath(home);
  }

  list(): Grant[] {
    return this.#stored.list();
  }

  add(kind: GrantKind, given: string, { client, seconds, confirmed, by }: Granting = {}): Grant {
    const value = KINDS[kind].normalise(given);
    if (kind === 'server' && client !== undefined)
      throw new HomeswarmError('invalid', 'A tool server is shared by all clients, so its grant cannot be for one.');
    if (holdsPath(kind) && isInside(this.#home, value))
      throw new HomeswarmError('refused', `${value} is in Homeswarm's own folder, which no grant opens.`);
    if (!confirmed && isWide({ kind, value })) {
      const problem = `${value} takes in your whole home folder or a whole disk, with every key and document there.`;
      throw new HomeswarmError('refused', problem, { reason: 'wide_grant' });
    }
    const createdAt = Date.now();
    const grant = { kind, value, createdAt, client, expiresAt: seconds && createdAt + Math.ceil(seconds * 1000) };
    this.#stored.save(grant);
    this.audit.record({ kind, value, outcome: 'granted', client: by });
    this.requests.answer('allowed', (request) => gives(grant, request));
    return grant;
  }

  /**
   * Takes back the grant of one client, with `null` the one for all clients, or else each of them. Returns the wider
   * grants under which it is still allowed.
   */
  revoke(kind: GrantKind, given: string, { client, by }: { client?: string | null; by?: string } = {}): Grant[] {
    // A folder that is gone can still be revoked.
    const value = unlessThrown(() => KINDS[holdsPath(kind) ? 'read' : kind].normalise(given)) ?? given;
    const named = this.list().filter(
      (grant) =>
        grant.kind === kind &&
        [given, value].includes(grant.value) &&
        (client === undefined || client === (grant.client ?? null)),
    );
    if (named.length === 0) throw this.#notGranted({ kind, value, client: client ?? undefined });
    for (const grant of named) {
      this.#stored.remove(grant);
      this.#withdrawn(grant, 'revoked', by);
    }
    return this.list().filter((grant) =>
      named.some((gone) => gives(grant, { ...gone, client: gone.client ?? grant.client })),
    );
  }

  /** Hears when a grant is revoked or expires, until the function that it returns is called. */
  onWithdrawn(listener: () => void): () => void {
    this.#onWithdrawn.add(listener);
    return () => void this.#onWithdrawn.delete(listener);
  }

  /** Without a client, only the grants that are for all count. */
  covering(kind: GrantKind, value: string, client?: string): Grant[] {
    return this.list().filter((grant) => gives(grant, { kind, value, client }));
  }

  has(kind: GrantKind, wanted: string, client?: string): boolean {
    return this.covering(kind, wanted, client).length > 0;
  }

  /** Resolves when it is allowed. While a window is open it waits for the user, and otherwise it fails at once. */
  async require(kind: GrantKind, value: string, asker: Asker, why = ''): Promise<void> {
    refuseTooLong(value);
    const { client, taskId, forTask } = asker;
    const asked = { kind, value, client, taskId };
    if (this.has(kind, value, client)) return this.audit.record({ ...asked, outcome: 'used' });
    if (forTask && this.audit.was('allowed once', asked)) return;

    const doing = KINDS[kind].doing(value);
    const denial = new HomeswarmError('refused', `${doing} was denied by the user. Do without it.`, {
      plain: { text: `${doing} was denied.` },
    });
    // A model that tries again must not wear the user down.
    if (this.audit.was('denied', asked)) throw denial;
    const answer = await this.#ask({ ...asked, forTask, detail: asker.detail ?? (why || undefined) }, asker);
    this.audit.record({ ...asked, outcome: OUTCOMES[answer] });
    if (answer === 'denied') throw denial;
    if (answer !== 'unanswered') return;
    const refusal = new NeedsGrant(`${why} ${doing} is not allowed yet.`.trim(), { kind, value, client });
    refusal.reported = true;
    throw refusal;
  }

  /** The words of a command that the user has allowed. It never waits. With a task, it is about to be run. */
  allowedCommand(command: string, { client, taskId }: Pick<Asker, 'client' | 'taskId'>): string[] {
    refuseTooLong(command);
    const words = wordsOf(command);
    const need = { kind: 'run', value: command.trim(), client } as const;
    if (!this.has('run', need.value, client))
      throw new NeedsGrant(`${KINDS.run.doing(command)} is not allowed yet. ${RUN_MEANING}`, need);
    if (taskId) this.audit.record({ ...need, taskId, outcome: 'used' });
    return words;
  }

  /** Shows the user what was thrown, if it is a refusal that a grant would lift. */
  report(error: unknown, { client, taskId }: Pick<Asker, 'client' | 'taskId'>): void {
    if (!(error instanceof NeedsGrant) || error.reported) return;
    error.reported = true;
    for (const need of error.needs.slice(0, KEPT_REQUESTS)) {
      const asked = { ...need, client: need.client ?? client, taskId };
      this.requests.raise(asked);
      this.audit.record({ ...asked, outcome: 'refused' });
    }
  }

  /** What the call reaches through a grant is noted, and the task that it starts relies on that. */
  workspaceOf(caller: Caller): Workspace {
    const standing = { home: this.#home, client: caller.client, own: projectFoldersOf(caller) };
    return liveWorkspace(
      standing,
      () => this.list(),
      (use) => this.uses.noteForCall(caller, use),
    );
  }

  /** For a task that finds its files as it goes: the workspace that was stored with it, under the grants of the moment. */
  workspaceFor(taskId: string, { folders, own = folders, client }: Workspace): Workspace {
    return liveWorkspace(
      { home: this.#home, client, own, started: folders },
      () => this.list(),
      (use) => this.uses.keep(taskId, [use]),
    );
  }

  close(): void {
    this.#stored.close();
  }

  /** The user wants it closed, and must not be told that it is while another grant opens it. */
  #notGranted({ kind, value, client }: Need): HomeswarmError {
    const wanted = { kind: holdsPath(kind) && kind !== 'file' ? 'read' : kind, value } as const;
    const other = this.list().find((grant) =>
      unlessThrown(() => gives(grant, { ...wanted, client: client ?? grant.client })),
    );
    if (!other)
      return new HomeswarmError('not_found', `${value} is not allowed now. \`homeswarm allow list\` shows what is.`, {
        plain: { text: `${value} is no longer allowed.` },
      });
    const remedy = `To end that, run: homeswarm allow revoke ${other.kind} ${quoteArgument(other.value)}`;
    return new HomeswarmError('not_found', `Nothing was revoked: ${value} is allowed by another grant.`, {
      remedy,
      plain: { text: `${value} is still allowed, as a part of ${other.value}. Revoke that.` },
    });
  }

  #withdrawn({ kind, value }: Grant, outcome: 'revoked' | 'expired', by?: string): void {
    for (const listener of this.#onWithdrawn) listener();
    this.audit.record({ kind, value, outcome, client: by });
  }

  async #ask(asked: WantedGrant, asker: Asker): Promise<Answer> {
    const { signal, waitSeconds = WAIT_SECONDS } = asker;
    const what = `${REQUEST_WORDS[asked.kind]} ${clip(withoutKeys(asked.value), 200)}`;
    if (this.requests.attended) asker.held?.(`Waiting for permission, in Homeswarm's window, to ${what}`);
    const answer = await this.requests.ask(asked, Math.min(waitSeconds, WAIT_SECONDS), signal);
    asker.held?.();
    signal?.throwIfAborted();
    return answer;
  }
}

function refuseTooLong(value: string): void {
  if (value.length <= GRANT_LENGTH) return;
  throw new HomeswarmError('too_large', `A command may have ${formatCount(GRANT_LENGTH)} characters. Use a script.`);
}
