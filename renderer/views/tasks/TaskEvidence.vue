<script setup lang="ts">
import type { Task } from '../../../electron/contract/task.ts';
import { clip, formatCount } from '../../../electron/contract/text.ts';
import FirstOfMany from '../../ui/FirstOfMany.vue';
import PageSection from '../../ui/PageSection.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import LongText from './LongText.vue';

/** What a result rests on: the quotes that were checked, and the steps that an agent took. */
defineProps<{ task: Task }>();
</script>

<template>
  <PageSection v-if="task.citations?.length" title="Citations" hint="Code found each of these quotes in its source.">
    <FirstOfMany v-slot="{ item: { path, line, quote, repeats } }" :items="task.citations" :step="50">
      <figure class="border-honey border-l-2 pl-3 text-xs">
        <figcaption class="text-soft">
          {{ path }}:{{ line }}
          <template v-if="repeats"
            >· {{ formatCount(repeats.count) }} like it, the last on line {{ repeats.lastLine }}</template
          >
        </figcaption>
        <blockquote class="font-mono whitespace-pre-wrap">{{ quote }}</blockquote>
      </figure>
    </FirstOfMany>
  </PageSection>
  <PageSection v-if="task.transcript?.length" title="Steps">
    <FirstOfMany v-slot="{ item: step }" :items="task.transcript" :step="20">
      <details class="text-xs">
        <summary class="font-mono">
          {{ step.tool }} <span class="text-soft">{{ clip(JSON.stringify(step.arguments) ?? '', 200) }}</span>
          <ToneBadge v-if="step.isError" class="ml-2 font-sans" text="Failed" tone="bad" />
        </summary>
        <LongText class="mt-1.5" :text="step.result" />
      </details>
    </FirstOfMany>
  </PageSection>
</template>
