<script setup lang="ts">
import { ChevronRight, CirclePause, CirclePlay } from '@lucide/vue';
import { computed } from 'vue';
import { connection } from '../api/events.ts';
import { run } from '../api/run.ts';
import { useGrantRequests, useLibrary, useStatus } from '../state/daemon.ts';
import { showsMore } from '../state/preferences.ts';
import ActionButton from '../ui/ActionButton.vue';
import AppLogo from '../ui/AppLogo.vue';
import type { Label, Tone } from '../ui/format.ts';
import { stateOf } from '../views/overview/health.ts';
import SideBarLink from './SideBarLink.vue';
import { VIEWS } from './views.ts';

const DOTS: Record<Tone, string> = { plain: 'bg-edge', good: 'bg-good', busy: 'bg-honey', bad: 'bg-bad' };

const { current } = defineProps<{ current: string }>();
const status = useStatus();
const library = useLibrary();
const requests = useGrantRequests();

const counts = computed<Record<string, number | undefined>>(() => ({
  tasks: status.value && status.value.tasks.pending + status.value.tasks.running,
  hosts: status.value?.hosts.filter(({ accepted, proposedUrl }) => !accepted || proposedUrl).length,
  permissions: requests.value?.length,
}));

const usual = VIEWS.filter(({ isOccasional }) => !isOccasional);
/** Folded away, a view still shows while it is open or waits for the user. */
const occasional = computed(() =>
  VIEWS.filter(({ name, isOccasional }) => isOccasional && (showsMore.value || name === current || counts.value[name])),
);

const state = computed<Label>(() => {
  if (connection.value === 'lost') return { text: 'Not running', tone: 'bad' };
  return status.value ? stateOf(status.value, library.value?.models ?? []) : { text: 'Connecting', tone: 'plain' };
});
</script>

<template>
  <aside
    class="bg-side flex w-14 shrink-0 flex-col gap-2 tall:gap-4 border-r px-2.5 pt-5 pb-2 select-none sm:w-44 lg:w-52"
  >
    <div class="flex h-8 items-center gap-2 px-1.5 text-[0.95rem] font-semibold tracking-tight">
      <AppLogo class="size-6" /><span class="max-sm:sr-only">Homeswarm</span>
    </div>
    <nav aria-label="Views" class="-m-1 flex flex-1 flex-col gap-0.5 overflow-y-auto p-1">
      <SideBarLink
        v-for="view in usual"
        :key="view.name"
        :view
        :is-current="view.name === current"
        :count="counts[view.name]"
      />
      <button
        class="text-soft hover:text-ink hover:bg-line/60 tall:mt-3 flex h-6.5 shrink-0 items-center gap-2.5 rounded-lg px-2.5 text-xs font-medium"
        title="More"
        :aria-expanded="showsMore"
        @click="showsMore = !showsMore"
      >
        <ChevronRight class="transition-transform" :class="{ 'rotate-90': showsMore }" />
        <span class="max-sm:sr-only">More</span>
      </button>
      <SideBarLink
        v-for="view in occasional"
        :key="view.name"
        :view
        :is-current="view.name === current"
        :count="counts[view.name]"
      />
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
