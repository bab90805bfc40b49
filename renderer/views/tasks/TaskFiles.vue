<script setup lang="ts">
import { Check, Undo2 } from '@lucide/vue';
import type { Task } from '../../../electron/contract/task.ts';
import { plural } from '../../../electron/contract/text.ts';
import { run } from '../../api/run.ts';
import { announce } from '../../state/toasts.ts';
import ActionButton from '../../ui/ActionButton.vue';
import DiffBlock from '../../ui/DiffBlock.vue';
import FirstOfMany from '../../ui/FirstOfMany.vue';
import PageSection from '../../ui/PageSection.vue';

const STATES = {
  proposed: 'Proposed. Nothing has been written yet.',
  applied: 'Written to your files.',
  undone: 'Undone. Your files are as they were.',
};

const { task } = defineProps<{ task: Task }>();
const apply = async (): Promise<void> =>
  announce(`Wrote ${plural((await run('apply_task', { task_id: task.id })).length, 'file')}.`);
const undo = async (): Promise<void> =>
  announce(`Restored ${plural((await run('undo_task', { task_id: task.id })).restored.length, 'file')}.`);

/** The block's own heading names the file. */
const hunksOf = (diff: string): string => diff.slice(Math.max(0, diff.search(/^@@/m)));
</script>

<template>
  <PageSection title="Changes" :hint="task.files ? STATES[task.files] : 'Not written.'">
    <template #actions>
      <ActionButton v-if="task.files === 'proposed'" class="button-primary" :icon="Check" :action="apply"
        >Apply</ActionButton
      >
      <ActionButton v-else-if="task.files === 'undone'" :icon="Check" :action="apply">Apply again</ActionButton>
      <ActionButton v-else-if="task.files === 'applied'" :icon="Undo2" :action="undo">Undo</ActionButton>
    </template>
    <FirstOfMany v-slot="{ item }" :items="task.changes ?? []" :step="10">
      <DiffBlock :path="item.path" :diff="hunksOf(item.diff)">
        <span class="text-good shrink-0">+{{ item.added }}</span>
        <span class="text-bad shrink-0">−{{ item.removed }}</span>
      </DiffBlock>
    </FirstOfMany>
  </PageSection>
</template>
