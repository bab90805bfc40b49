<script setup lang="ts">
import { computed } from 'vue';
import type { ShownExcerpt } from '../../../electron/contract/findings.ts';
import type { Citation } from '../../../electron/contract/task.ts';
import { formatCount, formatDuration, plural } from '../../../electron/contract/text.ts';
import ActionButton from '../../ui/ActionButton.vue';
import { facts } from '../../ui/format.ts';
import FirstOfMany from '../../ui/FirstOfMany.vue';
import MarkdownText from '../../ui/MarkdownText.vue';
import MessageText from '../../ui/MessageText.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import PageSection from '../../ui/PageSection.vue';
import ExcerptCard from './ExcerptCard.vue';
import RecordTable from './RecordTable.vue';
import { runAgain, type ShownTask } from './shown-task.ts';

const SAMPLE_MINUTES = 5;

/** What a task found, and the lines that this rests on. */
const { task } = defineProps<{ task: ShownTask }>();
const paths = computed(() => new Map(task.paths));

const excerptOf = ({ path, line, place, quote, repeats }: Citation): ShownExcerpt => ({
  label: path,
  lines: quote.split('\n').map((text, index) => ({ number: line + index, text })),
  within: facts(place, repeats && `${formatCount(repeats.count)} like it, the last on line ${repeats.lastLine}`),
});
const excerpts = computed(() => (task.findings ? task.findings.excerpts : task.citations?.map(excerptOf)) ?? []);
</script>

<template>
  <template v-if="task.findings">
    <NoticeBox
      v-if="task.findings.estimate"
      :text="`This has not run yet. Reading ${plural(task.findings.estimate.files, 'file')} whole would take about ${formatDuration(task.findings.estimate.seconds)}.`"
    >
      <ActionButton :action="() => runAgain(task.id, { maxMinutes: SAMPLE_MINUTES })">
        Read for {{ SAMPLE_MINUTES }} minutes
      </ActionButton>
      <ActionButton v-if="task.findings.estimate.canReadAll" :action="() => runAgain(task.id, { confirm: true })">
        Read it all
      </ActionButton>
    </NoticeBox>
    <NoticeBox v-if="task.findings.isPartial" text="The time ran out before all was read, so this is only a part." />
    <div v-if="task.findings.statements.length > 0" class="space-y-1">
      <p
        v-for="(text, index) in task.findings.statements"
        :key="index"
        :class="index > 0 ? 'text-soft' : 'text-[0.95rem] font-medium'"
      >
        <MessageText :text />
      </p>
    </div>
    <section v-if="task.findings.reading" aria-label="Answer" class="border-honey border-l-2 pl-3">
      <MarkdownText class="text-[0.95rem]" :text="task.findings.reading" />
      <p class="hint mt-1">The model's reading, which may be wrong.</p>
    </section>
    <RecordTable v-if="task.findings.records" :id="task.id" />
  </template>
  <PageSection v-if="excerpts.length > 0" title="From the files">
    <FirstOfMany v-slot="{ item }" :items="excerpts" :step="20">
      <ExcerptCard :excerpt="item" :path="paths.get(item.label)" />
    </FirstOfMany>
  </PageSection>
  <p v-if="task.findings?.coverage" class="hint">{{ task.findings.coverage }}</p>
</template>
