<script setup lang="ts">
import { complain } from '../state/toasts.ts';

/** A list of options that shows what is stored, so a change that fails puts it back. */
const { value, set } = defineProps<{ label: string; value: string; set: (value: string) => Promise<unknown> }>();

function choose({ target }: Event): void {
  const select = target as HTMLSelectElement;
  set(select.value).catch((error: unknown) => {
    select.value = value;
    complain(error);
  });
}
</script>

<template>
  <select class="field" :aria-label="label" :value @change="choose">
    <slot />
  </select>
</template>
