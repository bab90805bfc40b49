<script setup lang="ts">
import { useTimestamp } from '@vueuse/core';
import { computed, ref, watch } from 'vue';
import type { TaskSummary, Usage } from '../../../electron/contract/task.ts';
import { formatCount } from '../../../electron/contract/text.ts';
import { onEvent } from '../../api/events.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { CLOCK } from '../../state/time.ts';
import ChoiceBar from '../../ui/ChoiceBar.vue';
import { compact } from '../../ui/format.ts';
import PageSection from '../../ui/PageSection.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import { bucketsOf, roundUp } from './throughput.ts';

const BARS = 60;
const PAGE = 1000;
const MOST_TASKS = 5000;
const RANGES = { '10 minutes': '10 min', hour: 'Hour', day: 'Day' };
const STEP_MS = { '10 minutes': 10_000, hour: 60_000, day: 24 * 60_000 };

const range = ref<keyof typeof RANGES>('hour');
const stepMs = computed(() => STEP_MS[range.value]);
// The tasks are read once and then follow the events, and the bars are drawn again on this beat.
const now = useTimestamp({ interval: 2000 });
const tasks = new Map<string, TaskSummary>();
const keep = (task: TaskSummary): unknown => task.finishedAt && tasks.set(task.id, task);

const history = useLive(async () => {
  const since = Date.now() - BARS * stepMs.value;
  for (let offset = 0; offset < MOST_TASKS; offset += PAGE) {
    const page = await run('tasks.list', { offset, limit: PAGE });
    page.tasks.forEach(keep);
    if (offset + PAGE >= page.total || page.tasks.at(-1)!.createdAt < since) return { whole: true };
  }
  return { whole: false };
});
watch(range, history.reload);
onEvent((event) => event.type === 'task' && keep(event.task));
// A window may stay open for weeks.
watch(now, () =>
  tasks.forEach(({ id, finishedAt }) => finishedAt! < now.value - BARS * STEP_MS.day && tasks.delete(id)),
);

const buckets = computed(() => (history.value ? bucketsOf(tasks.values(), now.value, stepMs.value, BARS) : []));
const perSecond = (tokens: number): number => (tokens * 1000) / stepMs.value;
const top = computed(() =>
  roundUp(perSecond(Math.max(0, ...buckets.value.map((bar) => bar.promptTokens + bar.completionTokens)))),
);
const heightOf = (tokens: number): string => (tokens > 0 ? `max(1px, ${(100 * perSecond(tokens)) / top.value}%)` : '0');
const sum = (field: keyof Usage): number => buckets.value.reduce((total, bucket) => total + bucket[field], 0);
const totals = computed(() => ({ promptTokens: sum('promptTokens'), completionTokens: sum('completionTokens') }));
const idle = computed(() => totals.value.promptTokens + totals.value.completionTokens === 0);
const describe = ({ promptTokens, completionTokens }: Usage): string =>
  `${formatCount(promptTokens)} tokens read, ${formatCount(completionTokens)} written`;
</script>

<template>
  <PageSection title="Throughput">
    <template #actions><ChoiceBar v-model="range" class="-my-1" label="Period" :choices="RANGES" /></template>
    <WhenLoaded v-slot="{ value }" :live="history" :rows="3">
      <div class="card hint flex flex-1 flex-col gap-3 p-4 tabular-nums">
        <div class="flex flex-wrap gap-x-4">
          <span class="flex-1 whitespace-nowrap">Tokens a second</span>
          <span class="flex items-center gap-1.5"
            ><span class="bg-cool size-2 rounded-full" />{{ compact(Math.round(totals.promptTokens)) }} read</span
          >
          <span class="flex items-center gap-1.5"
            ><span class="bg-honey size-2 rounded-full" />{{
              compact(Math.round(totals.completionTokens))
            }}
            written</span
          >
        </div>
        <div
          role="img"
          :aria-label="`${describe(totals)} in the last ${range}`"
          class="grid min-h-32 flex-1 grid-cols-[auto_1fr] grid-rows-[1fr_auto] gap-x-2 gap-y-1.5"
        >
          <div class="-my-2 flex flex-col justify-between text-right whitespace-nowrap" :class="{ invisible: idle }">
            <span v-for="tick in [top, top / 2, 0]" :key="tick">{{ compact(tick) }}</span>
          </div>
          <div class="relative border-y">
            <div v-if="idle" class="absolute inset-0 grid place-items-center text-sm">
              No work ended in the last {{ range }}
            </div>
            <div v-else class="absolute inset-x-0 top-1/2 border-t" />
            <div v-if="!idle" class="absolute inset-0 flex gap-px">
              <div
                v-for="bucket in buckets"
                :key="bucket.start"
                class="hover:bg-well flex flex-1 flex-col justify-end"
                :title="`${CLOCK.format(bucket.start)}: ${describe(bucket)}`"
              >
                <div class="bg-honey" :style="{ height: heightOf(bucket.completionTokens) }" />
                <div class="bg-cool" :style="{ height: heightOf(bucket.promptTokens) }" />
              </div>
            </div>
          </div>
          <div class="col-2 flex justify-between">
            <span>{{ CLOCK.format(now - BARS * stepMs) }}</span><span>{{
              CLOCK.format(now - (BARS * stepMs) / 2)
            }}</span
            ><span>Now</span>
          </div>
        </div>
        <p v-if="!value.whole">Only the newest {{ formatCount(MOST_TASKS) }} tasks are counted.</p>
      </div>
    </WhenLoaded>
  </PageSection>
</template>
