import { onScopeDispose, ref, type Ref } from 'vue';
import { isFinished, type TaskUpdate } from '../../../electron/contract/task.ts';
import { onEvent } from '../../api/events.ts';
import { useLive, type Live } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import type { ShownTask } from '../results/shown-task.ts';

export interface FollowedTask {
  task: Live<ShownTask>;
  /** What the model has written so far. */
  text: Ref<string>;
  progress: Ref<string | undefined>;
}

/** One task, and its output as it is written. */
export function useTask(id: string): FollowedTask {
  const text = ref('');
  const progress = ref<string>();
  let waiting: AbortController | undefined;
  let disposed = false;

  function onUpdate(update: TaskUpdate): void {
    if (update.type === 'text' && !text.value) progress.value = 'Writing';
    if (update.type === 'text') text.value += update.text;
    if (update.type === 'progress') progress.value = update.message;
    if (update.type === 'step') {
      // An agent's text belongs to the round that has just ended.
      text.value = '';
      task.reload();
    }
    if (update.type === 'restart') [text.value, progress.value] = ['', update.reason];
  }

  // tasks.wait begins with the text so far, so no piece is missed or shown twice.
  function follow(): void {
    waiting = new AbortController();
    text.value = '';
    const onEnd = (): void => (waiting = undefined);
    run('tasks.wait', { id }, { onUpdate, signal: waiting.signal }).then(task.reload).then(onEnd, onEnd);
  }

  const task = useLive(async () => {
    const current = await run('tasks.get', { id });
    progress.value = current.progress;
    if (!isFinished(current) && !waiting && !disposed) follow();
    return current;
  });
  onEvent((event) => event.type === 'task' && event.task.id === id && task.reload());
  // Only a finished task shows its ledger.
  onEvent((event) => event.type === 'changed' && event.topic === 'ledger' && !waiting && task.reload());
  onScopeDispose(() => {
    disposed = true;
    waiting?.abort();
  });
  return { task, text, progress };
}
