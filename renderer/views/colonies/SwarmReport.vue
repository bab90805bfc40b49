<script setup lang="ts">
import { computed } from 'vue';
import FirstOfMany from '../../ui/FirstOfMany.vue';
import MarkdownText from '../../ui/MarkdownText.vue';
import { sectionsOf } from './report-sections.ts';

/** A swarm's report as people read it. The slot holds it as a client gets it. */
const { json } = defineProps<{ json: string }>();
const sections = computed(() => sectionsOf(json));
</script>

<template>
  <div v-if="sections.length > 0" class="flex flex-col gap-4">
    <FirstOfMany v-slot="{ item }" :items="sections" :step="50">
      <div>
        <h3 class="mb-1 font-semibold first-letter:uppercase">{{ item.title }}</h3>
        <MarkdownText v-if="item.isProse" :text="item.text" />
        <p v-else class="leading-relaxed whitespace-pre-wrap">{{ item.text }}</p>
      </div>
    </FirstOfMany>
    <details class="space-y-2">
      <summary class="hint">The whole report</summary>
      <slot />
    </details>
  </div>
  <slot v-else />
</template>
