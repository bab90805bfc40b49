<script setup lang="ts">
import { computed } from 'vue';
import type { EditReport } from '../../../electron/contract/findings.ts';
import { plural } from '../../../electron/contract/text.ts';
import FirstOfMany from '../../ui/FirstOfMany.vue';
import MessageText from '../../ui/MessageText.vue';
import PageSection from '../../ui/PageSection.vue';

/** How an instruction was understood, and what of it was not done. */
const { report } = defineProps<{ report: EditReport }>();
const left = computed(() => [...report.failures.map(({ label, reason }) => `${label}: ${reason}`), ...report.notDone]);
</script>

<template>
  <p v-if="report.steps.length > 0">
    <span class="text-soft">Understood, for {{ plural(report.files, 'file') }}, as: </span>
    <MessageText :text="report.steps.join('; ')" />
  </p>
  <PageSection v-if="left.length > 0" title="Not done" class="gap-0.5!">
    <div class="bg-bad-wash flex flex-col gap-1 rounded-lg px-3 py-2">
      <FirstOfMany v-slot="{ item }" :items="left" :step="8"
        ><p><MessageText :text="item" /></p
      ></FirstOfMany>
    </div>
  </PageSection>
</template>
