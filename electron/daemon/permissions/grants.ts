import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import type { Caller } from '../../contract/caller.ts';
import type { Grant, GrantKind, GrantRequest } from '../../contract/commands/grants.ts';
import { HomeswarmError } from '../../contract/errors.ts';
import type { Events } from '../events.ts';
import type { Database } from '../store/database.ts';
import { wordsOf } from './command-line.ts';
import { NeedsGrant } from './needs-grant.ts';
import { isInside, realPath } from './paths.ts';
import { canBeProject } from './rules.ts';
import { isDirectory, type Workspace } from './workspace.ts';

const KEPT_REQUESTS = 20;

/** What the user has allowed, and what callers were refused for want of it. */
export class Grants {
  #requests: GrantRequest[] = [];
  readonly #home: string;

  constructor(
    private readonly database: Database,
    private readonly events: Events,
    home: string,
  ) {
    this.#home = realPath(home);
  }

  list(): Grant[] {
    return this.database.all<Grant>('SELECT kind, value, created_at AS createdAt FROM grants ORDER BY rowid');
  }

  add(kind: GrantKind, given: string): Grant {
    if (kind === 'folder' && !(isAbsolute(given) && isDirectory(given))) {
      throw new HomeswarmError('invalid', `${given} is not a folder. Give the full path of one that exists.`);
    }
    if (kind === 'run') wordsOf(given);
    const grant = { kind, value: kind === 'folder' ? realPath(given) : given.trim(), createdAt: Date.now() };
    this.database.run('INSERT OR IGNORE INTO grants VALUES (?, ?, ?)', kind, grant.value, grant.createdAt);
    this.#keepRequests((request) => request.kind !== kind || !covers(grant, request.value));
    return grant;
  }

  /** The words of a command that the user has allowed. */
  allowedCommand(command: string): string[] {
    const words = wordsOf(command);
    if (this.list().some((grant) => grant.kind === 'run' && covers(grant, command))) return words;
    throw new NeedsGrant(`Running "${command}" is not allowed yet.`, 'run', command.trim());
  }

  revoke(kind: GrantKind, value: string): void {
    if (
      this.database.run('DELETE FROM grants WHERE kind = ? AND value IN (?, ?)', kind, value, realPath(value)) === 0
    ) {
      throw new HomeswarmError('not_found', `${value} is not allowed now. \`homeswarm allow list\` shows what is.`);
    }
    this.events.emit({ type: 'changed', topic: 'grants' });
  }

  requests(): GrantRequest[] {
    return this.#requests;
  }

  request(kind: GrantKind, value: string, client?: string): void {
    if (this.#requests.some((request) => request.kind === kind && request.value === value)) return;
    this.#requests = [{ kind, value, client, createdAt: Date.now() }, ...this.#requests].slice(0, KEPT_REQUESTS);
    this.events.emit({ type: 'changed', topic: 'grants' });
    this.events.emit({
      type: 'attention',
      topic: 'grants',
      message: `${client ?? 'A client'} wants to ${kind === 'run' ? 'run' : 'use'} ${value}.`,
    });
  }

  dismiss(kind: GrantKind, value: string): void {
    this.#keepRequests((request) => request.kind !== kind || request.value !== value);
  }

  workspaceOf(caller: Caller): Workspace {
    const userHome = realPath(homedir());
    const own = caller.folders
      .filter(({ path }) => isAbsolute(path) && isDirectory(path))
      .map(({ path, chosen }) => ({ path: realPath(path), chosen }))
      .filter(({ path, chosen }) => chosen || canBeProject(path, userHome, process.platform))
      .map(({ path }) => path);
    const allowed = this.list().flatMap(({ kind, value }) => (kind === 'folder' ? value : []));
    return { folders: [...new Set([...own, ...allowed])], home: this.#home };
  }

  #keepRequests(keep: (request: GrantRequest) => boolean): void {
    this.#requests = this.#requests.filter(keep);
    this.events.emit({ type: 'changed', topic: 'grants' });
  }
}

function covers({ kind, value }: Grant, wanted: string): boolean {
  if (kind === 'folder') return isInside(value, wanted);
  const words = wordsOf(wanted);
  return wordsOf(value).every((word, index) => word === words[index]);
}
