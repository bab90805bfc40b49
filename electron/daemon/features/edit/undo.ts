import { task_id } from '../../../contract/parameters.ts';
import { plural } from '../../../contract/text.ts';
import type { Events } from '../../../platform/events.ts';
import { operationsUsing } from '../../operations/operation.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { summaryOf } from '../../tasks/tasks.ts';
import { someNames } from '../../workspace/reading/omissions.ts';

type Deps = TaskDeps & { events: Events };

const { tool } = operationsUsing<Deps>();

const describe = (verb: string, paths: string[]): string =>
  `${verb} ${plural(paths.length, 'file')}${paths.length === 1 ? `: ${paths[0]}` : '.'}`;

/** Changes the files of a finished task, and tells every front. */
async function changing<Result>(
  id: string,
  { tasks, events }: Deps,
  change: (id: string) => Promise<Result>,
): Promise<Result> {
  const task = tasks.finished(id);
  try {
    return await change(task.id);
  } finally {
    events.emit({ type: 'task', task: summaryOf(tasks.get(id)) });
  }
}

export const undoTools = {
  apply_task: tool({
    description: 'Write the changes that a task proposed, or that were undone.',
    input: { task_id },
    run: ({ task_id }, call) => changing(task_id, call, (id) => call.journal.applyProposals(id)),
    answer: (paths) => describe('Wrote', paths),
  }),
  undo_task: tool({
    description: 'Restore the files that a task wrote.',
    input: { task_id },
    run: ({ task_id }, call) => changing(task_id, call, (id) => call.journal.undo(id)),
    answer: ({ restored, asBefore }) =>
      describe('Restored', restored) +
      (asBefore.length > 0
        ? `\nThe task's changes were not in, and can still be undone for: ${someNames(asBefore)}`
        : ''),
  }),
};
