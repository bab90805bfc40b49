<script setup lang="ts">
import { ref, watch } from 'vue';
import type { TranscriptEntry } from '../../../electron/contract/team.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { CLOCK } from '../../state/time.ts';
import MarkdownText from '../../ui/MarkdownText.vue';
import PageSection from '../../ui/PageSection.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';

const STEP = 200;

const { id, member } = defineProps<{ id: string; member: string }>();
const limit = ref(STEP);
// One more than is shown tells whether there are more.
const entries = useLive(() => run('teams.transcript', { id, member, limit: limit.value + 1 }), ['teams']);
watch(limit, entries.reload);

const headingOf = ({ kind, name }: TranscriptEntry): string =>
  ({
    task: `Task from ${name}`,
    call: `Used ${name}`,
    text: 'Said',
    result: 'Got',
    answer: 'Answered',
    error: 'Failed',
  })[kind];
</script>

<template>
  <PageSection :title="`Transcript of ${member}`">
    <WhenLoaded v-slot="{ value }" :live="entries">
      <p v-if="value.length === 0" class="card row text-soft">It has had no task yet.</p>
      <!-- A reversed column stays scrolled to its end as entries come. -->
      <div v-else role="log" tabindex="0" class="card flex max-h-[70vh] flex-col-reverse overflow-y-auto">
        <ol class="flex flex-col gap-3 p-4">
          <li v-if="value.length > limit">
            <button class="link text-xs" @click="limit += STEP">Show earlier steps</button>
          </li>
          <li v-for="(entry, index) in value.slice(-limit)" :key="index">
            <div class="flex justify-between gap-2 text-xs">
              <span class="truncate font-medium" :class="entry.kind === 'error' ? 'text-bad' : 'text-soft'">{{
                headingOf(entry)
              }}</span>
              <span class="text-soft shrink-0">{{ CLOCK.format(entry.at) }}</span>
            </div>
            <pre v-if="entry.kind === 'call' || entry.kind === 'result'" class="code mt-1 py-2">{{ entry.text }}</pre>
            <MarkdownText v-else-if="entry.kind === 'answer' || entry.kind === 'text'" :text="entry.text" />
            <p v-else class="whitespace-pre-wrap">{{ entry.failure?.text ?? entry.text }}</p>
          </li>
        </ol>
      </div>
    </WhenLoaded>
  </PageSection>
</template>
