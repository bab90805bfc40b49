import { scanItems } from '../../../workspace/reading/items.ts';
import type { ScannedFile } from '../../../workspace/reading/scan.ts';
import type { Source } from '../../../workspace/reading/source.ts';
import { readerOf, Unreadable, type Field, type Value } from './fields.ts';
import { keyOf } from './query.ts';
import { ownCopy, Room, Total } from './totals.ts';

const COMMONEST = 5;

export interface Column {
  field: Field;
  filled: number;
  unreadable: number;
  /** Of numbers and times. */
  range?: [least: Value, most: Value];
  average?: number;
  /** Of text: how many different values were held, and the commonest with their counts. */
  distinct: number;
  commonest: [value: string, count: number][];
  /** It has more different values than can be held. */
  isOverfull: boolean;
}

/** Goes through every row once, for what each column holds. */
export async function run(request: {
  sources: Source[];
  match?: string;
  fields: Field[];
}): Promise<{ files: ScannedFile[]; rows: number; columns: Column[] }> {
  const pattern = request.match === undefined ? undefined : new RegExp(request.match, 'm');
  const room = new Room();
  const tallies = request.fields.map((field) => {
    const kinds = { number: ['min', 'max', 'avg'], time: ['min', 'max'], text: [] } as const;
    const totals = kinds[field.type].map((kind) => new Total({ where: [], measure: { kind, field } }));
    const counts = new Map<string, number>();
    return { field, read: readerOf(field), totals, counts, filled: 0, unreadable: 0, isOverfull: false };
  });
  let rows = 0;
  const files = await scanItems(request.sources, (item) => {
    if (pattern && !pattern.test(item.text)) return;
    rows++;
    for (const tally of tallies) {
      const value = tally.read(item);
      if (value instanceof Unreadable) tally.unreadable++;
      if (value === undefined || value instanceof Unreadable) continue;
      tally.filled++;
      for (const total of tally.totals) total.add(value, room);
      if (tally.field.type !== 'text') continue;
      const key = keyOf(value);
      const count = tally.counts.get(key);
      if (count) tally.counts.set(key, count + 1);
      else if (room.forKey(key)) tally.counts.set(ownCopy(key), 1);
      else tally.isOverfull = true;
    }
  });
  const columns = tallies.map(
    ({ field, totals: [least, most, average], counts, filled, unreadable, isOverfull }): Column => ({
      ...{ field, filled, unreadable, isOverfull, distinct: counts.size },
      range: least && filled > 0 ? [least.figure, most!.figure] : undefined,
      average: filled > 0 ? (average?.figure as number | undefined) : undefined,
      commonest: [...counts].sort((a, b) => b[1] - a[1]).slice(0, COMMONEST),
    }),
  );
  return { files, rows, columns };
}
