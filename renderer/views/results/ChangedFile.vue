<script setup lang="ts">
import { Check, Undo2 } from '@lucide/vue';
import type { ChangedFile } from '../../../electron/contract/findings.ts';
import { formatCount } from '../../../electron/contract/text.ts';
import { run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import DiffLines from '../../ui/DiffLines.vue';
import FileCard from '../../ui/FileCard.vue';
import type { Label } from '../../ui/format.ts';
import ToneBadge from '../../ui/ToneBadge.vue';

const STATES: Record<ChangedFile['state'], Label> = {
  proposed: { text: 'Proposed', tone: 'busy' },
  applied: { text: 'Applied', tone: 'good' },
  undone: { text: 'Undone', tone: 'plain' },
  'not kept': { text: 'Not written', tone: 'plain' },
};

const { id, file } = defineProps<{
  id: string;
  file: ChangedFile;
  isSplit: boolean;
  change: (how: 'apply' | 'undo', paths: string[]) => Promise<void>;
}>();
const textOf = (): Promise<string> => run('changes.text', { id, path: file.path! });
</script>

<template>
  <FileCard :name="file.label">
    <template #beside>
      <div class="small-buttons flex items-center gap-2 tabular-nums">
        <template v-if="file.diffs.length > 0">
          <span class="text-good whitespace-nowrap">+{{ formatCount(file.added) }}</span>
          <span class="text-bad whitespace-nowrap">−{{ formatCount(file.removed) }}</span>
        </template>
        <ToneBadge v-bind="STATES[file.state]" />
        <ActionButton
          v-if="file.path"
          class="w-20"
          :icon="file.state === 'applied' ? Undo2 : Check"
          :action="() => change(file.state === 'applied' ? 'undo' : 'apply', [file.path!])"
        >
          {{ file.state === 'applied' ? 'Undo' : 'Apply' }}
        </ActionButton>
      </div>
    </template>
    <DiffLines
      v-for="(diff, index) in file.diffs"
      :key="index"
      :class="{ 'border-edge border-t-2': index > 0 }"
      :diff
      :path="file.label"
      :is-split
      :text-of="file.path && index === file.diffs.length - 1 ? textOf : undefined"
    />
    <p v-if="file.diffs.length === 0" class="text-soft px-3 py-2">The task wrote this file whole, and kept no diff.</p>
  </FileCard>
</template>
