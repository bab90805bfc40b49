import { computed, watch, type Ref } from 'vue';
import type { TaskStatus, TaskSummary } from '../../../electron/contract/task.ts';
import { useLive, type Live } from '../../api/live.ts';
import { run } from '../../api/run.ts';

// Rows are read in blocks around those in view, far enough ahead that a fast scroll seldom outruns them.
const BLOCK = 200;

export interface TaskFilter {
  status?: TaskStatus;
  search: string;
}

/** A stretch of the list: `tasks[0]` is row `offset` of `total`. */
export interface Stretch {
  filter: TaskFilter;
  offset: number;
  tasks: TaskSummary[];
  total: number;
}

/** Keeps the tasks around `firstRow` current, however long the list is. */
export function useTaskStretch(filter: Ref<TaskFilter>, firstRow: Ref<number>): Live<Stretch> {
  const start = computed(() => Math.max(0, Math.floor(firstRow.value / BLOCK) - 1) * BLOCK);
  const live = useLive(async () => {
    const asked = { filter: filter.value, offset: start.value };
    return { ...asked, ...(await run('tasks.list', { ...asked.filter, offset: asked.offset, limit: 3 * BLOCK })) };
  }, ['task']);
  watch([filter, start], live.reload);
  return live;
}
