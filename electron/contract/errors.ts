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

export interface ErrorData {
  code: ErrorCode;
  message: string;
}

/** A failure that we expected. Its message names the cause, then the remedy. */
export class HomeswarmError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

const SQLITE_FULL = 13;

/** Turns anything thrown into a code and a message that can cross a process boundary. */
export function describeError(error: unknown): ErrorData {
  if (error instanceof HomeswarmError) return { code: error.code, message: error.message };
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
