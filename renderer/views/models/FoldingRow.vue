<script setup lang="ts">
import { ChevronRight } from '@lucide/vue';
import { ref } from 'vue';

/** A row whose default slot is rendered only while it is open. */
defineProps<{ title: string; about: string }>();
const open = ref(false);
</script>

<template>
  <li :aria-label="title">
    <div class="row">
      <button
        class="flex min-w-0 flex-1 items-center gap-2 rounded-md text-left"
        :aria-expanded="open"
        @click="open = !open"
      >
        <ChevronRight class="text-soft -ml-1 transition-transform" :class="{ 'rotate-90': open }" />
        <span class="min-w-0">
          <span class="flex flex-wrap items-center gap-x-2"
            ><span class="font-medium">{{ title }}</span
            ><slot name="badges"
          /></span>
          <span class="hint mt-0.5 block">{{ about }}</span>
        </span>
      </button>
      <slot name="actions" />
    </div>
    <div v-if="$slots.notice" class="px-3 pb-3"><slot name="notice" /></div>
    <div v-if="open" class="space-y-4 pr-4 pb-4 pl-9"><slot /></div>
  </li>
</template>
