<script setup lang="ts">
import { ref } from 'vue';
import { formatCount, head } from '../../../electron/contract/text.ts';
import MarkdownText from '../../ui/MarkdownText.vue';

// Laying out megabytes at once would freeze the page.
const STEP = 50_000;

defineProps<{ text: string; isMarkdown?: boolean }>();
const shown = ref(STEP);
</script>

<template>
  <div>
    <MarkdownText v-if="isMarkdown" :text="head(text, shown)" />
    <pre v-else class="code">{{ head(text, shown) }}</pre>
    <button v-if="text.length > shown" class="link mt-1.5 text-xs" @click="shown += STEP">
      Show more ({{ formatCount(text.length - shown) }} characters left)
    </button>
  </div>
</template>
