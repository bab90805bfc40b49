<script setup lang="ts">
import { Download } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { RemoteModel } from '../../../electron/contract/download.ts';
import type { Fit } from '../../../electron/contract/model.ts';
import { formatBytes } from '../../../electron/contract/text.ts';
import { run } from '../../api/run.ts';
import { useDownloads } from '../../state/daemon.ts';
import ActionButton from '../../ui/ActionButton.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import { DOWNLOAD_STATES } from './model-text.ts';

const FIT_PATIENCE_MS = 8000;

/** `reference` is the file that a catalogue id usually leads to. */
const { name, reference, bytes, fit } = defineProps<{
  name: string;
  reference?: string;
  bytes: number;
  installed?: boolean;
  /** Left out, it is read from the file's header. */
  fit?: Pick<Fit, 'verdict' | 'summary'>;
}>();
const downloads = useDownloads();
const resolved = ref<RemoteModel>();
/** What the user must know first. */
const warning = ref<string>();
const download = computed(() => downloads.value?.find(({ id }) => id === (resolved.value?.name ?? reference ?? name)));

const start = (): Promise<unknown> => run('downloads.start', { name: resolved.value!.name });

/** A header that is slow to come does not hold up the download. */
async function whyTooBig(): Promise<string | undefined> {
  const signal = AbortSignal.timeout(FIT_PATIENCE_MS);
  const known = fit ?? (await run('models.fit', { model: name }, { signal }).catch(() => undefined))?.fit;
  return known?.verdict === 'too big' ? `It is too big to run on this machine. ${known.summary}` : undefined;
}

/** The click agreed to the size on the button. Where only the publisher's weights can be had, it is several times that. */
function whyLarger({ name, repo, converted, bytes: real }: RemoteModel): string | undefined {
  if (real <= 1.25 * bytes) return undefined;
  return converted
    ? `The ready-made file cannot be had. The weights of ${repo} can, and take ${formatBytes(converted.bytes)} once they are converted here.`
    : `${name} is larger than the catalogue says.`;
}

async function agree(): Promise<void> {
  const [model, tooBig] = await Promise.all([run('hub.resolve', { name }), whyTooBig()]);
  resolved.value = model;
  warning.value = [tooBig, whyLarger(model)].filter(Boolean).join(' ');
  if (!warning.value) await start();
}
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
    :label="`Download ${reference ?? name}, ${formatBytes(bytes)}`"
    :action="agree"
  >
    {{ formatBytes(bytes) }}
  </ActionButton>
  <ModalDialog
    v-if="warning && resolved"
    :title="`Download ${formatBytes(resolved.bytes)}?`"
    :description="warning"
    :confirm="{ text: 'Download', action: start }"
    @close="warning = undefined"
  />
</template>
