<script setup lang="ts">
import { computed } from 'vue';
import CodePieces from './CodePieces.vue';
import CopyButton from './CopyButton.vue';
import { highlight } from './highlight.ts';

const { text, language = '' } = defineProps<{ text: string; label: string; language?: string }>();
const pieces = computed(() =>
  language
    ? highlight(text.split('\n'), language).flatMap((line, index) => (index > 0 ? [{ text: '\n' }, ...line] : line))
    : [{ text }],
);
</script>

<template>
  <div class="relative">
    <pre class="code pr-10"><CodePieces :pieces /></pre>
    <CopyButton class="absolute top-1.5 right-1.5" :text :label />
  </div>
</template>
