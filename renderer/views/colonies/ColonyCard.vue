<script setup lang="ts">
import { Trash2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { ColonyStatus, Member } from '../../../electron/contract/colony.ts';
import { plural } from '../../../electron/contract/text.ts';
import { run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import FailureNotice from '../../ui/FailureNotice.vue';
import { facts, type Label } from '../../ui/format.ts';
import ToneBadge from '../../ui/ToneBadge.vue';
import SwarmDialog from './SwarmDialog.vue';

const { colony } = defineProps<{ colony: ColonyStatus }>();

const LABELS: Record<Member['status'] | 'working', Label> = {
  idle: { text: 'Idle', tone: 'plain' },
  working: { text: 'Working', tone: 'busy' },
  completed: { text: 'Done', tone: 'good' },
  failed: { text: 'Failed', tone: 'bad' },
  cancelled: { text: 'Cancelled', tone: 'plain' },
};

const isTemporary = computed(() => colony.origin === 'temporary');
const name = computed(() => (isTemporary.value ? 'Colony for one task' : colony.id));
const asking = ref(false);
const taskId = computed(() => colony.assignments[0]?.taskId);
const members = computed(() =>
  colony.members.map(({ id, role, status, lastTask, failure }) => {
    const now = colony.assignments.filter(({ memberId }) => memberId === id).map(({ label }) => label);
    return {
      id,
      role,
      doing: facts(...now) || lastTask,
      label: LABELS[now.length > 0 ? 'working' : status],
      failure: now.length > 0 ? undefined : failure,
    };
  }),
);
</script>

<template>
  <article :aria-label="name" class="rows">
    <div class="row gap-2">
      <div class="min-w-0 flex-1">
        <h3 class="truncate font-medium">{{ name }}</h3>
        <p class="hint">
          {{ facts(isTemporary ? 'Ends with its task' : colony.type, `${plural(colony.tasksCompleted, 'step')} done`) }}
        </p>
      </div>
      <a v-if="taskId" class="button" :href="`#/tasks/${taskId}`">Open the task</a>
      <button v-else-if="!isTemporary" class="button" :aria-label="`Give ${colony.id} prompts`" @click="asking = true">
        Give it prompts…
      </button>
      <ActionButton
        v-if="!taskId && !isTemporary"
        class="button-quiet"
        :label="`Dissolve ${colony.id}`"
        :icon="Trash2"
        :action="() => run('dissolve_colony', { colony_id: colony.id })"
      />
    </div>
    <ul v-if="members.length > 0" class="flex flex-col gap-1.5 px-4 py-3">
      <li
        v-for="{ id, role, doing, label, failure } in members"
        :key="id"
        class="flex flex-wrap items-center gap-x-3 gap-y-1.5"
      >
        <span class="w-24 shrink-0 capitalize">{{ role }}</span>
        <span class="text-soft min-w-0 flex-1 truncate" :title="doing">{{ doing }}</span>
        <ToneBadge v-bind="label" />
        <FailureNotice v-if="failure" :failure class="w-full text-xs" />
      </li>
    </ul>
    <SwarmDialog v-if="asking" :colony="colony.id" @close="asking = false" />
  </article>
</template>
