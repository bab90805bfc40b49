<script setup lang="ts">
import MarkdownText from '../../ui/MarkdownText.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import type { Part } from './chat.ts';

defineProps<{ part: Part; isOpen: boolean }>();
</script>

<template>
  <details v-if="part.kind === 'call'" class="card px-3 py-2">
    <summary>
      <span class="mr-2 font-mono text-xs">{{ part.name }}</span>
      <ToneBadge v-if="part.failed" text="Failed" tone="bad" />
      <ToneBadge v-else-if="part.result !== undefined" text="Done" tone="good" />
      <ToneBadge v-else :text="isOpen ? 'Running' : 'Stopped'" :tone="isOpen ? 'busy' : 'plain'" />
    </summary>
    <p class="code mt-2">{{ part.input }}</p>
    <p v-if="part.result" class="code mt-2 mb-1">{{ part.result }}</p>
  </details>
  <NoticeBox v-else-if="part.kind === 'error'" failed :text="part.text" />
  <MarkdownText v-else-if="part.kind === 'text'" :text="part.text" />
  <p v-else class="hint">{{ part.text }}</p>
</template>
