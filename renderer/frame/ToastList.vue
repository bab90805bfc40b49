<script setup lang="ts">
import { CircleAlert, CircleCheck, X } from '@lucide/vue';
import { dismiss, toasts } from '../state/toasts.ts';
import MessageText from '../ui/MessageText.vue';
</script>

<template>
  <div aria-live="polite" class="fixed right-4 bottom-4 z-20 flex w-[min(24rem,90vw)] flex-col gap-2">
    <div
      v-for="{ message, failed } in toasts"
      :key="message"
      :role="failed ? 'alert' : undefined"
      class="card border-edge flex gap-2.5 p-3 shadow-lg"
    >
      <CircleAlert v-if="failed" class="text-bad mt-0.5" />
      <CircleCheck v-else class="text-good mt-0.5" />
      <MessageText class="max-h-48 flex-1 overflow-y-auto" :text="message" />
      <button class="button button-quiet -m-1.5" aria-label="Dismiss" @click="dismiss(message)"><X /></button>
    </div>
  </div>
</template>
