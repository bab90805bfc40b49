<script setup lang="ts">
import { Check, Copy } from '@lucide/vue';
import { refAutoReset } from '@vueuse/core';
import ActionButton from './ActionButton.vue';

const { text } = defineProps<{ text: string | (() => string | Promise<string>); label: string }>();
const copied = refAutoReset(false, 1500);

// navigator.clipboard needs a secure origin and a permission, and a page on the LAN or in the app has neither.
async function copy(): Promise<void> {
  const content = typeof text === 'string' ? text : await text();
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', content);
    event.preventDefault();
    copied.value = true;
  };
  document.addEventListener('copy', fill);
  document.execCommand('copy');
  document.removeEventListener('copy', fill);
  if (!copied.value) await navigator.clipboard.writeText(content).then(() => (copied.value = true));
}
</script>

<template>
  <ActionButton :class="{ 'button-quiet': !$slots.default }" :action="copy" :icon="copied ? Check : Copy" :label>
    <slot />
  </ActionButton>
</template>
