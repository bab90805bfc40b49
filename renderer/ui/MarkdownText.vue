<script setup lang="ts">
import { renderMarkdown } from './markdown.ts';

/** What a model wrote. It can load nothing and run nothing. */
const { text } = defineProps<{ text: string }>();
const Rendered = (): ReturnType<typeof renderMarkdown> => renderMarkdown(text);
</script>

<template>
  <div class="prose"><Rendered /></div>
</template>
