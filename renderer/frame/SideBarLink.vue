<script setup lang="ts">
import { compact } from '../ui/format.ts';
import type { View } from './views.ts';

defineProps<{ view: View; isCurrent: boolean; count?: number }>();
</script>

<template>
  <a
    :href="`#/${view.name}`"
    :title="view.title"
    :aria-current="isCurrent ? 'page' : undefined"
    class="relative flex shrink-0 items-center gap-2.5 rounded-lg px-2.5 font-medium"
    :class="[
      isCurrent ? 'bg-card ring-line ring-1' : 'text-soft hover:text-ink hover:bg-line/60',
      view.isOccasional ? 'h-6.5 text-xs tall:h-7.5' : 'h-7.5 tall:h-8.5',
    ]"
  >
    <component :is="view.icon" :class="{ 'text-accent': isCurrent }" />
    <span class="flex-1 whitespace-nowrap max-sm:sr-only">{{ view.title }}</span>
    <span
      v-if="count"
      class="bg-honey text-on-honey rounded-full px-1.5 text-xs whitespace-nowrap tabular-nums max-sm:absolute max-sm:-top-1 max-sm:-right-1 max-sm:px-1"
    >
      {{ compact(count) }}
    </span>
  </a>
</template>
