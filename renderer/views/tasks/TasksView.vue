<script setup lang="ts">
import { onKeyStroke } from '@vueuse/core';
import { computed, ref, useTemplateRef, watch } from 'vue';
import type { TaskStatus } from '../../../electron/contract/task.ts';
import { go, route } from '../../state/route.ts';
import { openDialogs } from '../../state/toasts.ts';
import SearchField from '../../ui/SearchField.vue';
import ViewPage from '../../ui/ViewPage.vue';
import { STATUS_LABELS } from './task-text.ts';
import TaskDetail from './TaskDetail.vue';
import TaskList from './TaskList.vue';

const search = ref('');
const status = ref<TaskStatus | ''>('');
const filter = computed(() => ({ search: search.value.trim(), status: status.value || undefined }));
const openId = computed(() => route.value.part);

// In a narrow window the task covers the list, so the keyboard goes with it and comes back.
const list = useTemplateRef('list');
const detail = useTemplateRef('detail');
watch(openId, (id) => (id ? (detail.value?.$el as HTMLElement | undefined) : list.value)?.focus(), { flush: 'post' });
// A button that goes once it is used, such as Cancel or Apply, leaves the keyboard on the page itself.
onKeyStroke(
  'Escape',
  ({ target }) => target === document.body && openDialogs.value === 0 && openId.value && go('tasks'),
);
</script>

<template>
  <ViewPage title="Tasks" fills :is-untitled="openId !== undefined">
    <div class="grid min-h-0 flex-1 grid-cols-1 grid-rows-1 gap-4" :class="{ '@6xl:grid-cols-[21rem_1fr]': openId }">
      <div class="col-1 row-1 flex min-h-0 min-w-0 flex-col gap-3" :class="{ '@max-6xl:invisible': openId }">
        <div class="flex gap-2">
          <SearchField v-model="search" label="Search tasks" />
          <select v-model="status" aria-label="Status" class="field">
            <option value="">Any status</option>
            <option v-for="({ text }, value) in STATUS_LABELS" :key="value" :value>{{ text }}</option>
          </select>
        </div>
        <TaskList ref="list" :filter :open-id />
      </div>
      <TaskDetail
        v-if="openId"
        :id="openId"
        ref="detail"
        :key="openId"
        tabindex="-1"
        class="col-1 row-1 outline-none @6xl:col-2"
        @keydown.esc="go('tasks')"
      />
    </div>
  </ViewPage>
</template>
