<script setup lang="ts">
import { ref } from 'vue';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { complain } from '../../state/toasts.ts';
import ActionButton from '../../ui/ActionButton.vue';
import SettingRow from './SettingRow.vue';

const state = useLive(() => run('hub.token', {}));
const typed = ref('');

async function store(token: string | null): Promise<void> {
  state.value = await run('hub.token', { token });
  typed.value = '';
}
</script>

<template>
  <SettingRow
    label="Hugging Face token"
    :hint="state.value?.stored ? 'One is stored, encrypted.' : 'Only gated and private models need one.'"
  >
    <ActionButton v-if="state.value?.stored" :action="() => store(null)">Forget it</ActionButton>
    <form v-else class="flex w-52 shrink-0 gap-2" @submit.prevent="store(typed.trim()).catch(complain)">
      <input
        v-model="typed"
        type="password"
        class="field flex-1"
        aria-label="Hugging Face token"
        placeholder="hf_…"
        autocomplete="off"
      />
      <button class="button" :disabled="!typed.trim()">Save</button>
    </form>
  </SettingRow>
</template>
