<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import { computed } from 'vue';
import type { GrantRequest } from '../../../electron/contract/grant.ts';
import { parseJson } from '../../../electron/contract/json.ts';
import { isFinished } from '../../../electron/contract/task.ts';
import SwarmReport from '../colonies/SwarmReport.vue';
import GrantRequests from '../permissions/GrantRequests.vue';
import EditOutcome from '../results/EditOutcome.vue';
import { replyOf, type ShownTask } from '../results/shown-task.ts';
import TaskChanges from '../results/TaskChanges.vue';
import TaskFindings from '../results/TaskFindings.vue';
import LongText from './LongText.vue';
import TaskSteps from './TaskSteps.vue';

const { task, output } = defineProps<{
  task: ShownTask;
  output?: string;
  progress?: string;
  requests: GrantRequest[];
}>();
const isLive = computed(() => !isFinished(task));

const reply = computed(() => replyOf(task, output));
/** Markdown would take the indents and the underscores out of these. */
const isVerbatim = computed(
  () => task.kind === 'ask' || (/^\s*[[{]/.test(reply.value ?? '') && parseJson(reply.value!) !== undefined),
);
</script>

<template>
  <TaskSteps v-if="isLive && task.transcript?.length" :steps="task.transcript" live />
  <p v-if="reply && !isLive && task.result === undefined" class="hint">
    This is not a result. It is what the model had written when the task ended.
  </p>
  <section v-if="reply" aria-label="Reply">
    <SwarmReport v-if="task.kind === 'swarm'" :json="reply"><LongText :text="reply" /></SwarmReport>
    <LongText v-else :text="reply" :is-markdown="!isVerbatim" />
  </section>
  <GrantRequests v-if="requests.length > 0" :requests in-task />
  <p v-if="isLive && !requests.some(({ waiting }) => waiting)" class="text-soft flex items-center gap-2">
    <LoaderCircle class="animate-spin" />{{ progress }}
  </p>
  <template v-if="!isLive">
    <p v-if="!output && !task.hasChanges && !task.findings && !task.error" class="text-soft">
      It ended before it had a result.
    </p>
    <EditOutcome v-if="task.editReport" :report="task.editReport" />
    <TaskChanges v-if="task.hasChanges" :id="task.id" />
    <p v-for="proof in task.editReport?.proofs" :key="proof" class="hint whitespace-pre-line">{{ proof }}</p>
    <TaskFindings :task />
    <TaskSteps v-if="task.transcript?.length" :steps="task.transcript" />
  </template>
</template>
