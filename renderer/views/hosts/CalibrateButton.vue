<script setup lang="ts">
import { Gauge } from '@lucide/vue';
import { run } from '../../api/run.ts';
import { go } from '../../state/route.ts';
import ActionButton from '../../ui/ActionButton.vue';

/** Without a backend, the default one is tried. With a `label`, the button is its icon alone. */
const { backend } = defineProps<{ backend?: string; label?: string }>();
const emit = defineEmits<{ started: [] }>();

async function calibrate(): Promise<void> {
  const { id } = await run('backends.calibrate', { backend });
  emit('started');
  go(`tasks/${id}`);
}
</script>

<template>
  <ActionButton :icon="Gauge" :label :action="calibrate">{{ label ? '' : 'Calibrate' }}</ActionButton>
</template>
