<script setup lang="ts">
import { computed, ref } from 'vue';
import { run } from '../../api/run.ts';
import { useBackends } from '../../state/daemon.ts';
import { complain } from '../../state/toasts.ts';
import ChoiceBar from '../../ui/ChoiceBar.vue';

const CHOICES = { off: 'Off', auto: 'Auto', on: 'On' };
type Choice = keyof typeof CHOICES;

const { name } = defineProps<{ name: string }>();
const backends = useBackends();
/** Shown until the daemon has answered, which takes as long as the model takes to load. */
const asked = ref<Choice>();
const choice = computed(
  () => asked.value ?? backends.value?.find((backend) => backend.name === name)?.switched ?? 'auto',
);

async function choose(to: Choice): Promise<void> {
  asked.value = to;
  await run('backends.switch', { name, to }).catch(complain);
  backends.value = await run('backends.list', {}).catch(() => backends.value);
  if (asked.value === to) asked.value = undefined;
}
</script>

<template>
  <ChoiceBar
    :model-value="choice"
    :label="`Use of ${name}`"
    :choices="CHOICES"
    title="On loads it now and prefers it. Auto loads it when work needs it. Off unloads it and keeps work from it."
    @update:model-value="choose"
  />
</template>
