<script setup lang="ts">
import { Download } from '@lucide/vue';
import { computed } from 'vue';
import { formatBytes } from '../../../electron/contract/text.ts';
import { run } from '../../api/run.ts';
import { useDownloads } from '../../state/daemon.ts';
import ActionButton from '../../ui/ActionButton.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import { DOWNLOAD_STATES } from './model-text.ts';

const { name } = defineProps<{ name: string; bytes: number; installed?: boolean }>();
const downloads = useDownloads();
const download = computed(() => downloads.value?.find(({ id }) => id === name));
</script>

<template>
  <span v-if="download" class="hint shrink-0 tabular-nums">
    {{ DOWNLOAD_STATES[download.state] }}, {{ Math.floor((100 * download.doneBytes) / (download.totalBytes || 1)) }}%
  </span>
  <ToneBadge v-else-if="installed" text="In your library" tone="good" />
  <ActionButton
    v-else
    class="min-w-24 tabular-nums"
    :icon="Download"
    :label="`Download ${name}, ${formatBytes(bytes)}`"
    :action="() => run('downloads.start', { name })"
  >
    {{ formatBytes(bytes) }}
  </ActionButton>
</template>
