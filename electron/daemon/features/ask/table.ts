import * as z from 'zod';
import { HomeswarmError, unlessThrown } from '../../../contract/errors.ts';
import type { ShownRecord } from '../../../contract/findings.ts';
import { operationsUsing } from '../../operations/operation.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { pathsOf } from '../../tasks/subject.ts';
import { serialise, type Row } from './records.ts';

const BY_TEXT = new Intl.Collator('en', { numeric: true });

const { command } = operationsUsing<TaskDeps>();

const id = z.string();

function recordsOf({ tasks, savedResults }: TaskDeps, taskId: string): { kept: ShownRecord[]; count: number } {
  const { first = [], count = 0, savedAs } = tasks.get(taskId).findings?.records ?? {};
  const saved = savedAs && unlessThrown(() => savedResults.read(savedAs));
  return { kept: saved ? (JSON.parse(saved) as ShownRecord[]) : first, count };
}

/** A cell of a table is text, also when it holds -3 or 2.5. */
function compare(a: unknown, b: unknown): number {
  const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value ?? ''));
  const numberOf = (value: unknown): number => (textOf(value).trim() ? Number(textOf(value)) : NaN);
  const [first, second] = [numberOf(a), numberOf(b)];
  if (isNaN(first) !== isNaN(second)) return isNaN(first) ? 1 : -1;
  return isNaN(first) ? BY_TEXT.compare(textOf(a), textOf(b)) : first - second;
}

/** In the shape that an output file has. */
const rowOf = ({ fields, source, unchecked, conflicts }: ShownRecord): Row => ({
  ...fields,
  ...(source && { _file: source.label }),
  ...(source?.line && { _line: source.line }),
  ...(source?.place && { _place: source.place }),
  ...(unchecked && { _unchecked: unchecked }),
  ...(conflicts && { _conflicts: conflicts }),
});

export const tableCommands = {
  /** A page of a task's records. `kept` is less than `count` where only the first were stored. */
  'tasks.records': command(
    {
      id,
      offset: z.int().nonnegative(),
      limit: z.int().positive().max(500),
      sort: z.strictObject({ column: z.string(), isDescending: z.boolean() }).optional(),
    },
    ({ id, offset, limit, sort }, deps) => {
      const { kept, count } = recordsOf(deps, id);
      const columns = [...new Set(kept.flatMap(({ fields }) => Object.keys(fields)))];
      const sorted = sort
        ? kept.toSorted((a, b) => (sort.isDescending ? -1 : 1) * compare(a.fields[sort.column], b.fields[sort.column]))
        : kept;
      const records = sorted.slice(offset, offset + limit);
      const labels = records.flatMap(({ source }) => source?.label ?? []);
      return { columns, records, offset, count, kept: kept.length, paths: pathsOf(deps.tasks.subjectOf(id), labels) };
    },
  ),
  /** The text of a file that holds all of them. */
  'tasks.recordsAs': command({ id, format: z.enum(['csv', 'json']) }, ({ id, format }, deps) => {
    const { kept, count } = recordsOf(deps, id);
    if (kept.length < count)
      throw new HomeswarmError('not_found', 'Only the first of these records were kept. Run the task again.');
    // Without the mark, Excel takes the file for the system's own code page.
    return (format === 'csv' ? '\uFEFF' : '') + serialise(kept.map(rowOf), `records.${format}`);
  }),
};
