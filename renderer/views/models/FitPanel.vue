<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import type { CacheType, Fit, LaunchPlan, MemoryUse } from '../../../electron/contract/model.ts';
import { describeSpeed } from '../../../electron/contract/speed.ts';
import { formatBytes, formatCount, plural } from '../../../electron/contract/text.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { contextSize } from '../../ui/format.ts';
import MemoryBar from '../../ui/MemoryBar.vue';
import MessageText from '../../ui/MessageText.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';

// A plan may shrink the cache to stay on the GPU, which is why more context can need less memory.
const CACHE_NOTES: Record<CacheType, string> = { f16: '', q8_0: ', cached in 8 bits', q4_0: ', cached in 4 bits' };

/** What `model` needs at each context size, starting from `initial`. */
const { model, initial } = defineProps<{ model: string; initial?: LaunchPlan }>();
defineSlots<{ default?(props: { fit: Fit }): unknown }>();

const chosen = ref(initial?.context);
const slots = ref(initial?.slots ?? 1);
const slotChoices = [...new Set([1, 2, 4, 8, slots.value])].sort((a, b) => a - b);
const estimate = useLive(
  () => run('models.fit', { model, context: chosen.value, slots: slots.value }),
  ['runtime', 'settings'],
);
watch([chosen, slots], estimate.reload);

const stops = computed(() => estimate.value?.contexts ?? []);
const context = computed(() => chosen.value ?? estimate.value?.fit.plan.context ?? 0);
const position = computed({
  get: () =>
    Math.max(
      0,
      stops.value.findLastIndex((stop) => stop.context <= context.value),
    ),
  set: (index) => (chosen.value = stops.value[index]?.context),
});

const partsOf = ({ weightsBytes, cacheBytes, overheadBytes }: MemoryUse): { name: string; bytes: number }[] => [
  { name: 'Weights', bytes: weightsBytes },
  { name: 'Context', bytes: cacheBytes },
  { name: 'Overhead', bytes: overheadBytes },
];
</script>

<template>
  <WhenLoaded v-slot="{ value: { fit } }" :live="estimate" :rows="1">
    <div>
      <div class="flex items-center gap-2">
        <span class="font-medium">Context</span>
        <span class="text-soft flex-1 tabular-nums"
          >{{ formatCount(context) }} tokens{{ CACHE_NOTES[fit.plan.cacheType] }}</span
        >
        <select v-model="slots" aria-label="Requests at once" class="field h-7 text-xs">
          <option v-for="count in slotChoices" :key="count" :value="count">
            {{ plural(count, 'request') }} at once
          </option>
        </select>
      </div>
      <template v-if="stops.length > 1">
        <div class="px-5">
          <input
            v-model.number="position"
            type="range"
            class="slider"
            aria-label="Context"
            :aria-valuetext="`${formatCount(context)} tokens`"
            :max="stops.length - 1"
          />
        </div>
        <div class="hint flex justify-between text-center whitespace-nowrap tabular-nums">
          <div
            v-for="(stop, index) in stops"
            :key="stop.context"
            class="w-14"
            :class="stop.verdict === 'too big' ? 'text-bad' : { 'text-ink': index === position }"
          >
            <div class="font-medium">{{ contextSize(stop.context) }}</div>
            <div class="text-[0.68rem]">{{ formatBytes(stop.totalBytes) }}</div>
          </div>
        </div>
      </template>
    </div>
    <MemoryBar
      v-if="fit.gpuBudgetBytes && fit.gpu.totalBytes > 0"
      label="GPU memory"
      :parts="partsOf(fit.gpu)"
      :capacity="fit.gpuBudgetBytes"
    />
    <MemoryBar v-if="fit.verdict !== 'gpu'" label="RAM" :parts="partsOf(fit.ram)" :capacity="fit.ramBudgetBytes" />
    <p class="text-soft">
      <MessageText :text="[fit.summary, fit.speed ? describeSpeed(fit.speed) : [], fit.advice].flat().join(' ')" />
    </p>
    <slot :fit />
  </WhenLoaded>
</template>
