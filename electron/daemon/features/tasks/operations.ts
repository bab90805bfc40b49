import * as z from 'zod';
import { HomeswarmError } from '../../../contract/errors.ts';
import { offset, task_id } from '../../../contract/parameters.ts';
import { isFinished, TASK_STATUSES, type TaskSummary, type TaskUpdate } from '../../../contract/task.ts';
import { clip, head, plural } from '../../../contract/text.ts';
import { noteOf } from '../../agent/report.ts';
import { operationsUsing } from '../../operations/operation.ts';
import { page, RESULT_ROOM } from '../../operations/paging.ts';
import { follow, taskFields, taskJson } from '../../operations/task-results.ts';
import type { TaskStore } from '../../store/tasks.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import { pathsOf } from '../../tasks/subject.ts';
import { waitForTask } from '../../tasks/wait.ts';

type Deps = TaskDeps & { taskStore: TaskStore };

const DEFAULT_WAIT_SECONDS = 120;
const LISTED_RESULT_CHARACTERS = 200;

const { command, streaming, tool } = operationsUsing<Deps>();

const id = z.string();

function list(
  filter: Parameters<TaskStore['list']>[0],
  { tasks, taskStore }: Deps,
): { tasks: TaskSummary[]; total: number } {
  const found = taskStore.list(filter);
  return { ...found, tasks: found.tasks.map((task) => tasks.current(task)) };
}

export const taskCommands = {
  /** A task for the window, with the files that it quotes. Records and changes have commands of their own. */
  'tasks.get': command({ id }, ({ id }, { tasks }) => {
    const { changes, findings, notes, ...task } = tasks.get(id);
    const subject = tasks.subjectOf(id);
    const quoted = findings?.excerpts?.map(({ label }) => label) ?? task.citations?.map(({ path }) => path) ?? [];
    return {
      ...task,
      subject,
      paths: pathsOf(subject, quoted),
      hasChanges: task.files !== undefined || Boolean(changes?.length),
      findings: findings && { ...findings, records: findings.records && { count: findings.records.count } },
      // The changes themselves are shown, in the state that they are in now.
      notes: notes.filter((note) => !changes || note !== noteOf(changes)),
    };
  }),
  /** What the task was asked to do, as it was stored. */
  'tasks.input': command({ id }, ({ id }, { tasks, taskStore }) => taskStore.input(tasks.get(id).id)),
  /** Answers when the task ends or `seconds` pass. An `owner` cancels the task by cancelling the call. */
  'tasks.wait': streaming<TaskUpdate>()(
    { id, seconds: z.number().nonnegative().optional(), owner: z.boolean().default(false) },
    (input, call) => waitForTask(call.tasks, input, call),
  ),
  /** Newest first. */
  'tasks.list': command(
    {
      status: z.enum(TASK_STATUSES).optional(),
      search: z.string().optional(),
      offset: z.int().nonnegative().default(0),
      limit: z.int().positive().max(1000).default(100),
    },
    (filter, call) => list({ ...filter, withUsersOwn: true }, call),
  ),
  /**
   * Runs a finished task's input again, as a new task. An edit or an output file is only proposed. A question that has
   * given only its estimate goes ahead with `confirm` or `maxMinutes`, and one that was declined with `backend`.
   */
  'tasks.retry': command(
    {
      id,
      confirm: z.boolean().optional(),
      maxMinutes: z.number().positive().optional(),
      backend: z.string().optional(),
    },
    ({ id, ...changes }, { caller, tasks, taskStore, grants }) => {
      const { kind, title, backend } = tasks.finished(id);
      for (const use of grants.uses.ofTask(id)) grants.uses.noteForCall(caller, use);
      return tasks.start(caller, () => ({
        ...{ kind, title, backend },
        subject: { folder: undefined, ...tasks.subjectOf(id) },
        input: { ...(taskStore.input(id) as object), ...changes, apply: false },
      }));
    },
  ),
};

export const taskTools = {
  wait_task: tool({
    description: 'Wait for a task and get its result.',
    readOnly: true,
    alwaysLoad: true,
    input: { task_id, timeout_seconds: z.number().nonnegative().optional() },
    run: async ({ task_id: id, timeout_seconds: asked }, call) => {
      const patience = call.patienceLeft();
      const timeout = asked ?? (patience === undefined ? DEFAULT_WAIT_SECONDS : Infinity);
      const task = await follow(call, id, Math.min(timeout, patience ?? Infinity), false);
      // Running out of patience is ordinary. Only the caller's own, shorter limit is an error.
      if (isFinished(task) || (patience !== undefined && patience <= timeout)) return taskJson(task, call);
      throw new HomeswarmError(
        'unavailable',
        `timed out after ${timeout}s; the task keeps running. snapshot=${taskJson(task, call)}`,
      );
    },
  }),
  cancel_task: tool({
    description: 'Stop a task.',
    input: { task_id },
    run: async ({ task_id }, { tasks }) => {
      await tasks.cancel(task_id);
      const { files, notes } = tasks.get(task_id);
      if (files !== 'applied') return { left: [] };
      return { left: notes.length > 0 ? notes : ['It has written files. undo_task restores them.'] };
    },
    answer: ({ left }) => ['cancelled', ...left].join('\n'),
  }),
  task_status: tool({
    description: "A task's state and, once finished, its result. Does not wait.",
    readOnly: true,
    input: { task_id },
    run: ({ task_id }, { tasks }) => tasks.get(task_id),
    answer: taskJson,
  }),
  list_tasks: tool({
    description: 'Tasks, newest first, with the start of each result.',
    readOnly: true,
    input: { status: z.enum(TASK_STATUSES).optional(), offset },
    run: ({ status, offset }, call) => {
      const { tasks, total } = list({ status, offset, limit: 60 }, call);
      const listed = tasks.map((task) => {
        const { result, error } = call.tasks.get(task.id);
        return { ...taskFields({ ...task, error }, call), result: result && clip(result, LISTED_RESULT_CHARACTERS) };
      });
      return page(listed, offset, total);
    },
  }),
  read_result: tool({
    description: 'Read on in a result that was too long to return whole.',
    readOnly: true,
    input: { result_id: z.string(), offset },
    run: ({ result_id: id, offset }, { savedResults }) => {
      const rest = savedResults.read(id).slice(offset);
      const text = head(rest, RESULT_ROOM);
      const more = `${plural(rest.length - text.length, 'character')} remain. Continue with offset ${offset + text.length}.`;
      return { texts: text.length < rest.length ? [text, more] : [text] };
    },
  }),
};
