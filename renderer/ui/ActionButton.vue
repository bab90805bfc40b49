<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import { ref, type Component } from 'vue';
import { useAttempts } from '../state/toasts.ts';

/** A button that shows that its action is under way, and reports its failure. With a `label` it may be an icon alone. */
const { action } = defineProps<{ action: () => unknown; icon?: Component; label?: string }>();
const busy = ref(false);
const attempt = useAttempts();

async function act({ detail: clicks }: MouseEvent): Promise<void> {
  // The second half of a double click would hit what took the button's place: Undo for Apply, or the next row's Revoke.
  if (busy.value || clicks > 1) return;
  busy.value = true;
  await attempt(action);
  busy.value = false;
}
</script>

<template>
  <button type="button" class="button" :aria-busy="busy" :aria-label="label" :title="label" @click="act">
    <LoaderCircle v-if="busy" class="animate-spin" />
    <component :is="icon" v-else-if="icon" />
    <slot />
  </button>
</template>
