<script setup lang="ts">
import { ref } from 'vue';
import type { Check } from '../../../electron/contract/model.ts';
import { failureText } from '../../api/failure.ts';
import { run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import type { Label } from '../../ui/format.ts';
import MendButton from '../../ui/MendButton.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import SettingRow from './SettingRow.vue';

const LABELS: Record<Check['status'], Label> = {
  ok: { text: 'OK', tone: 'good' },
  warning: { text: 'Warning', tone: 'busy' },
  failed: { text: 'Failed', tone: 'bad' },
};

const checks = ref<Check[]>([]);
</script>

<template>
  <SettingRow label="Check-up" hint="Looks for what could keep work from running.">
    <ActionButton :action="async () => (checks = await run('doctor.run', {}))">Run the checks</ActionButton>
  </SettingRow>
  <SettingRow
    v-for="({ name, status, detail, remedy = '', plain }, index) in checks"
    :key="index"
    class="pl-8"
    :label="name === 'Daemon' ? 'Homeswarm' : name"
    :hint="plain ? failureText(plain) : `${detail}\n${remedy}`.trim()"
  >
    <MendButton v-if="plain?.mend" :mend="plain.mend" :subject="plain.subject" />
    <ToneBadge v-bind="LABELS[status]" />
  </SettingRow>
</template>
