<script setup lang="ts">
import { computed } from 'vue';
import { plural } from '../../electron/contract/text.ts';

const SHOWN_LINES = 2000;
const COLOURS: Record<string, string> = {
  '+': 'bg-good-wash text-good',
  '-': 'bg-bad-wash text-bad',
  '@': 'text-soft',
};

const { diff } = defineProps<{ path: string; diff: string }>();
const lines = computed(() => diff.trimEnd().split('\n'));
</script>

<template>
  <div class="overflow-hidden rounded-lg border text-xs">
    <div class="bg-well flex items-center gap-2 px-3 py-1.5">
      <span class="min-w-0 flex-1 font-mono">{{ path }}</span>
      <slot />
    </div>
    <div class="py-1 font-mono leading-relaxed">
      <div
        v-for="(line, index) in lines.slice(0, SHOWN_LINES)"
        :key="index"
        class="px-3 whitespace-pre-wrap"
        :class="COLOURS[line.charAt(0)]"
      >
        {{ line }}
      </div>
    </div>
    <p v-if="lines.length > SHOWN_LINES" class="hint border-t px-3 py-1.5">
      And {{ plural(lines.length - SHOWN_LINES, 'more line') }}.
    </p>
  </div>
</template>
