<script setup lang="ts">
import type { CatalogueEntry } from '../../../electron/contract/model.ts';
import { shortSpeed } from '../../../electron/contract/speed.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import type { Label } from '../../ui/format.ts';
import ToneBadge from '../../ui/ToneBadge.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import DownloadButton from './DownloadButton.vue';
import FitPanel from './FitPanel.vue';
import FoldingRow from './FoldingRow.vue';
import { FIT_LABELS } from './model-text.ts';

const SLOW: Label = { text: 'Slow here', tone: 'busy' };

const place = ({ recommended, verdict }: CatalogueEntry): number => (recommended ? 0 : verdict === 'too big' ? 2 : 1);
const catalogue = useLive(
  async () => (await run('models.catalogue', {})).toSorted((a, b) => place(a) - place(b)),
  ['models', 'runtime', 'settings'],
);
</script>

<template>
  <WhenLoaded v-slot="{ value }" :live="catalogue" :rows="5">
    <ul class="rows">
      <FoldingRow
        v-for="entry in value"
        :key="entry.id"
        :title="entry.title"
        :about="`${entry.description}${entry.speed ? ` Writes ${shortSpeed(entry.speed)}.` : ''}`"
      >
        <template #badges>
          <ToneBadge v-if="entry.recommended" text="Recommended" tone="busy" />
          <ToneBadge v-bind="entry.slow ? SLOW : FIT_LABELS[entry.verdict]" :title="entry.summary" />
        </template>
        <template #actions
          ><DownloadButton
            :name="entry.id"
            :reference="entry.reference"
            :bytes="entry.sizeBytes"
            :installed="!!entry.installedAs"
            :fit="entry"
        /></template>
        <FitPanel :model="entry.installedAs ?? entry.id" />
        <p class="hint font-mono">{{ entry.reference }}</p>
      </FoldingRow>
    </ul>
  </WhenLoaded>
</template>
