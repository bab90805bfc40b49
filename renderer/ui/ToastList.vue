<script setup lang="ts">
import { CircleAlert, CircleCheck, X } from '@lucide/vue';
import { dismissWhere, openDialogs, toasts } from '../state/toasts.ts';
import MendButton from './MendButton.vue';
import MessageText from './MessageText.vue';

/** It takes room of its own below what it stands in, so that it covers nothing. */
defineProps<{ inDialog?: boolean }>();
</script>

<template>
  <div data-notices aria-live="polite" class="shrink-0" :class="{ 'overflow-hidden rounded-lg empty:-mt-3': inDialog }">
    <div
      v-for="toast in inDialog || openDialogs === 0 ? toasts : []"
      :key="toast.message"
      :role="toast.failure ? 'alert' : undefined"
      class="flex items-start gap-2.5 py-2.5"
      :class="[toast.failure ? 'bg-bad-wash' : 'bg-good-wash', inDialog ? 'px-3' : 'border-t px-6']"
    >
      <CircleAlert v-if="toast.failure" class="text-bad mt-0.5" />
      <CircleCheck v-else class="text-good mt-0.5" />
      <MessageText class="max-h-24 flex-1 overflow-y-auto" :text="toast.message" />
      <MendButton
        v-if="toast.failure?.mend"
        class="-my-1.5"
        :mend="toast.failure.mend"
        :subject="toast.failure.subject"
        @click="dismissWhere((shown) => shown === toast)"
      />
      <button
        type="button"
        class="button button-quiet -m-1.5"
        aria-label="Dismiss"
        @click="dismissWhere((shown) => shown === toast)"
      >
        <X />
      </button>
    </div>
  </div>
</template>
