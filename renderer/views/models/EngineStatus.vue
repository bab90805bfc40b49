<script setup lang="ts">
import { X } from '@lucide/vue';
import { ref } from 'vue';
import type { InstallOffer } from '../../../electron/contract/commands/provisioning.ts';
import { describeError } from '../../../electron/contract/errors.ts';
import { formatBytes } from '../../../electron/contract/text.ts';
import { run } from '../../api/run.ts';
import { useRuntime } from '../../state/daemon.ts';
import { announce, complain } from '../../state/toasts.ts';
import ActionButton from '../../ui/ActionButton.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import TransferProgress from '../../ui/TransferProgress.vue';

const runtime = useRuntime();
const offer = ref<InstallOffer>();

/** The dialog closes at once, and the progress comes with the runtime's status. */
async function install(): Promise<void> {
  run('runtime.install', {}).then(
    ({ server, notes }) => announce([`llama-server ${server.version} is installed.`, ...notes].join(' ')),
    (error: unknown) => describeError(error).code === 'cancelled' || complain(error),
  );
}

const describe = ({ what, from, bytes, notes }: InstallOffer): string =>
  [`Homeswarm fetches ${what} from ${from}${bytes ? ` (${formatBytes(bytes)})` : ''}.`, ...notes].join(' ');
</script>

<template>
  <div v-if="runtime.value?.installing" class="card row">
    <TransferProgress :progress="runtime.value.installing" />
    <ActionButton
      class="button-quiet"
      :icon="X"
      label="Stop the install"
      :action="() => run('runtime.cancelInstall', {})"
    />
  </div>
  <NoticeBox
    v-else-if="runtime.value && !runtime.value.server"
    :failed="!!runtime.value.problem"
    :text="runtime.value.problem ?? 'Model files need llama-server to run, and it is not installed yet.'"
  >
    <ActionButton :action="async () => (offer = await run('runtime.offer', {}))">Install…</ActionButton>
  </NoticeBox>
  <ModalDialog
    v-if="offer"
    title="Install llama-server"
    :description="describe(offer)"
    :confirm="{ text: 'Install', action: install }"
    @close="offer = undefined"
  />
</template>
