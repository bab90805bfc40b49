<script setup lang="ts">
import { computed } from 'vue';
import { formatCount } from '../../../electron/contract/text.ts';
import { useStatus } from '../../state/daemon.ts';
import { compact, facts } from '../../ui/format.ts';
import PageSection from '../../ui/PageSection.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';

const status = useStatus();

const figures = computed(() => {
  if (!status.value) return [];
  const { usage, tasks, ledger, savedTokens } = status.value;
  const { promptTokens, completionTokens } = usage;
  const others = { failed: tasks.failed, cancelled: tasks.cancelled };
  return [
    {
      name: savedTokens < 0 ? 'Client tokens lost' : 'Client tokens saved',
      figure: compact(Math.abs(savedTokens)),
      isBad: savedTokens < 0,
      about:
        ledger.spent === 0
          ? 'No client work yet'
          : `${compact(ledger.spent)} spent, against about ${compact(ledger.alone)}`,
    },
    {
      name: 'Local tokens',
      figure: compact(promptTokens + completionTokens),
      about: `${compact(promptTokens)} read · ${compact(completionTokens)} written`,
    },
    {
      name: 'Tasks completed',
      figure: formatCount(tasks.completed),
      about:
        facts(...Object.entries(others).map(([state, count]) => count && `${formatCount(count)} ${state}`)) ||
        'None failed',
    },
  ];
});
</script>

<template>
  <PageSection title="What has it saved?">
    <WhenLoaded v-slot="{ value }" :live="status" :rows="1">
      <dl class="grid auto-cols-fr gap-3 @md:grid-flow-col">
        <div v-for="{ name, figure, about, isBad } in figures" :key="name" class="card px-4 py-3">
          <dt class="hint">{{ name }}</dt>
          <dd class="text-2xl font-semibold tracking-tight tabular-nums" :class="{ 'text-bad': isBad }">
            {{ figure }}
          </dd>
          <dd class="hint">{{ about }}</dd>
        </div>
      </dl>
      <p v-if="value.savedTokens < 0" class="hint">
        A client pays for the list of tools and for each call. Handing work over saves tokens when the files are long.
      </p>
    </WhenLoaded>
  </PageSection>
</template>
