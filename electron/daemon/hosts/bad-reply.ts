import { HomeswarmError, type ErrorDetails } from '../../contract/errors.ts';

export type Flaw = 'broken off' | 'cut' | 'looping' | 'all reasoning' | 'empty' | 'filtered' | 'invalid';

/** A model answered, but not with something that can be trusted. */
export class BadReply extends HomeswarmError {
  constructor(
    message: string,
    readonly partial: string,
    readonly flaw?: Flaw,
    details?: ErrorDetails,
  ) {
    super('bad_reply', message, { reason: flaw === 'cut' ? 'cut_off' : undefined, ...details });
  }
}
