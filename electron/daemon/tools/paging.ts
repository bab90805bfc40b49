import type { ToolResult } from '../../contract/commands/daemon.ts';
import { LIMITS } from '../../contract/limits.ts';

// Leaves room for the notes that go with a result.
export const RESULT_ROOM = LIMITS.resultCharacters - 500;

/** As many of `items` as a result holds, as a JSON array. `items` starts at `offset` in a list of `total`. */
export function page(items: unknown[], offset: number, total: number): ToolResult {
  const shown: string[] = [];
  let size = 0;
  for (const item of items) {
    const json = JSON.stringify(item);
    size += json.length + 1;
    if (size > RESULT_ROOM && shown.length > 0) break;
    shown.push(json);
  }
  const end = offset + shown.length;
  const more =
    end < total ? [`Items ${offset + 1} to ${end} of ${total}. For more, call again with offset ${end}.`] : [];
  return { texts: [`[${shown.join(',')}]`, ...more] };
}

export const pageOf = (all: unknown[], offset: number): ToolResult => page(all.slice(offset), offset, all.length);

export const timeOf = (milliseconds?: number): string | undefined =>
  milliseconds === undefined ? undefined : new Date(milliseconds).toISOString();
