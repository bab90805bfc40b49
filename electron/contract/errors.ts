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
  | 'no_program'
  | 'bad_key'
  | 'unset_variable';

export interface ErrorData {
  code: ErrorCode;
  message: string;
  reason?: ErrorReason;
}

export interface ErrorDetails extends ErrorOptions {
  reason?: ErrorReason;
  /** Given apart from the problem where a front may have a remedy of its own. */
  remedy?: string;
  /** The end of a program's log, which is for this machine's user alone. */
  log?: string;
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

export const errorFrom = ({ code, message, reason }: ErrorData): HomeswarmError =>
  new HomeswarmError(code, message, { reason });

export const hasReason = (
  error: unknown,
  ...reasons: ErrorReason[]
): error is HomeswarmError & { details: { reason: ErrorReason } } =>
  error instanceof HomeswarmError && reasons.some((reason) => reason === error.details.reason);

export const withoutLog = (error: unknown): string =>
  error instanceof HomeswarmError ? [error.problem, error.details.remedy].filter(Boolean).join(' ') : messageOf(error);

const SQLITE_FULL = 13;

/** Turns anything thrown into a code and a message that can cross a process boundary. */
export function describeError(error: unknown): ErrorData {
  if (error instanceof HomeswarmError)
    return { code: error.code, message: error.message, reason: error.details.reason };
  if (!(error instanceof Error)) return { code: 'failed', message: String(error) };
  const { code, errcode, path } = error as { code?: string; errcode?: number; path?: string };
  if (code === 'ENOSPC' || code === 'EDQUOT' || errcode === SQLITE_FULL) {
    const message = `The disk is full, so ${path ?? 'this'} could not be saved. Free some space and try again.`;
    return { code: 'disk_full', message };
  }
  if (code === 'ERR_MODULE_NOT_FOUND') {
    const message = "Homeswarm's files were replaced while it ran. Run `homeswarm stop`, then try again.";
    return { code: 'unavailable', message };
  }
  return { code: 'failed', message: error.message };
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
