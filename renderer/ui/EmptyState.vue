<script setup lang="ts">
import type { Component } from 'vue';
import MessageText from './MessageText.vue';

defineProps<{ icon: Component; title: string; text: string }>();
</script>

<template>
  <div class="border-edge flex flex-col items-center justify-center rounded-xl border border-dashed p-6 text-center">
    <span class="bg-well text-soft mb-3 grid size-9 place-items-center rounded-full"><component :is="icon" /></span>
    <p class="font-medium">{{ title }}</p>
    <p class="text-soft mt-1 max-w-sm text-balance"><MessageText :text /></p>
    <div v-if="$slots.default" class="mt-4 flex gap-2"><slot /></div>
  </div>
</template>
