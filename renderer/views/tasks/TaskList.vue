<script setup lang="ts">
import { ListChecks, SearchX } from '@lucide/vue';
import { useVirtualizer } from '@tanstack/vue-virtual';
import { computed, ref, toRef, useTemplateRef, watch } from 'vue';
import type { TaskSummary } from '../../../electron/contract/task.ts';
import { plural } from '../../../electron/contract/text.ts';
import { go } from '../../state/route.ts';
import EmptyState from '../../ui/EmptyState.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import { useTaskStretch, type TaskFilter } from './task-stretch.ts';
import TaskRow from './TaskRow.vue';

const ROW_PIXELS = 56;
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

const props = defineProps<{ filter: TaskFilter; openId?: string }>();
const scroller = useTemplateRef('scroller');
const firstRow = ref(0);
/** The row that the keyboard is on. */
const cursor = ref(0);
const stretch = useTaskStretch(toRef(props, 'filter'), firstRow);
const total = computed(() => stretch.value?.total ?? 0);
const taskAt = (row: number): TaskSummary | undefined => stretch.value?.tasks[row - stretch.value.offset];

const virtualizer = useVirtualizer(
  computed(() => ({
    count: total.value,
    getScrollElement: () => scroller.value,
    estimateSize: () => ROW_PIXELS,
    overscan: 6,
  })),
);
const rows = computed(() =>
  virtualizer.value.getVirtualItems().map(({ index, start }) => ({ index, start, task: taskAt(index) })),
);
watch(rows, ([first]) => (firstRow.value = first?.index ?? 0));

// New tasks arrive at the top, and must not push away the rows that someone is reading.
watch(
  () => stretch.value,
  (next, last) => {
    if (!next || !last || !scroller.value) return;
    if (next.filter !== last.filter) return moveTo(0);
    const anchor = last.tasks[firstRow.value - last.offset];
    const found = next.tasks.findIndex(({ id }) => id === anchor?.id);
    const shift = found < 0 || scroller.value.scrollTop === 0 ? 0 : next.offset + found - firstRow.value;
    if (shift === 0) return;
    scroller.value.scrollTop += shift * ROW_PIXELS;
    cursor.value += shift;
  },
  { flush: 'post' },
);

function moveTo(row: number): void {
  cursor.value = Math.max(0, Math.min(total.value - 1, row));
  virtualizer.value.scrollToIndex(cursor.value);
}

function open(row: number): void {
  cursor.value = row;
  const task = taskAt(row);
  if (task) go(`tasks/${task.id}`);
}

function onKey(event: KeyboardEvent): void {
  const step = STEPS[event.key];
  if (step) moveTo(cursor.value + step);
  else if (event.key === 'Enter' || event.key === ' ') open(cursor.value);
  else return;
  event.preventDefault();
}

defineExpose({ focus: () => scroller.value?.focus() });
</script>

<template>
  <WhenLoaded v-slot="{ value }" :live="stretch" :rows="4">
    <div v-if="total > 0" class="card flex min-h-0 flex-1 flex-col overflow-hidden">
      <div
        ref="scroller"
        role="listbox"
        aria-label="Tasks"
        tabindex="0"
        :aria-activedescendant="rows.some(({ index }) => index === cursor) ? `task-row-${cursor}` : undefined"
        class="group bg-card relative min-h-0 flex-1 overflow-y-auto outline-none contain-strict [overflow-anchor:none]"
        @keydown="onKey"
      >
        <div :style="{ height: `${total * ROW_PIXELS}px` }" />
        <!-- The key hands a row that leaves to one that arrives, which is cheaper than making it anew. -->
        <div
          v-for="{ index, start, task } in rows"
          :id="`task-row-${index}`"
          :key="index % rows.length"
          role="option"
          :aria-selected="task !== undefined && task.id === openId"
          :aria-posinset="index + 1"
          :aria-setsize="total"
          :aria-label="task ? undefined : 'Loading'"
          class="hover:bg-well aria-selected:bg-accent-wash outline-accent absolute inset-x-0 top-0 h-14 cursor-pointer border-b -outline-offset-2 contain-strict"
          :class="{ 'group-focus-visible:outline-2': index === cursor }"
          :style="{ transform: `translateY(${start}px)` }"
          @click="open(index)"
        >
          <TaskRow v-if="task" :task />
          <div v-else class="bg-well mx-4 mt-5 h-3 w-1/2 rounded" />
        </div>
      </div>
      <p class="hint relative -mt-px border-t px-4 py-1.5 tabular-nums">{{ plural(total, 'task') }}</p>
    </div>
    <EmptyState
      v-else-if="value.filter.search || value.filter.status"
      class="flex-1"
      :icon="SearchX"
      title="No task matches"
      text="The search looks at titles, files, clients, models and ids."
    />
    <EmptyState
      v-else
      class="flex-1"
      :icon="ListChecks"
      title="No tasks yet"
      text="Work that your clients hand over appears here as it runs. So do the tasks that you start."
      ><a href="#/new" class="button button-primary">Start a task</a></EmptyState
    >
  </WhenLoaded>
</template>
