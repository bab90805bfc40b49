<script setup lang="ts">
import { useAttempts } from '../state/toasts.ts';

/** A list of options that shows what is stored, so a change that fails puts it back. */
const { value, set } = defineProps<{ label: string; value: string; set: (value: string) => Promise<unknown> }>();

const attempt = useAttempts();

async function choose({ target }: Event): Promise<void> {
  const select = target as HTMLSelectElement;
  if (!(await attempt(() => set(select.value)))) select.value = value;
}
</script>

<template>
  <select class="field" :aria-label="label" :value @change="choose">
    <slot />
  </select>
</template>
