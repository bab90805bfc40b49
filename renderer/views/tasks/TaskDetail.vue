<script setup lang="ts">
import { Ban, LoaderCircle, RotateCw, X } from '@lucide/vue';
import { useScroll } from '@vueuse/core';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { tokensPerSecond } from '../../../electron/contract/speed.ts';
import { describeCredits, describeUnread, isFinished, type Task } from '../../../electron/contract/task.ts';
import { formatCount } from '../../../electron/contract/text.ts';
import { run } from '../../api/run.ts';
import { useGrantRequests } from '../../state/daemon.ts';
import { go } from '../../state/route.ts';
import { MOMENT, useNow } from '../../state/time.ts';
import ActionButton from '../../ui/ActionButton.vue';
import ChoiceBar from '../../ui/ChoiceBar.vue';
import CopyButton from '../../ui/CopyButton.vue';
import { facts } from '../../ui/format.ts';
import NoticeBox from '../../ui/NoticeBox.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import GrantRequests from '../permissions/GrantRequests.vue';
import { useTask } from './follow-task.ts';
import LongText from './LongText.vue';
import { clientName, describeLedger, runTime, STATUS_LABELS, waitTime } from './task-text.ts';
import TaskEvidence from './TaskEvidence.vue';
import TaskFiles from './TaskFiles.vue';
import TaskInput from './TaskInput.vue';
import TaskSteps from './TaskSteps.vue';

const { id } = defineProps<{ id: string }>();
const { task, text, progress } = useTask(id);
const now = useNow();
const requests = useGrantRequests();
const ownRequests = computed(() => requests.value?.filter(({ taskId }) => taskId === id) ?? []);
const side = ref<'output' | 'input'>('output');
const isLive = computed(() => task.value !== undefined && !isFinished(task.value));
const output = computed(() =>
  task.value && isFinished(task.value) ? (task.value.result ?? task.value.partial) : text.value,
);

function tokensAt(tokens: number, timedTokens = 0, ms = 0): string {
  const rate = tokensPerSecond(timedTokens, ms);
  return tokens ? facts(formatCount(tokens), rate && `${formatCount(rate)}/s`) : '–';
}

const figuresOf = (shown: Task): Record<string, string> => ({
  Waited: waitTime(shown, now.value),
  Ran: runTime(shown, now.value) ?? '–',
  'Tokens read': tokensAt(shown.promptTokens, shown.timing?.promptTokens, shown.timing?.firstTokenMs),
  'Tokens written': tokensAt(shown.completionTokens, shown.timing?.completionTokens, shown.timing?.replyMs),
});

// The view follows the output as it grows, until the reader scrolls up.
const body = useTemplateRef('body');
const { arrivedState } = useScroll(body, { offset: { bottom: 40 } });
watch(
  [text, () => isLive.value && [task.value?.transcript?.length, ownRequests.value.length].join()],
  () => arrivedState.bottom && side.value === 'output' && body.value?.scrollTo({ top: body.value.scrollHeight }),
  { flush: 'post' },
);

const retry = async (): Promise<void> => go(`tasks/${(await run('tasks.retry', { id })).id}`);
</script>

<template>
  <section aria-label="Task" class="card flex min-h-0 min-w-0 flex-col">
    <div class="flex items-start gap-2 border-b py-3 pr-2 pl-4">
      <div class="min-w-0 flex-1">
        <h2 class="line-clamp-2 font-semibold">{{ task.value?.title ?? 'Task' }}</h2>
        <div v-if="task.value" class="mt-1 flex items-center gap-2">
          <ToneBadge v-bind="STATUS_LABELS[task.value.status]" />
          <span class="hint truncate">{{
            facts(task.value.client && clientName(task.value.client), task.value.backend)
          }}</span>
        </div>
      </div>
      <ActionButton v-if="task.value && isFinished(task.value)" :icon="RotateCw" :action="retry">Retry</ActionButton>
      <ActionButton
        v-else-if="task.value"
        class="button-danger"
        :icon="Ban"
        :action="() => run('cancel_task', { task_id: id })"
        >Cancel</ActionButton
      >
      <a href="#/tasks" class="button button-quiet" aria-label="Back to the list" title="Back to the list"><X /></a>
    </div>
    <div
      ref="body"
      tabindex="0"
      role="group"
      aria-label="Details"
      class="relative min-h-0 flex-1 space-y-3 overflow-y-auto rounded-b-xl p-4 -outline-offset-2"
    >
      <WhenLoaded v-slot="{ value }" :live="task">
        <dl class="grid grid-cols-4 gap-3">
          <div v-for="(figure, name) in figuresOf(value)" :key="name">
            <dt class="hint">{{ name }}</dt>
            <dd class="font-medium tabular-nums">{{ figure }}</dd>
          </div>
        </dl>
        <p v-if="value.ledger && isFinished(value)" class="hint">{{ describeLedger(value.ledger) }}</p>
        <NoticeBox v-if="value.error" failed :text="value.error.message" />
        <NoticeBox v-if="value.unread" :text="describeUnread(value)!" />
        <NoticeBox v-for="note in value.notes" :key="note" :text="note" />
        <p v-if="value.credits" class="hint">{{ describeCredits(value.credits) }}</p>
        <div class="flex items-center justify-between">
          <ChoiceBar v-model="side" label="Show" :choices="{ output: 'Output', input: 'Input' }" />
          <CopyButton v-if="side === 'output' && output" :text="output" label="Copy the output" />
        </div>
        <TaskInput v-if="side === 'input'" :id />
        <template v-else>
          <p v-if="isFinished(value) && value.result === undefined" class="hint">
            {{
              output
                ? 'This is not a result. It is what the model had written when the task ended.'
                : 'There is no result.'
            }}
          </p>
          <TaskSteps v-if="isLive && value.transcript?.length" :steps="value.transcript" live />
          <LongText v-if="output" :text="output" />
          <GrantRequests v-if="ownRequests.length > 0" :requests="ownRequests" in-task />
          <p v-if="isLive && !ownRequests.some(({ waiting }) => waiting)" class="text-soft flex items-center gap-2">
            <LoaderCircle class="animate-spin" />{{ progress }}
          </p>
          <TaskFiles v-if="!isLive && (value.files || value.changes?.length)" :task="value" />
          <TaskEvidence :task="value" />
          <TaskSteps v-if="!isLive && value.transcript?.length" :steps="value.transcript" />
        </template>
        <p class="hint">{{ facts(MOMENT.format(value.createdAt), value.kind, value.id) }}</p>
      </WhenLoaded>
    </div>
  </section>
</template>
