<script setup lang="ts">
import { FilePlus } from '@lucide/vue';
import { useEventListener } from '@vueuse/core';
import { ref } from 'vue';
import { desktop } from '../../api/run.ts';
import { go } from '../../state/route.ts';
import { openDialogs, useAttempts } from '../../state/toasts.ts';
import { draft, pick } from './draft.ts';

/** Files that are dropped anywhere on the window become those of a new task. */
const isOver = ref(false);
const attempt = useAttempts();

/** Left alone, the page would be replaced by the file. Under a dialog it is refused, so that no typing is lost. */
function takes(event: DragEvent): boolean {
  if (!event.dataTransfer?.types.includes('Files')) return false;
  event.preventDefault();
  event.dataTransfer.dropEffect = openDialogs.value > 0 ? 'none' : 'copy';
  return openDialogs.value === 0;
}

function add(files: File[]): Promise<void> {
  const paths = files.map((file) => desktop!.pathOf(file));
  if (paths.every(Boolean)) return pick(paths);
  throw new Error('What was dropped is not a file on this machine yet. Save it first, and drop that.');
}

for (const type of ['dragenter', 'dragover'] as const) useEventListener(type, (event) => (isOver.value = takes(event)));
useEventListener('dragleave', ({ relatedTarget }) => relatedTarget || (isOver.value = false));
useEventListener('drop', (event) => {
  isOver.value = false;
  if (!takes(event)) return;
  if (desktop) return void attempt(() => add([...event.dataTransfer!.files]));
  draft.browsing = 'dropped';
  go('new');
});
</script>

<template>
  <div v-if="isOver" class="bg-veil pointer-events-none fixed inset-0 z-30 grid place-items-center">
    <p class="card border-honey flex items-center gap-2 border-2 border-dashed px-8 py-6 text-base font-medium">
      <FilePlus />{{ desktop ? 'Drop to start a task on these' : 'Drop to choose files for a task' }}
    </p>
  </div>
</template>
