<script setup lang="ts">
import { Pause, Play, X } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { Download } from '../../../electron/contract/download.ts';
import { run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import FailureNotice from '../../ui/FailureNotice.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import TransferProgress from '../../ui/TransferProgress.vue';
import { DOWNLOAD_STATES } from './model-text.ts';

const { download } = defineProps<{ download: Download; title?: string }>();
const discarding = ref(false);
const isStopped = computed(() => download.state === 'paused' || download.state === 'failed');
</script>

<template>
  <div class="space-y-2">
    <div class="flex items-center gap-1">
      <TransferProgress
        class="mr-3"
        :progress="{ ...download, label: title ?? download.id }"
        :state="download.state === 'downloading' ? undefined : DOWNLOAD_STATES[download.state]"
      />
      <ActionButton
        class="button-quiet"
        :icon="isStopped ? Play : Pause"
        :label="isStopped ? 'Resume the download' : 'Pause the download'"
        :action="() => run(isStopped ? 'downloads.resume' : 'downloads.pause', { id: download.id })"
      />
      <ActionButton class="button-quiet" :icon="X" label="Discard the download" :action="() => (discarding = true)" />
    </div>
    <FailureNotice v-if="download.failure && download.state === 'failed'" :failure="download.failure">
      <ActionButton v-if="!title" :action="() => run('downloads.resume', { id: download.id })">Try again</ActionButton>
    </FailureNotice>
    <NoticeBox v-else-if="download.failure" :text="download.failure.text" />
    <ModalDialog
      v-if="discarding"
      title="Discard this download?"
      :description="`All that has arrived of ${download.id} is deleted.`"
      :confirm="{ text: 'Discard', action: () => run('downloads.cancel', { id: download.id }), danger: true }"
      @close="discarding = false"
    />
  </div>
</template>
