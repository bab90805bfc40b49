<script setup lang="ts">
import { refAutoReset } from '@vueuse/core';
import { onScopeDispose, ref, watch } from 'vue';
import type { Settings } from '../../../electron/contract/settings.ts';
import { failureText } from '../../api/failure.ts';
import { run } from '../../api/run.ts';
import { useSettings } from '../../state/daemon.ts';
import { complain } from '../../state/toasts.ts';
import { readAmount, showAmount, type Unit } from '../../ui/amounts.ts';
import NoticeBox from '../../ui/NoticeBox.vue';
import SettingRow from './SettingRow.vue';

/** A setting that is typed, and saved when the field is left. With a `unit` it is an amount. Empty is the default. */
const { name, label, unit } = defineProps<{
  name: keyof Settings;
  label: string;
  hint: string;
  unit?: Unit;
  placeholder?: string;
}>();
const settings = useSettings();
const typed = ref('');
const problem = ref<string>();
const isSaved = refAutoReset(false, 3000);

function textOf(stored?: Settings): string {
  const value = stored?.[name] as string | number | undefined;
  return typeof value === 'number' ? showAmount(value, unit!) : (value ?? '');
}
// The answer to one save may arrive while the next value is being typed.
let isTyping = false;
function show(text: string): void {
  if (!isTyping) typed.value = text;
}
watch(() => textOf(settings.value), show, { immediate: true });

// A click on another view saves the field too, and takes its notice away.
let left = false;
function reportIfLeft(): void {
  if (left && problem.value) complain(`${label}: ${problem.value}`);
}
onScopeDispose(() => {
  left = true;
  reportIfLeft();
});

async function save(): Promise<void> {
  isTyping = false;
  const text = typed.value.trim();
  const value = unit ? readAmount(text, unit) : text;
  try {
    if (text && Number.isNaN(value)) throw new Error(`It must be a number, such as ${unit!.example}.`);
    show(textOf(await run('settings.set', { changes: { [name]: text === '' ? null : value } })));
    problem.value = undefined;
    isSaved.value = true;
  } catch (error) {
    problem.value = `Not saved. ${failureText(error)}`;
    reportIfLeft();
  }
}
</script>

<template>
  <div>
    <SettingRow :label :hint>
      <span aria-live="polite" class="text-good text-xs">{{ isSaved && !problem ? 'Saved' : '' }}</span>
      <input
        v-model="typed"
        class="field shrink-0"
        :class="unit ? 'w-24 text-right tabular-nums' : 'w-52'"
        :aria-label="label"
        :aria-invalid="!!problem"
        :placeholder
        spellcheck="false"
        @input="isTyping = true"
        @blur="isTyping = false"
        @change="save"
      />
      <span v-if="unit" class="text-soft w-14 shrink-0">{{ unit.name }}</span>
    </SettingRow>
    <NoticeBox v-if="problem" class="mx-3 mb-3" failed :text="problem" />
  </div>
</template>
