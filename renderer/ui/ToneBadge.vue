<script setup lang="ts">
import type { Tone } from './format.ts';

const { tone = 'plain' } = defineProps<{ text: string; tone?: Tone }>();
const COLOURS: Record<Tone, string> = {
  plain: 'bg-well text-soft inset-ring inset-ring-line',
  good: 'bg-good-wash text-good',
  busy: 'bg-accent-wash text-accent',
  bad: 'bg-bad-wash text-bad',
};
</script>

<template>
  <span class="shrink-0 rounded-md px-1.5 py-0.5 text-xs font-medium whitespace-nowrap" :class="COLOURS[tone]">
    {{ text }}
  </span>
</template>
