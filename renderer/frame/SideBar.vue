<script setup lang="ts">
import { CirclePause, CirclePlay } from '@lucide/vue';
import { computed } from 'vue';
import { formatCount } from '../../electron/contract/text.ts';
import { connection } from '../api/events.ts';
import { run } from '../api/run.ts';
import { useGrantRequests, useLibrary, useStatus } from '../state/daemon.ts';
import ActionButton from '../ui/ActionButton.vue';
import AppLogo from '../ui/AppLogo.vue';
import { compact, type Label, type Tone } from '../ui/format.ts';
import { VIEWS } from './views.ts';

const DOTS: Record<Tone, string> = { plain: 'bg-edge', good: 'bg-good', busy: 'bg-honey', bad: 'bg-bad' };

defineProps<{ current: string }>();
const status = useStatus();
const library = useLibrary();
const requests = useGrantRequests();

const counts = computed<Record<string, number | undefined>>(() => ({
  tasks: status.value && status.value.tasks.pending + status.value.tasks.running,
  hosts: status.value?.hosts.filter(({ accepted, proposedUrl }) => !accepted || proposedUrl).length,
  permissions: requests.value?.length,
}));

const state = computed<Label>(() => {
  if (connection.value === 'lost') return { text: 'Not running', tone: 'bad' };
  if (!status.value) return { text: 'Connecting', tone: 'plain' };
  const { paused, tasks, defaultBackend } = status.value;
  if (paused) return { text: 'Paused', tone: 'plain' };
  if (tasks.running > 0) return { text: `${formatCount(tasks.running)} running`, tone: 'busy' };
  const failed = library.value?.models.some(
    ({ name, state }) => state === 'failed' && [undefined, `local/${name}`].includes(defaultBackend),
  );
  if (failed) return { text: 'Model failed', tone: 'bad' };
  return defaultBackend ? { text: 'Ready', tone: 'good' } : { text: 'No model', tone: 'plain' };
});
</script>

<template>
  <aside class="bg-side flex w-14 shrink-0 flex-col gap-4 border-r px-2.5 pt-5 pb-2.5 select-none sm:w-44 lg:w-52">
    <div class="flex h-8 items-center gap-2 px-1.5 text-[0.95rem] font-semibold tracking-tight">
      <AppLogo class="size-6" /><span class="max-sm:sr-only">Homeswarm</span>
    </div>
    <nav aria-label="Views" class="-m-1 flex flex-1 flex-col gap-0.5 overflow-y-auto p-1">
      <a
        v-for="{ name, title, icon } in VIEWS"
        :key="name"
        :href="`#/${name}`"
        :aria-current="name === current ? 'page' : undefined"
        class="flex h-8.5 shrink-0 items-center gap-2.5 rounded-lg px-2.5 font-medium"
        :class="name === current ? 'bg-card ring-line ring-1' : 'text-soft hover:text-ink hover:bg-line/60'"
      >
        <component :is="icon" :class="{ 'text-accent': name === current }" />
        <span class="flex-1 whitespace-nowrap max-sm:sr-only">{{ title }}</span>
        <span
          v-if="counts[name]"
          class="bg-honey text-on-honey rounded-full px-1.5 text-xs whitespace-nowrap tabular-nums max-sm:hidden"
        >
          {{ compact(counts[name]) }}
        </span>
      </a>
    </nav>
    <div class="flex h-10 items-center gap-2 border-t pt-2 sm:pl-2.5">
      <span class="size-2 rounded-full max-sm:hidden" :class="DOTS[state.tone]" />
      <span class="flex-1 text-xs font-medium max-sm:sr-only">{{ state.text }}</span>
      <ActionButton
        v-if="status.value && connection === 'live'"
        class="button-quiet"
        :icon="status.value.paused ? CirclePlay : CirclePause"
        :label="status.value.paused ? 'Resume' : 'Pause and free the GPU'"
        :action="() => run('backends.pause', { paused: !status.value?.paused })"
      />
    </div>
  </aside>
</template>
