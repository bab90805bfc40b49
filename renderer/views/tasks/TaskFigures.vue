<script setup lang="ts">
import { computed } from 'vue';
import { tokensPerSecond } from '../../../electron/contract/speed.ts';
import { describeCredits, isFinished } from '../../../electron/contract/task.ts';
import { formatCount } from '../../../electron/contract/text.ts';
import { MOMENT, useNow } from '../../state/time.ts';
import { facts } from '../../ui/format.ts';
import type { ShownTask } from '../results/shown-task.ts';
import { describeLedger, runTime, waitTime } from './task-text.ts';

const { task } = defineProps<{ task: ShownTask }>();
const now = useNow();

function tokensAt(tokens: number, timedTokens = 0, ms = 0): string {
  const rate = tokensPerSecond(timedTokens, ms);
  return tokens ? facts(formatCount(tokens), rate && `${formatCount(rate)}/s`) : '–';
}

const figures = computed(() => ({
  Waited: waitTime(task, now.value),
  Ran: runTime(task, now.value) ?? '–',
  'Tokens read': tokensAt(task.promptTokens, task.timing?.promptTokens, task.timing?.firstTokenMs),
  'Tokens written': tokensAt(task.completionTokens, task.timing?.completionTokens, task.timing?.replyMs),
}));
</script>

<template>
  <div class="space-y-2 border-t pt-3">
    <dl class="grid grid-cols-2 gap-3 @md:grid-cols-4">
      <div v-for="(figure, name) in figures" :key="name">
        <dt class="hint">{{ name }}</dt>
        <dd class="font-medium tabular-nums">{{ figure }}</dd>
      </div>
    </dl>
    <p v-if="task.ledger && isFinished(task)" class="hint">{{ describeLedger(task.ledger) }}</p>
    <p v-if="task.credits" class="hint">{{ describeCredits(task.credits) }}</p>
    <p class="hint">{{ facts(MOMENT.format(task.createdAt), task.kind, task.id) }}</p>
  </div>
</template>
