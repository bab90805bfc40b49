<script setup lang="ts">
import { ArrowLeft, Ban, RotateCw } from '@lucide/vue';
import { refThrottled, useScroll } from '@vueuse/core';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { WINDOW_CLIENT } from '../../../electron/contract/client.ts';
import { isFinished } from '../../../electron/contract/task.ts';
import { plural } from '../../../electron/contract/text.ts';
import { run } from '../../api/run.ts';
import { useGrantRequests } from '../../state/daemon.ts';
import ActionButton from '../../ui/ActionButton.vue';
import ChoiceBar from '../../ui/ChoiceBar.vue';
import CopyButton from '../../ui/CopyButton.vue';
import FailureNotice from '../../ui/FailureNotice.vue';
import { facts } from '../../ui/format.ts';
import MessageText from '../../ui/MessageText.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import { isPartlyDone, nameOfPath, replyOf, runAgain } from '../results/shown-task.ts';
import { useTask } from './follow-task.ts';
import LongText from './LongText.vue';
import { clientName, STATUS_LABELS } from './task-text.ts';
import TaskFigures from './TaskFigures.vue';
import TaskInput from './TaskInput.vue';
import TaskResult from './TaskResult.vue';

/** Markdown is read anew from its start each time, which is not worth doing for every token. */
const REDRAW_MS = 80;
const NAMED_UNREAD = 5;

const { id } = defineProps<{ id: string }>();
const { task, text: written, progress } = useTask(id);
const text = refThrottled(written, REDRAW_MS);
const requests = useGrantRequests();
const ownRequests = computed(() => requests.value?.filter(({ taskId }) => taskId === id) ?? []);
const side = ref<'result' | 'text' | 'input'>('result');
const isLive = computed(() => task.value !== undefined && !isFinished(task.value));
const output = computed(() => (isLive.value ? text.value : (task.value?.result ?? task.value?.partial)));
const reply = computed(() => task.value && replyOf(task.value, output.value));
const sides = computed(() => {
  const text = reply.value
    ? 'Plain text'
    : output.value && task.value?.client !== WINDOW_CLIENT && 'What the client got';
  return { result: 'Result', ...(text && { text }), input: 'Input' };
});
const copied = computed(() => {
  const { statements = [], reading = [] } = task.value?.findings ?? {};
  return (side.value === 'text' ? output.value : reply.value) ?? statements.concat(reading).join('\n');
});

const about = computed(() => {
  const { client, backend, subject: { folder, files } = { files: [] } } = task.value ?? {};
  return facts(client && clientName(client), folder && files.length > 0 && nameOfPath(folder), backend);
});

function describeUnread(unread: string[]): string {
  const more = unread.length > NAMED_UNREAD ? [`And ${plural(unread.length - NAMED_UNREAD, 'more file')}.`] : [];
  return ['Not all was read.', ...unread.slice(0, NAMED_UNREAD), ...more].join('\n');
}

// The view follows the output as it grows, until the reader scrolls up.
const body = useTemplateRef('body');
const { arrivedState } = useScroll(body, { offset: { bottom: 40 } });
watch(
  [text, () => isLive.value && [task.value?.transcript?.length, ownRequests.value.length].join()],
  () =>
    isLive.value &&
    arrivedState.bottom &&
    side.value !== 'input' &&
    body.value?.scrollTo({ top: body.value.scrollHeight }),
  { flush: 'post' },
);
</script>

<template>
  <section aria-label="Task" class="card @container flex min-h-0 min-w-0 flex-col">
    <div class="grid grid-cols-[auto_1fr_auto] items-start gap-x-1 border-b py-3 pr-3 pl-2">
      <a href="#/tasks" class="button button-quiet" aria-label="Back to the list" title="Back to the list"
        ><ArrowLeft
      /></a>
      <div class="min-w-0">
        <h2 class="line-clamp-2 font-semibold">{{ task.value?.title ?? 'Task' }}</h2>
        <div v-if="task.value" class="mt-1 flex items-center gap-2">
          <ToneBadge v-if="isPartlyDone(task.value)" text="Partly done" tone="busy" />
          <ToneBadge v-else v-bind="STATUS_LABELS[task.value.status]" />
          <span class="hint truncate" :title="task.value.subject.folder">{{ about }}</span>
        </div>
      </div>
      <ActionButton v-if="isLive" class="button-danger" :icon="Ban" :action="() => run('cancel_task', { task_id: id })">
        <span class="@max-sm:sr-only">Cancel</span>
      </ActionButton>
      <ActionButton v-else-if="task.value" :icon="RotateCw" :action="() => runAgain(id)"
        ><span class="@max-sm:sr-only">Run again</span></ActionButton
      >
    </div>
    <div
      ref="body"
      tabindex="0"
      role="group"
      aria-label="Details"
      class="relative min-h-0 flex-1 space-y-3 overflow-y-auto rounded-b-xl p-4 -outline-offset-2 [--stuck-at:-1rem]"
    >
      <WhenLoaded v-slot="{ value }" :live="task">
        <div class="flex h-8 items-center justify-between">
          <ChoiceBar v-model="side" label="Show" :choices="sides as Record<typeof side, string>" />
          <CopyButton v-if="side !== 'input' && copied" :text="copied" label="Copy the result" />
        </div>
        <FailureNotice v-if="value.error && !isPartlyDone(value)" :failure="value.error">
          <ActionButton
            v-if="value.error.reason === 'declined'"
            :action="() => runAgain(id, { backend: value.error?.plain?.subject })"
          >
            Try it all the same
          </ActionButton>
        </FailureNotice>
        <NoticeBox v-if="value.unread" :text="describeUnread(value.unread)" />
        <TaskInput v-if="side === 'input'" :id :files="value.subject.files" />
        <LongText v-else-if="side === 'text'" :text="output ?? ''" />
        <TaskResult v-else :task="value" :output :progress :requests="ownRequests" />
        <p v-for="note in value.notes" :key="note" class="text-soft"><MessageText :text="note" /></p>
        <TaskFigures :task="value" />
      </WhenLoaded>
    </div>
  </section>
</template>
