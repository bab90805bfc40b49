<script setup lang="ts" generic="Choice extends string">
import { useId } from 'vue';

defineProps<{ label: string; choices: Record<Choice, string> }>();
const chosen = defineModel<Choice>({ required: true });
const name = useId();
</script>

<template>
  <div role="radiogroup" :aria-label="label" class="bg-well inline-flex shrink-0 rounded-lg p-0.5 select-none">
    <label
      v-for="(text, choice) in choices"
      :key="choice"
      class="text-soft hover:text-ink has-checked:bg-card has-checked:text-ink has-checked:ring-edge outline-accent relative grid h-7 place-items-center rounded-md px-2.5 text-xs font-medium whitespace-nowrap has-checked:ring-1 has-focus-visible:outline-2"
    >
      <input
        v-model="chosen"
        type="radio"
        :name
        :value="choice"
        class="absolute inset-0 size-full cursor-pointer opacity-0"
      />
      {{ text }}
    </label>
  </div>
</template>
