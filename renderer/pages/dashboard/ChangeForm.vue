<script setup lang="ts">
import { ref } from 'vue';
import { messageOf } from '../../../electron/contract/errors.ts';
import NoticeBox from '../../ui/NoticeBox.vue';

const { submit } = defineProps<{
  label: string;
  submit: () => Promise<void>;
  /** Said while it is under way. */ waiting?: string;
}>();
const failure = ref('');
const busy = ref(false);

async function send(): Promise<void> {
  busy.value = true;
  failure.value = await submit().then(() => '', messageOf);
  busy.value = false;
}
</script>

<template>
  <form :aria-label="label" class="flex flex-col gap-2 px-4 py-3" @submit.prevent="send">
    <div class="flex flex-wrap items-start gap-2">
      <slot />
      <button class="button" :disabled="busy">{{ label }}</button>
    </div>
    <NoticeBox v-if="busy && waiting" :text="waiting" />
    <NoticeBox v-else-if="failure" failed :text="failure" />
  </form>
</template>
