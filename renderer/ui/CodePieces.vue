<script setup lang="ts">
import { visibly } from '../../electron/contract/grant.ts';
import type { Piece } from './highlight.ts';

/** They reorder what follows them, so that code would read as other code. */
const DIRECTION_MARKS = /[\u202A-\u202E\u2066-\u2069]/g;

defineProps<{ pieces: Piece[] }>();
</script>

<template>
  <component
    :is="isMarked ? 'mark' : 'span'"
    v-for="({ text, colour, isMarked }, index) in pieces"
    :key="index"
    :class="isMarked ? undefined : colour"
    >{{ text.replace(DIRECTION_MARKS, visibly) }}</component
  >
</template>
