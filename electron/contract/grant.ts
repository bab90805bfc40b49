/**
 * `read` holds a file or a folder, `write` one file, and `folder` a folder to read and write in. `run` holds a program
 * and the start of its arguments, such as `npm test`, and `server` a whole command line. `fetch` holds a host. `file`
 * opens a secret-looking file, or one that makes other programs run code, to agents. `tool` holds a tool server's name,
 * or one of its tools as `<server>__<tool>`. `unconfined` holds a command like `run`, and lifts the sandbox for it.
 */
export const GRANT_KINDS = ['read', 'write', 'folder', 'run', 'unconfined', 'fetch', 'server', 'file', 'tool'] as const;
export type GrantKind = (typeof GRANT_KINDS)[number];

/** The kinds whose value is a path. */
export const holdsPath = (kind: GrantKind): boolean => ['read', 'write', 'folder', 'file'].includes(kind);

/** The kinds whose value is a command line. */
export const holdsCommand = (kind: GrantKind): boolean => ['run', 'unconfined', 'server'].includes(kind);

/** @limit {characters} A command or a grant */
export const GRANT_LENGTH = 8000;
/** @limit Entries in the audit list */
export const KEPT_AUDIT_ENTRIES = 5000;
/** @limit {seconds} The longest `--for` */
export const LONGEST_GRANT_SECONDS = 366 * 86_400;

export interface Grant {
  kind: GrantKind;
  value: string;
  createdAt: number;
  /** The one client that it is for, by the name that the client gives itself. Left out, it is for all. */
  client?: string;
  /** Left out, it lasts until it is revoked. */
  expiresAt?: number;
}

/** A path that a call lacked, and that the user may allow with one answer. */
export type PathNeed = Pick<Grant, 'kind' | 'value'>;

/** How a grant is narrowed. */
export interface GrantTerms {
  client?: string;
  seconds?: number;
}

/** The least that some work needs and lacks. */
export interface GrantRequest extends Omit<Grant, 'expiresAt'> {
  taskId?: string;
  /** What helps to judge it, such as the whole address of a fetch. */
  detail?: string;
  /** Work is held up until the user answers. Otherwise it has been refused already. */
  waiting?: boolean;
  /** To allow it once is to allow it for the rest of its task. */
  forTask?: boolean;
  /** It opens the home folder or a whole disk, so one click does not grant it. */
  isWide?: boolean;
}

/** What a request is granted on unless the user chooses otherwise. A tool server is shared, and is kept. */
export const usualTerms = ({ kind, client }: Pick<GrantRequest, 'kind' | 'client'>): GrantTerms =>
  kind === 'server' ? {} : { client: client || undefined, seconds: holdsPath(kind) ? 86_400 : undefined };

/** The lengths that the window and the tray offer, by their seconds. */
export const GRANT_SPANS: Record<number, string> = { 3600: 'an hour', 86_400: 'a day', 2_592_000: '30 days' };

/** What a button that grants says. */
export const allowLabel = ({ seconds }: GrantTerms): string =>
  seconds ? `Allow for ${GRANT_SPANS[seconds]}` : 'Always allow';

/**
 * The user `granted`, `revoked` or `denied` it, or it `expired`. Work `used` a grant, was `allowed once`, or was
 * `refused` for want of one.
 */
export type AuditOutcome = 'granted' | 'revoked' | 'expired' | 'denied' | 'used' | 'allowed once' | 'refused';

export interface AuditEntry {
  seq: number;
  at: number;
  kind: GrantKind;
  value: string;
  outcome: AuditOutcome;
  client?: string;
  taskId?: string;
}

/** What it means to allow a command, said wherever that is asked for. */
export const RUN_MEANING =
  "It runs code that a model may have changed: in the sandbox, or with the account's full rights where there is none, as on Windows.";

/** The same for this machine, given why it has no sandbox. */
export const runMeaningHere = (lack: string | null): string =>
  lack
    ? `${lack} As the check of an edit, an allowed command runs code that a model has just changed, with your rights and without asking again.`
    : 'An allowed command runs in the sandbox: it writes only in the workspace, reads no keys and reaches only allowed hosts.';

/** What follows "wants to". */
export const REQUEST_WORDS: Record<GrantKind, string> = {
  read: 'read',
  write: 'read and write the file',
  folder: 'read and write files in',
  run: 'run',
  unconfined: 'run without the sandbox',
  fetch: 'fetch from',
  server: 'start the tool server',
  file: 'use the protected file',
  tool: 'call the tool',
};

/** A model chose it, so nothing in it may be invisible or reorder what the user reads. */
export const visibly = (value: string): string =>
  value.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
