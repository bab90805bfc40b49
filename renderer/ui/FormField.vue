<script setup lang="ts">
defineProps<{ label: string; hint?: string }>();
</script>

<template>
  <div class="flex min-w-0 flex-col gap-1">
    <label class="flex flex-col gap-1">{{ label }}<slot /></label>
    <p v-if="hint" class="hint">{{ hint }}</p>
  </div>
</template>
