<script setup lang="ts">
defineProps<{ title: string; hint?: string }>();
</script>

<template>
  <section :aria-label="title" class="flex min-w-0 flex-col gap-2">
    <div class="flex min-h-6 flex-wrap items-center gap-x-3 gap-y-2">
      <div class="min-w-0 flex-1" :class="hint ? 'basis-44' : 'basis-24'">
        <h2 class="font-semibold">{{ title }}</h2>
        <p v-if="hint" class="hint mt-0.5">{{ hint }}</p>
      </div>
      <slot name="actions" />
    </div>
    <slot />
  </section>
</template>
