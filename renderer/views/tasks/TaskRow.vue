<script setup lang="ts">
import { Ban, CircleAlert, CircleCheck, Clock, LoaderCircle } from '@lucide/vue';
import type { TaskSummary } from '../../../electron/contract/task.ts';
import { ago, useNow } from '../../state/time.ts';
import { facts } from '../../ui/format.ts';
import { clientName, runTime, STATUS_LABELS } from './task-text.ts';

const ICONS = { pending: Clock, running: LoaderCircle, completed: CircleCheck, failed: CircleAlert, cancelled: Ban };
const LOOKS = {
  pending: 'text-soft',
  running: 'text-accent animate-spin',
  completed: 'text-good',
  failed: 'text-bad',
  cancelled: 'text-soft',
};

defineProps<{ task: TaskSummary; showsProgress?: boolean }>();
const now = useNow();
</script>

<template>
  <div class="flex h-14 items-center gap-3 px-4">
    <component :is="ICONS[task.status]" :class="LOOKS[task.status]" />
    <span class="sr-only">{{ STATUS_LABELS[task.status].text }}:</span>
    <div class="min-w-0 flex-1">
      <div class="truncate font-medium">{{ task.title }}</div>
      <div class="hint truncate">
        {{ facts(task.client && clientName(task.client), (showsProgress && task.progress) || task.backend) }}
      </div>
    </div>
    <div class="hint shrink-0 text-right leading-[1.1rem] tabular-nums">
      <div>{{ ago(task.createdAt, now) }}</div>
      <div>{{ runTime(task, now) ?? STATUS_LABELS[task.status].text }}</div>
    </div>
  </div>
</template>
