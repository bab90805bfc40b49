import { errorFrom, HomeswarmError, type ErrorData } from './errors.ts';

/** `POST /api/<command>` answers with one JSON frame a line: any number of updates, then a result or an error. */
export type Frame = { update: unknown } | { result: unknown } | { error: ErrorData };

/** The daemon went away before it answered. The call can be sent again with the same key. */
export class ConnectionLost extends HomeswarmError {
  constructor(cause?: unknown) {
    super('unavailable', 'The Homeswarm daemon is not answering. Start it with `homeswarm serve`.', {
      cause,
      plain: { text: 'Homeswarm is not running.' },
    });
  }
}

/** Passes on the updates in a response, and returns its result. */
export async function readFrames(chunks: AsyncIterable<string>, onUpdate?: (update: never) => void): Promise<unknown> {
  let last: Frame | undefined;
  let unfinishedLine = '';
  try {
    for await (const chunk of chunks) {
      const lines = chunk.split('\n');
      lines[0] = unfinishedLine + lines[0];
      unfinishedLine = lines.pop()!;
      for (const line of lines) {
        last = JSON.parse(line) as Frame;
        if ('update' in last) onUpdate?.(last.update as never);
      }
    }
  } catch (error) {
    throw new ConnectionLost(error);
  }
  if (last && 'result' in last) return last.result;
  throw last && 'error' in last ? errorFrom(last.error) : new ConnectionLost();
}

/** Runs an operation by name. `Run` is the same with each operation's own types. */
export type Dispatch = (
  name: string,
  input: unknown,
  options?: { onUpdate?: (update: never) => void; signal?: AbortSignal },
) => Promise<unknown>;
