<script setup lang="ts">
import { ref } from 'vue';
import NoticeBox from '../ui/NoticeBox.vue';

defineProps<{ label: string; hint: string; wasWrong: boolean }>();
defineEmits<{ enter: [token: string] }>();
const token = ref('');
</script>

<template>
  <form
    class="card mx-auto my-auto flex w-full max-w-md flex-col gap-3 p-6"
    @submit.prevent="$emit('enter', token.trim())"
  >
    <NoticeBox v-if="wasWrong" failed text="That is not the right one." />
    <label class="flex flex-col gap-1.5 font-medium">
      {{ label }}
      <input v-model="token" type="password" class="field" required autocomplete="current-password" />
    </label>
    <p class="hint">{{ hint }}</p>
    <button class="button button-primary self-start">Continue</button>
  </form>
</template>
