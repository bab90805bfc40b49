<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { describeError } from '../../../electron/contract/errors.ts';
import type { Installed, InstallOffer, InstallSource } from '../../../electron/contract/runtime.ts';
import { describeSlowBuild } from '../../../electron/contract/speed.ts';
import { formatBytes } from '../../../electron/contract/text.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { announce, complain } from '../../state/toasts.ts';
import FormField from '../../ui/FormField.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';

const SOURCES: Record<InstallSource, string> = {
  github: "llama.cpp's own releases",
  'conda-forge': 'conda-forge',
  homebrew: 'Homebrew',
  winget: 'winget',
};

/** Installs llama-server, or updates the one of version `installed`. Nothing is fetched until the user has seen what. */
const { installed } = defineProps<{ installed?: string }>();
const source = ref<InstallSource>();
const offer = useLive(() => run('runtime.offer', { source: source.value }));
watch(source, () => {
  offer.value = offer.error = undefined;
  offer.reload();
});
const verb = computed(() => (installed ? 'Update' : 'Install'));

const outcomeOf = ({ server, changed, notes }: Installed): string =>
  [
    changed
      ? `llama-server ${server.version} is installed.`
      : `No newer llama-server than ${server.version} can be had.`,
    ...notes,
  ].join(' ');

/** The dialog closes at once. The progress comes with the runtime's status, as does the failure of a first install. */
async function install(): Promise<void> {
  const update = installed !== undefined;
  run('runtime.install', { update, source: source.value, offered: offer.value?.source }).then(
    (outcome) => announce(outcomeOf(outcome)),
    (error: unknown) => update && describeError(error).code !== 'cancelled' && complain(error),
  );
}

const describe = ({ what, from, bytes, notes, usesGpu, unusedFeatures }: InstallOffer): string =>
  [
    `Homeswarm fetches ${what} from ${from}${bytes ? ` (${formatBytes(bytes)})` : ''}.`,
    ...notes,
    describeSlowBuild(unusedFeatures, usesGpu),
  ].join(' ');
</script>

<template>
  <ModalDialog
    :title="`${verb} llama-server`"
    :description="`It is the program that runs your models.${installed ? ` You have ${installed}, which stays until the new one has run.` : ''}`"
    :confirm="offer.value && !offer.error ? { text: verb, action: install } : undefined"
  >
    <FormField label="Source">
      <select v-model="source" class="field">
        <option :value="undefined">The best one for this machine</option>
        <option v-for="(name, id) in SOURCES" :key="id" :value="id">{{ name }}</option>
      </select>
    </FormField>
    <WhenLoaded v-slot="{ value }" :live="offer" :rows="1">
      <p>{{ describe(value) }}</p>
    </WhenLoaded>
  </ModalDialog>
</template>
