import { WINDOW_CLIENT } from '../../../contract/client.ts';
import { unlessThrown } from '../../../contract/errors.ts';
import type { Findings, Records, ShownExcerpt, ShownRecord } from '../../../contract/findings.ts';
import type { Citation } from '../../../contract/task.ts';
import { linesOf, type Shown } from '../../inference/answers/excerpts.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { positionIn } from '../../workspace/reading/passage.ts';
import type { Answer } from './job.ts';
import type { Row } from './records.ts';

/** What a task keeps of its records in its own row, which every look at the task reads. */
const KEPT = { records: 200, characters: 30_000 };

/** The answer as facts, for the window. */
export function findingsOf(deps: TaskDeps, task: ActiveTask, answer: Answer, coverage: string): Findings {
  const { rows, ...shown } = answer.shown;
  return {
    ...shown,
    records: rows?.length ? keptRecords(deps, task, rows) : undefined,
    coverage,
    isPartial: answer.isPartial,
  };
}

/** A client has been given all of its records. The user has only the window, so theirs are saved whole. */
function keptRecords({ savedResults }: TaskDeps, task: ActiveTask, rows: Row[]): Records {
  let room = KEPT.characters;
  const first = rows
    .slice(0, KEPT.records)
    .map(shownRecord)
    .filter((record) => (room -= JSON.stringify(record).length) >= 0);
  const saveAll = (): string => savedResults.save(JSON.stringify(rows.map(shownRecord)), task.id).id;
  const savedAs = first.length < rows.length && task.client === WINDOW_CLIENT ? unlessThrown(saveAll) : undefined;
  return { count: rows.length, first, savedAs };
}

/** A table of the user's may have columns of the same names as our own marks, so each is taken only in our shape. */
function shownRecord(row: Row): ShownRecord {
  const { _file: label, _line: line, _place: place, _unchecked, _conflicts, _empty, ...fields } = row;
  if (typeof label !== 'string') return { fields: row };
  const names = (given: unknown): string[] | undefined => (Array.isArray(given) ? given.map(String) : undefined);
  return {
    fields: _empty === true ? {} : fields,
    source: {
      label,
      line: typeof line === 'number' ? line : undefined,
      place: typeof place === 'string' ? place : undefined,
    },
    // With no line, the source holds none of its values.
    unchecked: line === null ? Object.keys(fields) : names(_unchecked),
    conflicts: names(_conflicts),
  };
}

export function shownExcerpt(excerpt: Shown, cited: Pick<Citation, 'path' | 'line'>[] = []): ShownExcerpt {
  const { label, header, firstLine, within, isCut } = excerpt;
  const lines = linesOf(excerpt).map((text, index) => {
    const { line: number } = positionIn(excerpt, index);
    return { number, text, isCited: cited.some(({ path, line }) => path === label && line === number) || undefined };
  });
  const context = [positionIn(excerpt, 0).place, within, isCut && 'part of a long line'].filter(Boolean).join(', ');
  return {
    label,
    lines,
    within: context || undefined,
    header: header && header.line < firstLine ? header.text : undefined,
  };
}
