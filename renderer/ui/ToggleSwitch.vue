<script setup lang="ts">
import { SwitchRoot, SwitchThumb } from 'reka-ui';
import { useAttempts } from '../state/toasts.ts';

/** It shows what is stored, so a change that fails leaves it where it was. */
defineProps<{ label: string; on: boolean; set: (on: boolean) => Promise<unknown> }>();
const attempt = useAttempts();
</script>

<template>
  <SwitchRoot
    :aria-label="label"
    :model-value="on"
    class="bg-edge data-[state=checked]:bg-honey h-5 w-9 shrink-0 rounded-full p-0.5 transition-colors"
    @update:model-value="attempt(() => set(!on))"
  >
    <SwitchThumb
      class="block size-4 rounded-full bg-[#fff] shadow transition-transform data-[state=checked]:translate-x-4"
    />
  </SwitchRoot>
</template>
