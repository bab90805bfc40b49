<script setup lang="ts">
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import LongText from './LongText.vue';

interface StoredInput {
  request?: { messages?: { role: string; content: string }[] };
  question?: string;
  instruction?: string;
  prompt?: string;
}

const { id } = defineProps<{ id: string; files: string[] }>();

/** A prompt is shown as the messages that the model got, and any other kind as it was stored. */
const messages = useLive(async () => {
  const input = (await run('tasks.input', { id })) as StoredInput;
  const asked = input.question ?? input.instruction ?? input.prompt;
  return (
    input.request?.messages ?? [
      ...(asked ? [{ role: 'asked', content: asked }] : []),
      { role: 'as stored', content: JSON.stringify(input, null, 2) },
    ]
  );
});
</script>

<template>
  <div v-if="files.length > 0">
    <p class="hint mb-1">Among its files</p>
    <LongText :text="files.join('\n')" />
  </div>
  <WhenLoaded v-slot="{ value }" :live="messages" :rows="1">
    <div v-for="({ role, content }, index) in value" :key="index">
      <p class="hint mb-1 first-letter:uppercase">{{ role }}</p>
      <LongText :text="content" />
    </div>
  </WhenLoaded>
</template>
