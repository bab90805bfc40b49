<script setup lang="ts">
import { useTimeout } from '@vueuse/core';
import { computed, reactive } from 'vue';
import {
  allowLabel,
  GRANT_SPANS,
  REQUEST_WORDS,
  RUN_MEANING,
  usualTerms,
  visibly,
  type GrantRequest,
} from '../../../electron/contract/grant.ts';
import { run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import { clientName } from '../tasks/task-text.ts';
import { useGranting } from './granting.ts';
import WideGrantDialog from './WideGrantDialog.vue';

// An agent's next request appears under the pointer, where the second half of a double click would allow it unread.
const UNREAD_MS = 600;

const { request } = defineProps<{ request: GrantRequest; inTask?: boolean }>();
const readable = useTimeout(UNREAD_MS);
const canBeOnce = computed(() => request.waiting && request.kind !== 'server');
const { wide, grant } = useGranting();
const usual = usualTerms(request);
const terms = reactive({ client: usual.client ?? '', seconds: usual.seconds ?? 0, wholeFolder: false });
/** The folder that holds what is asked for. */
const parent = computed(() => {
  const above = request.value.replace(/[^/\\]+$/, '');
  return ['read', 'write'].includes(request.kind) && above !== request.value ? above : undefined;
});

function allow(): Promise<void> {
  const { kind, value } = request;
  const what: Pick<GrantRequest, 'kind' | 'value'> = terms.wholeFolder
    ? { kind: kind === 'write' ? 'folder' : kind, value: parent.value! }
    : { kind, value };
  return grant({ ...what, client: terms.client || undefined, seconds: terms.seconds || undefined });
}

const answer = (command: 'grants.allowOnce' | 'grants.dismiss'): Promise<unknown> =>
  run(command, { kind: request.kind, value: request.value, client: request.client });
</script>

<template>
  <li class="row flex-wrap">
    <div class="min-w-0 flex-1 basis-56">
      <p class="hint">
        <template v-if="inTask">This task</template>
        <template v-else-if="request.taskId">
          <a :href="`#/tasks/${request.taskId}`" class="link underline">A task</a>
          {{ request.client && `of ${clientName(request.client)}` }}
        </template>
        <template v-else>{{ request.client ? clientName(request.client) : 'A client' }}</template>
        wants to {{ REQUEST_WORDS[request.kind] }}
      </p>
      <p class="font-mono">{{ visibly(request.value) }}</p>
      <p v-if="request.detail" class="hint">{{ visibly(request.detail) }}</p>
      <p v-if="request.kind === 'run'" class="hint">{{ RUN_MEANING }}</p>
      <div v-if="request.kind !== 'server'" class="mt-2 flex flex-wrap gap-2">
        <select v-if="parent" v-model="terms.wholeFolder" class="field w-auto max-w-full" aria-label="What to allow">
          <option :value="false">Only this</option>
          <option :value="true">All in {{ visibly(parent) }}</option>
        </select>
        <select v-model="terms.client" class="field w-auto max-w-full" aria-label="For whom">
          <option v-if="request.client" :value="request.client">For {{ clientName(request.client) }}</option>
          <option value="">For every client</option>
        </select>
        <select v-model="terms.seconds" class="field w-auto" aria-label="For how long">
          <option v-for="(span, seconds) in GRANT_SPANS" :key="seconds" :value="Number(seconds)">For {{ span }}</option>
          <option :value="0">Until I revoke it</option>
        </select>
      </div>
    </div>
    <div class="ml-auto flex gap-2">
      <ActionButton class="button-quiet" :action="() => answer('grants.dismiss')">{{
        request.waiting ? 'Deny' : 'Dismiss'
      }}</ActionButton>
      <ActionButton v-if="canBeOnce" :disabled="!readable" :action="() => answer('grants.allowOnce')">{{
        request.forTask ? 'Allow for this task' : 'Allow once'
      }}</ActionButton>
      <ActionButton class="button-primary" :disabled="!readable" :action="allow">{{ allowLabel(terms) }}</ActionButton>
    </div>
    <WideGrantDialog v-if="wide" :wide @close="wide = undefined" />
  </li>
</template>
