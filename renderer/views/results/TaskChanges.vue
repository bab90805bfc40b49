<script setup lang="ts">
import { CheckCheck, Undo2 } from '@lucide/vue';
import { useLocalStorage } from '@vueuse/core';
import { computed } from 'vue';
import { sum } from '../../../electron/contract/sum.ts';
import { formatCount, plural } from '../../../electron/contract/text.ts';
import { onEvent } from '../../api/events.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { announce } from '../../state/toasts.ts';
import ActionButton from '../../ui/ActionButton.vue';
import ChoiceBar from '../../ui/ChoiceBar.vue';
import FirstOfMany from '../../ui/FirstOfMany.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import ChangedFile from './ChangedFile.vue';
import { nameOfPath } from './shown-task.ts';

const { id } = defineProps<{ id: string }>();
const layout = useLocalStorage<'unified' | 'split'>('homeswarm.diff', 'unified');
const changes = useLive(() => run('changes.list', { id }));
onEvent((event) => event.type === 'task' && event.task.id === id && changes.reload());

const files = computed(() => changes.value?.files ?? []);
const pathsIn = (...states: string[]): string[] =>
  files.value.flatMap(({ state, path }) => (path && states.includes(state) ? path : []));
const applied = computed(() => pathsIn('applied'));
const waiting = computed(() => pathsIn('proposed', 'undone'));

const state = computed(() => {
  const [written, all] = [applied.value.length, files.value.length];
  if (written === all) return 'Written to your files.';
  if (written > 0) return `${formatCount(written)} of ${plural(all, 'file')} written.`;
  if (pathsIn('proposed').length > 0) return 'Proposed. Nothing has been written yet.';
  return 'Undone. Your files are as they were.';
});

async function change(how: 'apply' | 'undo', paths: string[]): Promise<void> {
  if (how === 'apply') return void (await run('changes.apply', { id, paths }));
  const { asBefore } = await run('changes.undo', { id, paths });
  if (asBefore.length > 0) announce(`${plural(asBefore.length, 'file')} did not hold the change, and stayed as found.`);
}
</script>

<template>
  <section aria-label="Changes" class="flex flex-col gap-2">
    <WhenLoaded v-slot="{ value }" :live="changes">
      <div class="flex flex-wrap items-center gap-2">
        <div class="min-w-0 flex-1 basis-56">
          <h2 class="font-semibold" :title="value.folder">
            {{ plural(files.length, 'file') }}{{ value.folder ? ` in ${nameOfPath(value.folder)}` : '' }}
            <span
              v-if="files.some(({ diffs }) => diffs.length > 0)"
              class="ml-1 text-xs font-normal whitespace-nowrap tabular-nums"
            >
              <span class="text-good">+{{ formatCount(sum(files.map(({ added }) => added))) }}</span>
              <span class="text-bad ml-1.5">−{{ formatCount(sum(files.map(({ removed }) => removed))) }}</span>
            </span>
          </h2>
          <p class="hint" role="status">{{ state }}</p>
        </div>
        <ChoiceBar v-model="layout" label="Layout" :choices="{ unified: 'Unified', split: 'Split' }" />
        <template v-if="files.length > 1">
          <ActionButton v-if="applied.length > 0" :icon="Undo2" :action="() => change('undo', applied)"
            >Undo all</ActionButton
          >
          <ActionButton
            v-if="waiting.length > 0"
            class="button-primary"
            :icon="CheckCheck"
            :action="() => change('apply', waiting)"
          >
            {{ applied.length > 0 ? 'Apply the rest' : 'Apply all' }}
          </ActionButton>
        </template>
      </div>
      <FirstOfMany v-slot="{ item }" :items="files" :step="10">
        <ChangedFile :id :file="item" :is-split="layout === 'split'" :change />
      </FirstOfMany>
      <p v-if="value.folder" class="hint">In {{ value.folder }}</p>
    </WhenLoaded>
  </section>
</template>
