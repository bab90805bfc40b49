<script setup lang="ts">
import { Check } from '@lucide/vue';
import type { Component } from 'vue';

defineProps<{ title: string; icon: Component; done?: boolean }>();
</script>

<template>
  <section :aria-label="title" class="flex gap-3.5 px-4 py-3.5">
    <span
      class="grid size-8 shrink-0 place-items-center rounded-full"
      :class="done ? 'bg-good-wash text-good' : 'bg-well text-soft'"
    >
      <component :is="done ? Check : icon" />
    </span>
    <div class="min-w-0 flex-1">
      <h2 class="hint">{{ title }}</h2>
      <div class="mt-0.5 space-y-2"><slot /></div>
    </div>
  </section>
</template>
