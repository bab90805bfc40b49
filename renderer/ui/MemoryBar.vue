<script setup lang="ts">
import { computed } from 'vue';
import { formatBytes } from '../../electron/contract/text.ts';

const COLOURS = ['bg-honey', 'bg-cool', 'bg-edge'];

const { parts, capacity } = defineProps<{
  label: string;
  parts: { name: string; bytes: number }[];
  capacity: number;
}>();
const used = computed(() => parts.reduce((sum, { bytes }) => sum + bytes, 0));
const amount = computed(() => `${formatBytes(used.value)} of ${formatBytes(capacity)}`);
</script>

<template>
  <div>
    <div class="mb-1.5 flex justify-between gap-3">
      <span class="truncate font-medium">{{ label }}</span>
      <span class="shrink-0 tabular-nums" :class="used > capacity ? 'text-bad' : 'text-soft'">{{ amount }}</span>
    </div>
    <div
      role="meter"
      :aria-label="label"
      :aria-valuenow="used"
      :aria-valuemax="Math.max(used, capacity)"
      :aria-valuetext="amount"
      class="bg-well flex h-2.5 overflow-hidden rounded-full"
    >
      <div
        v-for="(part, index) in parts"
        :key="part.name"
        class="transition-[width]"
        :class="used > capacity ? 'bg-bad border-card border-r' : COLOURS[index]"
        :style="{ width: `${(100 * part.bytes) / Math.max(used, capacity, 1)}%` }"
      />
    </div>
    <div v-if="parts.length > 1" class="hint mt-1.5 flex flex-wrap gap-x-4 tabular-nums">
      <span v-for="(part, index) in parts" :key="part.name" class="flex items-center gap-1.5">
        <span class="size-2 rounded-full" :class="COLOURS[index]" />{{ part.name }} {{ formatBytes(part.bytes) }}
      </span>
    </div>
  </div>
</template>
