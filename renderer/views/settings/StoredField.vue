<script setup lang="ts">
import { onScopeDispose, ref, watch } from 'vue';
import { messageOf } from '../../../electron/contract/errors.ts';
import type { Settings } from '../../../electron/contract/settings.ts';
import { run } from '../../api/run.ts';
import { useSettings } from '../../state/daemon.ts';
import { announce, complain } from '../../state/toasts.ts';
import NoticeBox from '../../ui/NoticeBox.vue';
import SettingRow from './SettingRow.vue';

/** A setting that is typed, and saved when the field is left. With a `unit` it is a number. Empty is the default. */
const { name, label, unit } = defineProps<{
  name: keyof Settings;
  label: string;
  hint: string;
  unit?: string;
  placeholder?: string;
}>();
const settings = useSettings();
const typed = ref('');
const problem = ref<string>();
const textOf = (stored?: Settings): string => String(stored?.[name] ?? '');
watch(
  () => textOf(settings.value),
  (text) => (typed.value = text),
  { immediate: true },
);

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
  const text = typed.value.trim();
  const value = unit && Number.isFinite(Number(text)) ? Number(text) : text;
  try {
    typed.value = textOf(await run('settings.set', { changes: { [name]: text === '' ? null : value } }));
    problem.value = undefined;
    announce(`Saved: ${label}.`);
  } catch (error) {
    problem.value = messageOf(error).replace(`Invalid input to settings: ${name}:`, 'Not saved.');
    reportIfLeft();
  }
}
</script>

<template>
  <div>
    <SettingRow :label :hint>
      <input
        v-model="typed"
        class="field shrink-0"
        :class="unit ? 'w-20 text-right tabular-nums' : 'w-52'"
        :aria-label="label"
        :aria-invalid="!!problem"
        :placeholder
        spellcheck="false"
        @change="save"
      />
      <span v-if="unit" class="text-soft w-14 shrink-0">{{ unit }}</span>
    </SettingRow>
    <NoticeBox v-if="problem" class="mx-3 mb-3" failed :text="problem" />
  </div>
</template>
