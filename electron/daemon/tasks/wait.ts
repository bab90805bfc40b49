import { HomeswarmError } from '../../contract/errors.ts';
import { isFinished, type Task, type TaskUpdate } from '../../contract/task.ts';
import type { Tasks } from './tasks.ts';

const PROGRESS_EVERY_MS = 2000;
const LONGEST_TIMER_SECONDS = 2_000_000;

/** Answers when the task ends or `seconds` pass. An `owner` cancels the task by cancelling its call. */
export async function waitForTask(
  tasks: Tasks,
  { id, seconds, owner }: { id: string; seconds?: number; owner: boolean },
  { signal, update }: { signal: AbortSignal; update: (update: TaskUpdate) => unknown },
): Promise<Task> {
  const before = tasks.get(id);
  if (isFinished(before)) return before;
  if (before.partial) update({ type: 'text', text: before.partial });

  let stop!: () => void;
  const stopped = new Promise<void>((resolve) => (stop = resolve));
  const unwatch = tasks.watch(id, { owner, onUpdate: update, onFinish: stop });
  const ticker = setInterval(
    () => update({ type: 'progress', message: tasks.get(id).progress ?? 'Finishing' }),
    PROGRESS_EVERY_MS,
  );
  const timer = seconds === undefined ? undefined : setTimeout(stop, Math.min(seconds, LONGEST_TIMER_SECONDS) * 1000);
  signal.addEventListener('abort', stop);
  if (!signal.aborted) await stopped;
  signal.removeEventListener('abort', stop);
  clearTimeout(timer);
  clearInterval(ticker);
  unwatch();

  const cancelled = signal.reason instanceof HomeswarmError && signal.reason.code === 'cancelled';
  if (owner && cancelled && !isFinished(tasks.get(id))) await tasks.cancel(id);
  const after = tasks.get(id);
  if (!isFinished(after)) signal.throwIfAborted();
  return after;
}
