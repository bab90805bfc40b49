<script setup lang="ts">
import type { BackendStatus } from '../../../electron/contract/backend.ts';
import { describeCalibration } from '../../../electron/contract/calibration.ts';
import { plural } from '../../../electron/contract/text.ts';
import { compact, contextSize, facts } from '../../ui/format.ts';
import ToneBadge from '../../ui/ToneBadge.vue';
import BackendSwitch from './BackendSwitch.vue';
import CalibrateButton from './CalibrateButton.vue';
import { activityOf } from './host-text.ts';
import PoolChoice from './PoolChoice.vue';

/** `down`: what is known of the model is from before its host went down. */
defineProps<{ backend: BackendStatus; title: string; down?: boolean }>();

const describe = ({ model }: BackendStatus): string =>
  facts(
    model.parameters && `${compact(model.parameters)} parameters`,
    `${contextSize(model.context)} context${model.contextAssumed ? ' (assumed)' : ''}`,
    `${plural(model.slots, 'request')} at once`,
    model.abilities.filter((ability) => ability !== 'chat').join(', '),
  );
</script>

<template>
  <div class="row flex-wrap gap-y-2 py-2.5">
    <div class="min-w-0 flex-1 basis-48">
      <p class="flex items-center gap-2">
        <span class="truncate font-medium" :title>{{ title }}</span>
        <ToneBadge v-if="backend.isDefault" text="Default" />
        <ToneBadge v-if="down" text="Down" tone="bad" />
        <ToneBadge v-else-if="backend.model.loaded" text="Loaded" tone="good" />
        <ToneBadge v-if="backend.model.cloud" text="Cloud" tone="busy" title="Used only when a call names it" />
      </p>
      <p class="hint">{{ describe(backend) }}</p>
      <p v-if="activityOf(backend)" class="hint tabular-nums">{{ activityOf(backend) }}</p>
      <p v-if="backend.calibration" class="hint">{{ describeCalibration(backend.calibration) }}</p>
      <p v-if="backend.model.problem" class="text-bad text-xs">
        {{ backend.model.failure?.text ?? backend.model.problem }}
      </p>
    </div>
    <div v-if="backend.model.abilities.includes('chat')" class="flex flex-wrap items-center gap-2">
      <CalibrateButton v-if="!backend.problem" :backend="backend.name" :label="`Calibrate ${title}`" />
      <PoolChoice v-if="!backend.model.cloud" :backend />
      <BackendSwitch :name="backend.name" />
    </div>
  </div>
</template>
