<script setup lang="ts">
import CopyButton from './CopyButton.vue';

defineProps<{ text: string; label: string }>();
</script>

<template>
  <div class="relative">
    <pre class="code pr-10">{{ text }}</pre>
    <CopyButton class="absolute top-1.5 right-1.5" :text :label />
  </div>
</template>
