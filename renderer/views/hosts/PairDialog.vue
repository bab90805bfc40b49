<script setup lang="ts">
import { reactive } from 'vue';
import { run } from '../../api/run.ts';
import ModalDialog from '../../ui/ModalDialog.vue';

/** `name` is that of the host whose pairing this renews. */
const { url, name } = defineProps<{ url?: string; name?: string }>();
const form = reactive({ machine: url ? new URL(url).host : '', code: '' });
const pair = (): Promise<unknown> => run('hosts.pair', { ...form, name });
</script>

<template>
  <ModalDialog
    title="Pair with a machine"
    description="Turn sharing on in its Homeswarm, and enter the code that it shows. Prompts and files will be sent to it."
    :confirm="{ text: 'Pair', action: pair }"
  >
    <div class="grid grid-cols-2 gap-3 *:flex *:flex-col *:gap-1">
      <label
        >Code<input
          v-model="form.code"
          class="field font-mono"
          required
          inputmode="numeric"
          autocomplete="off"
          placeholder="1234-5678"
      /></label>
      <label
        >Name or address<input v-model="form.machine" class="field" required placeholder="desktop" spellcheck="false"
      /></label>
    </div>
  </ModalDialog>
</template>
