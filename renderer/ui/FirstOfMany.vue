<script setup lang="ts" generic="Item">
import { ref } from 'vue';
import { formatCount } from '../../electron/contract/text.ts';

/** Draws a long list `step` items at a time. */
const { step } = defineProps<{ items: Item[]; step: number }>();
defineSlots<{ default(props: { item: Item }): unknown }>();
const shown = ref(step);
</script>

<template>
  <template v-for="(item, index) in items.slice(0, shown)" :key="index"><slot :item /></template>
  <button v-if="items.length > shown" class="link self-start text-xs" @click="shown += step">
    Show more ({{ formatCount(items.length - shown) }} left)
  </button>
</template>
