<script setup lang="ts">
import CodePieces from './CodePieces.vue';
import type { PaintedLine } from './diff.ts';

const LOOKS = {
  same: { sign: '', wash: '' },
  added: { sign: '+', wash: 'bg-good-wash [&_mark]:bg-good-mark' },
  removed: { sign: '-', wash: 'bg-bad-wash [&_mark]:bg-bad-mark' },
};

/** One line of a diff, with the `numbers` of these sides. Without a line, the other side has one more. */
defineProps<{ line?: PaintedLine; numbers: ('before' | 'after')[] }>();
</script>

<template>
  <template v-if="line">
    <td v-for="side in numbers" :key="side" class="line-number" :class="LOOKS[line.kind].wash">{{ line[side] }}</td>
    <td class="text-center align-top select-none" :class="LOOKS[line.kind].wash">{{ LOOKS[line.kind].sign }}</td>
    <td class="line-code" :class="LOOKS[line.kind].wash">
      <CodePieces :pieces="line.pieces" />
      <span v-if="line.isUnended && line.kind !== 'same'" class="text-soft ml-2 font-sans select-none"
        >(no line break at the end)</span
      >
    </td>
  </template>
  <td v-else :colspan="numbers.length + 2" class="bg-well" />
</template>
