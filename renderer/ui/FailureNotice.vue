<script setup lang="ts">
import { CircleAlert } from '@lucide/vue';
import { computed } from 'vue';
import { failureOf, failureText } from '../api/failure.ts';
import MendButton from './MendButton.vue';
import MessageText from './MessageText.vue';

/**
 * The one way to show a failure: its cause, and the button that mends it. `failure` is whatever was thrown, a task's
 * `error`, or the `failure` of a status. `lead` goes before the cause, and the slot holds more buttons. With
 * `mendedHere`, the form that shows it is the remedy.
 */
const { failure } = defineProps<{ failure: unknown; lead?: string; mendedHere?: boolean }>();
const plain = computed(() => failureOf(failure));
</script>

<template>
  <div role="alert" class="bg-bad-wash flex flex-wrap items-center gap-x-3 gap-y-2 rounded-lg px-3 py-2">
    <div class="flex min-w-0 flex-1 basis-72 gap-2.5 py-0.5">
      <CircleAlert class="text-bad mt-0.5" />
      <MessageText :text="lead ? `${lead} ${failureText(plain)}` : failureText(plain)" />
    </div>
    <div class="ml-auto flex flex-wrap gap-2 empty:hidden">
      <MendButton v-if="plain.mend && !mendedHere" :mend="plain.mend" :subject="plain.subject" />
      <slot />
    </div>
    <details v-if="plain.detail" class="w-full pl-6.5 text-xs">
      <summary>Details</summary>
      <pre class="mt-1 font-mono whitespace-pre-wrap">{{ plain.detail }}</pre>
    </details>
  </div>
</template>
