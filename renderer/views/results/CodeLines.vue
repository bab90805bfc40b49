<script setup lang="ts">
import { computed } from 'vue';
import type { ShownExcerpt } from '../../../electron/contract/findings.ts';
import CodePieces from '../../ui/CodePieces.vue';
import { highlight } from '../../ui/highlight.ts';

/** Numbered lines of a file. A rule stands where some are left out. */
const { label, lines } = defineProps<Pick<ShownExcerpt, 'label' | 'lines' | 'header'>>();
const pieces = computed(() =>
  highlight(
    lines.map(({ text }) => text),
    label,
  ),
);
const follows = (index: number): boolean => index === 0 || lines[index]!.number <= lines[index - 1]!.number + 1;
</script>

<template>
  <table class="lines my-1" :aria-label="`Lines of ${label}`">
    <tbody>
      <tr v-if="header" class="text-soft border-b border-dashed">
        <td />
        <td class="line-code">{{ header }}</td>
      </tr>
      <tr
        v-for="({ number, isCited }, index) in lines"
        :key="index"
        :aria-current="isCited ? 'true' : undefined"
        :class="{ 'bg-accent-wash': isCited, 'border-edge border-t border-dashed': !follows(index) }"
      >
        <td class="line-number w-11">{{ number }}</td>
        <td class="line-code pl-2"><CodePieces :pieces="pieces[index]!" /></td>
      </tr>
    </tbody>
  </table>
</template>
