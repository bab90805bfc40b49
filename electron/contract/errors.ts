import type { Plain } from './plain.ts';

/** What kind of failure it is, for code to branch on. People and models read the message. */
export type ErrorCode =
  | 'invalid' // the input is wrong
  | 'not_found'
  | 'refused' // a trust rule forbids it
  | 'too_large'
  | 'unavailable' // something that we depend on is missing, down or paused
  | 'bad_reply' // a model answered, but not with something that can be trusted
  | 'disk_full'
  | 'cancelled'
  | 'failed';

/** Tells apart the failures of one code that some other code treats differently. */
export type ErrorReason =
  | 'no_backend' // no model can take the work now
  | 'unknown_backend' // the one that was named is unknown, and others are usable
  | 'cut_off' // the reply reached its length limit
  | 'wide_grant' // it opens the home folder or a whole disk, and the user has not confirmed that
  | 'declined' // the model failed its trials of such work, and the call did not name it
  | 'no_program'
  | 'bad_key'
  | 'unset_variable';

export interface ErrorData {
  code: ErrorCode;
  message: string;
  reason?: ErrorReason;
  /** Absent where the message suits a person at the window too. */
  plain?: Plain;
}

export interface ErrorDetails extends ErrorOptions {
  reason?: ErrorReason;
  /** Given apart from the problem where a front may have a remedy of its own. */
  remedy?: string;
  /** The end of a program's log, which is for this machine's user alone. */
  log?: string;
  /** For the window, in place of the remedy. Its text is the problem, unless it has another. */
  plain?: Partial<Plain>;
}

/** A failure that we expected. Its message names the problem, then the remedy. */
export class HomeswarmError extends Error {
  constructor(
    readonly code: ErrorCode,
    readonly problem: string,
    readonly details: ErrorDetails = {},
  ) {
    super([problem, details.remedy, details.log].filter(Boolean).join(' '), details);
  }
}

export const errorFrom = ({ code, message, reason, plain }: ErrorData): HomeswarmError =>
  new HomeswarmError(code, message, { reason, plain });

export const hasReason = (
  error: unknown,
  ...reasons: ErrorReason[]
): error is HomeswarmError & { details: { reason: ErrorReason } } =>
  error instanceof HomeswarmError && reasons.some((reason) => reason === error.details.reason);

export const withoutLog = (error: unknown): string =>
  error instanceof HomeswarmError ? [error.problem, error.details.remedy].filter(Boolean).join(' ') : messageOf(error);

const SQLITE_FULL = 13;

const notPermitted = (path: string): string => `The system does not let Homeswarm use ${path}. Check who may open it.`;
const FILE_FAULTS: Record<string, (path: string) => string> = {
  EACCES: notPermitted,
  EPERM: notPermitted,
  EROFS: (path) => `${path} is on a disk that cannot be written.`,
  EBUSY: (path) => `Another program is using ${path}. Close it there, and try again.`,
  ENOENT: (path) => `${path} is not there.`,
};

/** Turns anything thrown into a code and a message that can cross a process boundary. */
export function describeError(error: unknown): ErrorData {
  if (error instanceof HomeswarmError) {
    const { code, message, problem, details } = error;
    const text = details.plain ? problem : withoutLog(error);
    const plain = details.plain || details.log ? { text, detail: details.log, ...details.plain } : undefined;
    return { code, message, reason: details.reason, plain };
  }
  if (!(error instanceof Error)) return { code: 'failed', message: String(error) };
  const { code, errcode, path } = error as { code?: string; errcode?: number; path?: string };
  if (code === 'ENOSPC' || code === 'EDQUOT' || errcode === SQLITE_FULL) {
    const message = `The disk is full, so ${path ?? 'this'} could not be saved. Free some space and try again.`;
    return { code: 'disk_full', message };
  }
  if (code === 'ERR_MODULE_NOT_FOUND') {
    const message = "Homeswarm's files were replaced while it ran. Run `homeswarm stop`, then try again.";
    const text = "Homeswarm's files were replaced while it ran. Quit it, and open it again.";
    return { code: 'unavailable', message, plain: { text } };
  }
  const text = path && FILE_FAULTS[code ?? '']?.(path);
  const plain: Plain = text
    ? { text }
    : { text: 'Something unexpected went wrong.', mend: 'read_log', detail: error.message };
  return { code: 'failed', message: error.message, plain };
}

export function plainOf(error: unknown): Plain {
  const { message, plain } = describeError(error);
  return plain ?? { text: message };
}

/** The same failure with more words around it, for each of its readers. */
export function reworded(error: unknown, around: (said: string) => string, code?: ErrorCode): HomeswarmError {
  const { message, plain, ...kind } = describeError(error);
  const details = { cause: error, plain: plain && { ...plain, text: around(plain.text) } };
  return new HomeswarmError(code ?? kind.code, around(message), details);
}

export const messageOf = (error: unknown): string => describeError(error).message;

/** The `code` of a system error, such as `ENOENT`. */
export const systemCodeOf = (error: unknown): string | undefined => (error as { code?: string } | undefined)?.code;

/** What `step` returns, or undefined when it throws. */
export function unlessThrown<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
