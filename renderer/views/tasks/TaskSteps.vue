<script setup lang="ts">
import type { AgentStep } from '../../../electron/contract/task.ts';
import { clip } from '../../../electron/contract/text.ts';
import PageSection from '../../ui/PageSection.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import LongText from './LongText.vue';

const SHORT_ARGUMENTS = 160;

/** An agent's transcript. While it is `live`, its latest step is unfolded. */
defineProps<{ steps: AgentStep[]; live?: boolean }>();
const argumentsOf = (step: AgentStep): string => JSON.stringify(step.arguments) ?? '';
</script>

<template>
  <PageSection title="Steps">
    <ol class="space-y-2">
      <li v-for="(step, index) in steps" :key="index">
        <details class="space-y-1.5 text-xs" :open="live && index === steps.length - 1">
          <summary class="font-mono">
            <span class="text-soft">{{ index + 1 }}.</span> {{ step.tool }}
            <span class="text-soft">{{ clip(argumentsOf(step), SHORT_ARGUMENTS) }}</span>
            <ToneBadge v-if="step.isError" class="ml-2 font-sans" text="Failed" tone="bad" />
          </summary>
          <LongText v-if="argumentsOf(step).length > SHORT_ARGUMENTS" :text="JSON.stringify(step.arguments, null, 2)" />
          <LongText :text="step.result" />
        </details>
      </li>
    </ol>
  </PageSection>
</template>
