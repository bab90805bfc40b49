<script setup lang="ts">
import { CircleAlert, Info } from '@lucide/vue';
import MessageText from './MessageText.vue';

defineProps<{ text: string; failed?: boolean }>();
</script>

<template>
  <div
    :role="failed ? 'alert' : 'status'"
    class="flex flex-wrap items-center gap-x-3 gap-y-1.5 rounded-lg px-3 py-2"
    :class="failed ? 'bg-bad-wash' : 'bg-accent-wash'"
  >
    <div class="flex min-w-0 flex-1 basis-52 gap-2.5 py-0.5">
      <CircleAlert v-if="failed" class="text-bad mt-0.5" />
      <Info v-else class="text-accent mt-0.5" />
      <MessageText :text />
    </div>
    <slot />
  </div>
</template>
