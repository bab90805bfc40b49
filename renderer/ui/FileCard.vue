<script setup lang="ts">
import { ChevronDown } from '@lucide/vue';
import { ref } from 'vue';
import { visibly } from '../../electron/contract/grant.ts';

/** Something of one file under its name, which folds it away. The slot `beside` holds its figures and buttons. */
defineProps<{ name: string; about?: string }>();
const isOpen = ref(true);
</script>

<template>
  <div role="group" :aria-label="name" class="bg-card overflow-clip rounded-lg border text-xs">
    <div
      class="bg-well sticky top-(--stuck-at) flex min-h-9 flex-wrap items-center gap-x-2 gap-y-1 px-2 py-1"
      :class="{ 'border-b': isOpen }"
    >
      <button
        type="button"
        class="flex min-w-0 flex-1 basis-40 items-center gap-1.5 text-left"
        :aria-expanded="isOpen"
        @click="isOpen = !isOpen"
      >
        <ChevronDown class="text-soft transition-transform" :class="{ '-rotate-90': !isOpen }" />
        <span class="min-w-0">
          <span class="font-mono font-medium">{{ visibly(name) }}</span>
          <span v-if="about" class="text-soft ml-2">{{ about }}</span>
        </span>
      </button>
      <slot name="beside" />
    </div>
    <slot v-if="isOpen" />
  </div>
</template>
