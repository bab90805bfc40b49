<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import { computed, ref, shallowRef, useTemplateRef, watch } from 'vue';
import { hasReason } from '../../../electron/contract/errors.ts';
import type { TaskSummary } from '../../../electron/contract/task.ts';
import { failureOf } from '../../api/failure.ts';
import { run } from '../../api/run.ts';
import { useBackends, useStatus } from '../../state/daemon.ts';
import { go, route } from '../../state/route.ts';
import ChoiceBar from '../../ui/ChoiceBar.vue';
import FailureNotice from '../../ui/FailureNotice.vue';
import ViewPage from '../../ui/ViewPage.vue';
import { draft } from './draft.ts';
import FieldList from './FieldList.vue';
import PickedFiles from './PickedFiles.vue';
import { callFor, JOBS, problemWith, type Request } from './request.ts';

const JOB_NAMES = Object.fromEntries(Object.entries(JOBS).map(([id, { name }]) => [id, name])) as Record<
  Request['job'],
  string
>;

const backends = useBackends();
const status = useStatus();
const job = computed(() => JOBS[draft.job]);
const paths = computed(() => draft.picked.map(({ path }) => path));
/** The chosen one stays listed when it can take no work, since the task would still name it. */
const models = computed(() => {
  const usable = backends.value?.filter(({ problem }) => !problem) ?? [];
  return [...new Set([...usable.map(({ name }) => name), draft.backend])].filter(Boolean);
});
/** A pattern narrows every task, so one that is left from the last must be seen. */
const showsOptions = ref(draft.pattern !== '');

const isSending = ref(false);
const failure = shallowRef<unknown>();
const notice = useTemplateRef('notice');
const forget = (): void => (failure.value = undefined);
watch(draft, forget);
watch(() => status.value?.defaultBackend, forget);
watch(notice, () => (notice.value?.$el as HTMLElement | undefined)?.scrollIntoView({ block: 'nearest' }));

async function send(backend = draft.backend): Promise<void> {
  if (isSending.value) return;
  failure.value = problemWith(draft, paths.value);
  if (failure.value) return;
  isSending.value = true;
  try {
    const { name, input } = callFor({ ...draft, backend }, paths.value);
    const { id } = (await run(name, input)) as TaskSummary;
    if (route.value.view === 'new') go(`tasks/${id}`);
  } catch (error) {
    failure.value = error;
  }
  isSending.value = false;
}

function onEnter(event: KeyboardEvent): void {
  // With an input method, Enter chooses a character.
  if (event.isComposing) return;
  event.preventDefault();
  void send();
}
</script>

<template>
  <ViewPage title="New task">
    <div class="-mt-3 flex max-w-3xl flex-col gap-4">
      <PickedFiles />
      <form class="flex flex-col gap-3" @submit.prevent="send()">
        <div>
          <ChoiceBar v-model="draft.job" label="What to do" :choices="JOB_NAMES" />
          <p class="text-soft mt-2">{{ job.does }}</p>
        </div>
        <label class="block font-semibold">
          {{ job.label }}
          <textarea
            v-model="draft.text"
            :placeholder="job.example"
            rows="2"
            class="field mt-1.5 block field-sizing-content h-auto max-h-48 min-h-16 w-full resize-none py-2 font-normal"
            @keydown.enter.exact="onEnter"
          />
        </label>
        <FieldList v-if="draft.job === 'extract'" v-model="draft.fields" />
        <div class="flex flex-wrap items-center justify-end gap-2">
          <div
            class="mr-auto flex flex-wrap items-center gap-x-4 gap-y-2 [&_label]:flex [&_label]:items-center [&_label]:gap-2"
          >
            <template v-if="paths.length > 0">
              <label v-if="draft.job === 'ask'"
                ><input v-model="draft.perFile" type="checkbox" />One answer for each file</label
              >
              <label v-if="draft.job === 'extract'"
                ><input v-model="draft.perFile" type="checkbox" />One row for each file</label
              >
              <label v-if="draft.job === 'count'"
                ><input v-model="draft.listsThem" type="checkbox" />List them too</label
              >
              <label v-if="draft.job === 'edit'"
                ><input v-model="draft.onlyComments" type="checkbox" />Only comments</label
              >
              <button v-if="!showsOptions" type="button" class="link text-xs" @click="showsOptions = true">
                Narrow it…
              </button>
            </template>
          </div>
          <select v-if="draft.job !== 'find'" v-model="draft.backend" aria-label="Model" class="field w-36">
            <option value="">Default model</option>
            <option v-for="name in models" :key="name" :value="name">{{ name }}</option>
          </select>
          <button class="button button-primary min-w-20" :aria-busy="isSending">
            <LoaderCircle v-if="isSending" class="animate-spin" />{{ job.button }}
          </button>
        </div>
        <label v-if="showsOptions && paths.length > 0" class="block">
          <span class="font-semibold">Only lines that match</span>
          <input
            v-model="draft.pattern"
            class="field mt-1.5 w-full font-mono"
            placeholder="ERROR|WARN"
            spellcheck="false"
          />
          <span class="hint mt-1 block"
            >A regular expression. With one, Find and Count need no words and no model.</span
          >
        </label>
        <FailureNotice v-if="failure" ref="notice" :failure>
          <button
            v-if="hasReason(failure, 'declined')"
            type="button"
            class="button"
            @click="send(failureOf(failure).subject)"
          >
            Try it all the same
          </button>
        </FailureNotice>
      </form>
    </div>
  </ViewPage>
</template>
