import { task_id } from '../../../contract/parameters.ts';
import { plural } from '../../../contract/text.ts';
import type { Events } from '../../../platform/events.ts';
import { operationsUsing } from '../../operations/operation.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { summaryOf } from '../../tasks/tasks.ts';

type Deps = TaskDeps & { events: Events };

const { tool } = operationsUsing<Deps>();

const describe = (verb: string, paths: string[]): string =>
  `${verb} ${plural(paths.length, 'file')}${paths.length === 1 ? `: ${paths[0]}` : '.'}`;

/** Changes the files of a finished task, and tells every front. */
function changing(id: string, { tasks, events }: Deps, change: (id: string) => string[]): string[] {
  const paths = change(tasks.finished(id).id);
  events.emit({ type: 'task', task: summaryOf(tasks.get(id)) });
  return paths;
}

export const undoTools = {
  apply_task: tool({
    description: 'Write the changes that edit_files proposed with apply false.',
    input: { task_id },
    run: ({ task_id }, call) => changing(task_id, call, (id) => call.journal.applyProposals(id)),
    answer: (paths) => describe('Wrote', paths),
  }),
  undo_task: tool({
    description: 'Restore the files that a task wrote.',
    input: { task_id },
    run: ({ task_id }, call) => changing(task_id, call, (id) => call.journal.undo(id)),
    answer: (paths) => describe('Restored', paths),
  }),
};
