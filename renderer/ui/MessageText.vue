<script setup lang="ts">
/** A message of the daemon's, with its `commands` set as code. All of it stays text. */
defineProps<{ text: string }>();
</script>

<template>
  <span class="whitespace-pre-line">
    <template v-for="(piece, index) in text.split(/`([^`\n]+)`/)" :key="index">
      <code v-if="index % 2" class="font-mono text-[0.92em]">{{ piece }}</code>
      <template v-else>{{ piece }}</template>
    </template>
  </span>
</template>
