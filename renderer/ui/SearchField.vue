<script setup lang="ts">
import { Search } from '@lucide/vue';

defineProps<{ label: string }>();
const text = defineModel<string>({ required: true });
</script>

<template>
  <div class="relative min-w-0 flex-1">
    <Search class="text-soft pointer-events-none absolute top-2 left-2.5" />
    <input
      v-model="text"
      type="search"
      class="field w-full pl-8"
      :aria-label="label"
      :placeholder="label"
      spellcheck="false"
    />
  </div>
</template>
