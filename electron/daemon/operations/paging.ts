import { LIMITS } from '../../contract/limits.ts';
import type { ToolResult } from '../../contract/tool-listing.ts';
import type { Call } from './operation.ts';

// Leaves room for the notes that go with a result.
export const RESULT_ROOM = LIMITS.resultCharacters - 500;
/**
 * The tools that `homeswarm as …` replaces have no pages, so their callers meet one only when a list is huge.
 * @limit {characters} One page of a list under `homeswarm as …`
 */
const WHOLE_ROOM = 200_000;

type Reader = Pick<Call, 'policy'>;

/** As many of `items` as a result holds, as a JSON array. `items` starts at `offset` in a list of `total`. */
export function page(items: unknown[], offset: number, total: number, reader?: Reader): ToolResult {
  const room = reader?.policy.wholeResults ? WHOLE_ROOM : RESULT_ROOM;
  const shown: string[] = [];
  let size = 0;
  for (const item of items) {
    const json = JSON.stringify(item);
    size += json.length + 1;
    if (size > room && shown.length > 0) break;
    shown.push(json);
  }
  const end = offset + shown.length;
  const more =
    end < total ? [`Items ${offset + 1} to ${end} of ${total}. For more, call again with offset ${end}.`] : [];
  return { texts: [`[${shown.join(',')}]`, ...more] };
}

export const pageOf = (all: unknown[], offset: number, reader?: Reader): ToolResult =>
  page(all.slice(offset), offset, all.length, reader);

export const timeOf = (milliseconds?: number): string | undefined =>
  milliseconds === undefined ? undefined : new Date(milliseconds).toISOString();
