import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { task_id } from '../../../contract/parameters.ts';
import { plural } from '../../../contract/text.ts';
import type { Events } from '../../../platform/events.ts';
import { operationsUsing, type Call } from '../../operations/operation.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { summaryOf } from '../../tasks/tasks.ts';
import { someNames } from '../../workspace/reading/omissions.ts';
import { withoutSecrets } from '../../workspace/secrets/masks.ts';
import { contains } from '../../workspace/workspace.ts';
import type { Guard } from '../../workspace/writing/journal.ts';
import { changedFilesOf } from './changed-files.ts';

type Deps = TaskDeps & { events: Events };

const { command, tool } = operationsUsing<Deps>();

const describe = (verb: string, paths: string[]): string =>
  `${verb} ${plural(paths.length, 'file')}${paths.length === 1 ? `: ${paths[0]}` : '.'}`;

/** Changes the files of a finished task, and tells every front. */
async function changing<Result>(
  id: string,
  { tasks, events, grants, caller }: Deps & Pick<Call, 'caller'>,
  change: (id: string, guard: Guard) => Promise<Result>,
): Promise<Result> {
  const task = tasks.finished(id);
  const workspace = grants.workspaceOf(caller);
  // What the caller may write itself needs no grant of the task's.
  const guard: Guard = (taskId, paths) =>
    grants.uses.refuseClosed(
      taskId,
      paths.filter((path) => !contains(workspace, path, 'write')),
    );
  try {
    return await change(task.id, guard);
  } finally {
    events.emit({ type: 'task', task: summaryOf(tasks.get(id)) });
  }
}

const someOrAll = { id: task_id, paths: z.array(z.string()).min(1).optional() };

/** For the window, which goes file by file. */
export const undoCommands = {
  'changes.list': command({ id: task_id }, ({ id }, call) => changedFilesOf(call, id)),
  'changes.apply': command(someOrAll, ({ id, paths }, call) =>
    changing(id, call, (_, guard) => call.journal.applyProposals(id, guard, paths)),
  ),
  'changes.undo': command(someOrAll, ({ id, paths }, call) =>
    changing(id, call, (_, guard) => call.journal.undo(id, guard, paths)),
  ),
  /** A file as the task leaves it, masked as its diff is, for the lines that the diff leaves out. */
  'changes.text': command({ id: task_id, path: z.string() }, async ({ id, path }, { journal }) => {
    const content = await journal.contentOf(id, path);
    if (content !== undefined) return withoutSecrets(content, path);
    throw new HomeswarmError('not_found', 'The file has changed since, so the rest of it cannot be shown here.');
  }),
};

export const undoTools = {
  apply_task: tool({
    description: 'Write the changes that a task proposed, or that were undone.',
    input: { task_id },
    run: ({ task_id }, call) => changing(task_id, call, (id, guard) => call.journal.applyProposals(id, guard)),
    answer: (paths) => describe('Wrote', paths),
  }),
  undo_task: tool({
    description: 'Restore the files that a task wrote.',
    input: { task_id },
    run: ({ task_id }, call) => changing(task_id, call, (id, guard) => call.journal.undo(id, guard)),
    answer: ({ restored, asBefore }) =>
      describe('Restored', restored) +
      (asBefore.length > 0
        ? `\nThe task's changes were not in, and can still be undone for: ${someNames(asBefore)}`
        : ''),
  }),
};
