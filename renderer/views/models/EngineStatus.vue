<script setup lang="ts">
import { computed } from 'vue';
import { describeSlowBuild } from '../../../electron/contract/speed.ts';
import { useLibrary, useRuntime } from '../../state/daemon.ts';
import FailureNotice from '../../ui/FailureNotice.vue';
import MendButton from '../../ui/MendButton.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import InstallProgress from './InstallProgress.vue';
import { SLOW_BUILD_HINT } from './model-text.ts';

const runtime = useRuntime();
const library = useLibrary();

const server = computed(() => runtime.value?.server);
const stranded = computed(() => library.value?.models.find(({ needsNewerRuntime }) => needsNewerRuntime));
const slow = computed(
  () => server.value && describeSlowBuild(server.value.unusedFeatures, server.value.devices.length > 0),
);
</script>

<template>
  <InstallProgress v-if="runtime.value?.installing" class="card px-4 py-3" :progress="runtime.value.installing" />
  <template v-else-if="runtime.value && !server">
    <FailureNotice v-if="runtime.value.failure" :failure="runtime.value.failure"
      ><MendButton mend="install_runtime"
    /></FailureNotice>
    <NoticeBox v-else text="Models need llama-server to run, and it is not installed yet."
      ><MendButton mend="install_runtime"
    /></NoticeBox>
  </template>
  <FailureNotice v-else-if="stranded" :failure="stranded.failure" />
  <NoticeBox v-else-if="slow" :text="`${slow} ${SLOW_BUILD_HINT}`"><MendButton mend="update_runtime" /></NoticeBox>
</template>
