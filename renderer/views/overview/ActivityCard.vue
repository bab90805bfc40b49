<script setup lang="ts">
import { useIntervalFn } from '@vueuse/core';
import { computed } from 'vue';
import { isFinished } from '../../../electron/contract/task.ts';
import { formatCount } from '../../../electron/contract/text.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { useDownloads, useStatus } from '../../state/daemon.ts';
import { facts } from '../../ui/format.ts';
import PageSection from '../../ui/PageSection.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import DownloadRow from '../models/DownloadRow.vue';
import TaskRow from '../tasks/TaskRow.vue';

const SHOWN_TASKS = 3;
const PROGRESS_EVERY_MS = 2000;

const status = useStatus();
const downloads = useDownloads();

/** A long task stays in view, however many have come and gone since it began. */
const tasks = useLive(async () => {
  const lists = await Promise.all(
    (['running', undefined] as const).map((status) => run('tasks.list', { status, limit: SHOWN_TASKS })),
  );
  return [...new Map(lists.flatMap((list) => list.tasks).map((task) => [task.id, task])).values()].slice(
    0,
    SHOWN_TASKS,
  );
}, ['task']);
useIntervalFn(() => document.hidden || tasks.value?.every(isFinished) || tasks.reload(), PROGRESS_EVERY_MS);

const now = computed(() => {
  const { running = 0, pending = 0 } = status.value?.tasks ?? {};
  const busy = facts(running && `${formatCount(running)} running`, pending && `${formatCount(pending)} queued`);
  return busy || (tasks.value?.length ? 'Nothing is running' : '');
});
</script>

<template>
  <PageSection title="What is it doing?">
    <template #actions>
      <span class="hint">{{ now }}</span>
      <a href="#/tasks" class="link text-xs">All tasks</a>
    </template>
    <DownloadRow v-for="download in downloads.value" :key="download.id" class="card px-4 py-3" :download />
    <WhenLoaded v-slot="{ value }" :live="tasks">
      <div v-if="value.length > 0" class="rows overflow-hidden">
        <a
          v-for="task in value"
          :key="task.id"
          :href="`#/tasks/${task.id}`"
          class="hover:bg-well block -outline-offset-2"
        >
          <TaskRow :task shows-progress />
        </a>
      </div>
      <div v-else class="card row">
        <p class="text-soft min-w-0 flex-1">
          No work yet. Ask your client to have Homeswarm summarise a long file, or start a task here.
        </p>
        <a href="#/new" class="button">Start a task</a>
      </div>
    </WhenLoaded>
  </PageSection>
</template>
