<script setup lang="ts">
/** Without a `fraction` it only shows that something is happening. */
defineProps<{ label: string; fraction?: number; still?: boolean }>();
</script>

<template>
  <div
    role="progressbar"
    :aria-label="label"
    :aria-valuenow="fraction === undefined ? undefined : Math.floor(fraction * 100)"
    class="bg-line h-1.5 overflow-hidden rounded-full"
  >
    <div
      class="h-full rounded-full transition-[width]"
      :class="[still ? 'bg-soft' : 'bg-honey', { 'animate-pulse': fraction === undefined }]"
      :style="{ width: `${(fraction ?? 1) * 100}%` }"
    />
  </div>
</template>
