<script setup lang="ts">
import type { Piece } from './highlight.ts';

defineProps<{ pieces: Piece[] }>();
</script>

<template>
  <component
    :is="isMarked ? 'mark' : 'span'"
    v-for="({ text, colour, isMarked }, index) in pieces"
    :key="index"
    :class="isMarked ? undefined : colour"
    >{{ text }}</component
  >
</template>
