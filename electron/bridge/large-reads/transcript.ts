import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { parseJson } from '../../contract/json.ts';

const MARK = /homeswarm-(earlier-)?([0-9a-f]{16})/g;
const COMPACTED = '"subtype":"compact_boundary"';

/** Goes out with a shortened read, and so is found in the transcript of each conversation that holds one. */
export const markOf = (fileId: string): string => `homeswarm-${fileId}`;
/** Stands for it after a compaction, since a fork is not given what came before. */
export const earlierMarkOf = (fileId: string): string => `homeswarm-earlier-${fileId}`;

/** What a conversation held before this process met it: it was resumed or forked, or is a subagent's. */
interface Past {
  /** By file: whether its shortened read came after the last compaction. */
  shortened: Map<string, boolean>;
  firstPrompt?: string;
}

/** Empty when there is no transcript. */
export async function readPast(path: string): Promise<Past> {
  const past: Past = { shortened: new Map() };
  try {
    for await (const line of createInterface({ input: createReadStream(path) })) {
      if (line.includes(COMPACTED)) for (const id of past.shortened.keys()) past.shortened.set(id, false);
      for (const [, earlier, id] of line.matchAll(MARK)) past.shortened.set(id!, !earlier);
      past.firstPrompt ??= promptIn(line);
    }
  } catch {
    // The client has written none yet, or keeps none.
  }
  return past;
}

function promptIn(line: string): string | undefined {
  const { type, message } = (parseJson(line) ?? {}) as { type?: string; message?: { content?: unknown } };
  return type === 'user' && typeof message?.content === 'string' ? message.content : undefined;
}
