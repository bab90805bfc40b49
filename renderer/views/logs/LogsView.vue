<script setup lang="ts">
import { FolderOpen, ScrollText } from '@lucide/vue';
import { useScroll } from '@vueuse/core';
import { computed, ref, useTemplateRef, watch } from 'vue';
import type { LogEntry } from '../../../electron/contract/events.ts';
import { useLive } from '../../api/live.ts';
import { desktop, run } from '../../api/run.ts';
import { useStatus } from '../../state/daemon.ts';
import ActionButton from '../../ui/ActionButton.vue';
import ChoiceBar from '../../ui/ChoiceBar.vue';
import CopyButton from '../../ui/CopyButton.vue';
import EmptyState from '../../ui/EmptyState.vue';
import SearchField from '../../ui/SearchField.vue';
import ViewPage from '../../ui/ViewPage.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';

const PROBLEMS: Record<string, string> = { warn: 'text-accent', error: 'text-bad', fatal: 'text-bad' };
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });

type Line = Record<'time' | 'level' | 'msg' | 'details', string>;

function lineOf({ time, level, msg, ...fields }: LogEntry): Line {
  const details = Object.entries(fields).map(
    ([name, value]) => `${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return { time, level, msg, details: details.join(' ') };
}

/** A line keeps its key when older ones drop out, so that the browser holds a reader's place. */
function withKeys(lines: Line[]): (Line & { key: string })[] {
  let sameTime = 0;
  return lines.map((line, index) => {
    sameTime = line.time === lines[index - 1]?.time ? sameTime + 1 : 0;
    return { ...line, key: `${line.time} ${sameTime}` };
  });
}

const status = useStatus();
const log = useLive(async () => withKeys((await run('logs.recent', {})).map(lineOf)), ['log']);
const search = ref('');
const levels = ref<'all' | 'problems'>('all');

const lines = computed(() => {
  const wanted = search.value.trim().toLowerCase();
  return (log.value ?? []).filter(
    ({ level, msg, details }) =>
      (levels.value === 'all' || level in PROBLEMS) && `${msg} ${details}`.toLowerCase().includes(wanted),
  );
});
const asText = (): string =>
  lines.value.map(({ time, level, msg, details }) => `${time} ${level} ${msg} ${details}`).join('\n');

// It stays at the newest line, until the reader scrolls up.
const scroller = useTemplateRef('scroller');
const { arrivedState } = useScroll(scroller, { offset: { bottom: 30 } });
const toEnd = (): void => scroller.value?.scrollTo({ top: scroller.value.scrollHeight });
watch(scroller, toEnd, { flush: 'post' });
watch(lines, () => arrivedState.bottom && toEnd(), { flush: 'post' });
</script>

<template>
  <ViewPage title="Logs" lead="Prompts, replies and keys are never logged." fills>
    <template #actions>
      <ActionButton
        v-if="desktop && status.value"
        :icon="FolderOpen"
        :action="() => desktop?.showFile(`${status.value?.home}/logs/daemon.log`)"
        >Show the file</ActionButton
      >
      <CopyButton :text="asText" label="Copy these lines">Copy</CopyButton>
    </template>
    <div class="flex gap-2">
      <SearchField v-model="search" label="Search the log" />
      <ChoiceBar v-model="levels" label="Level" :choices="{ all: 'Everything', problems: 'Problems' }" />
    </div>
    <WhenLoaded :live="log" :rows="4">
      <div
        v-if="lines.length > 0"
        ref="scroller"
        role="log"
        aria-label="Log"
        aria-live="off"
        tabindex="0"
        class="card min-h-0 flex-1 overflow-y-auto py-2 font-mono text-xs leading-5"
      >
        <div v-for="{ key, time, level, msg, details } in lines" :key class="hover:bg-well flex gap-3 px-4">
          <time :datetime="time" :title="time" class="text-soft shrink-0">{{ TIME.format(new Date(time)) }}</time>
          <span class="w-[5ch] shrink-0" :class="PROBLEMS[level] ?? 'text-soft'">{{ level }}</span>
          <span
            >{{ msg }} <span class="text-soft">{{ details }}</span></span
          >
        </div>
      </div>
      <EmptyState
        v-else
        class="flex-1"
        :icon="ScrollText"
        :title="search ? 'No line matches' : 'No problems'"
        text="This shows the last 1,000 lines since Homeswarm started."
      />
    </WhenLoaded>
  </ViewPage>
</template>
