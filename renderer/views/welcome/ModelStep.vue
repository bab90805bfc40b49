<script setup lang="ts">
import { Boxes } from '@lucide/vue';
import { computed } from 'vue';
import { detailsOf, type SetupDownload, type SetupPlan } from '../../../electron/contract/setup.ts';
import { formatBytes } from '../../../electron/contract/text.ts';
import type { Live } from '../../api/live.ts';
import { useDownloads, useRuntime, useStatus } from '../../state/daemon.ts';
import FailureNotice from '../../ui/FailureNotice.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import DownloadRow from '../models/DownloadRow.vue';
import InstallProgress from '../models/InstallProgress.vue';
import { SLOW_BUILD_HINT } from '../models/model-text.ts';
import type { FirstRun } from './first-run.ts';
import SetupStep from './SetupStep.vue';

const { plan } = defineProps<{ plan: Live<SetupPlan>; firstRun: FirstRun }>();
const status = useStatus();
const engine = useRuntime();
const downloads = useDownloads();
const download = computed(() => downloads.value?.find(({ id }) => id === plan.value?.model?.name));

const inUse = computed(() => {
  const { defaultBackend, hosts } = status.value ?? {};
  const host = hosts?.find(({ name }) => defaultBackend?.startsWith(`${name}/`));
  if (!host) return undefined;
  const server = host.kind === 'ollama' ? 'Ollama' : `the host ${host.name}`;
  const about =
    host.source === 'builtin'
      ? 'It is on this machine.'
      : `It is served by ${server}, so there is nothing to download.`;
  return { name: defaultBackend!.slice(host.name.length + 1), about };
});

const origin = ({ sizeBytes, source }: SetupDownload): string =>
  `${sizeBytes ? `${formatBytes(sizeBytes)} ` : ''}from ${source}`;
</script>

<template>
  <SetupStep title="Model" :icon="Boxes" :done="plan.value?.needed === false && !!inUse">
    <WhenLoaded v-slot="{ value: { needed, model, runtime, refused, slowBuild, failure } }" :live="plan" :rows="1">
      <div v-if="needed" class="space-y-1">
        <DownloadRow v-if="download" :download :title="model?.title" />
        <template v-else-if="model">
          <p>
            <span class="font-medium">{{ model.title }}</span> <span class="text-soft">· {{ origin(model) }}</span>
          </p>
          <p class="text-soft">
            {{ detailsOf(model).join(' ') }} <a href="#/models/catalogue" class="link underline">Choose another</a>
          </p>
        </template>
        <InstallProgress v-if="engine.value?.installing" :progress="engine.value.installing" />
        <p v-else-if="runtime" class="text-soft">It runs on {{ runtime.title }}, {{ origin(runtime) }}.</p>
        <p v-for="{ title, failure: why } in failure ? [] : refused" :key="title" class="hint mt-1">
          {{ title }} was passed over. {{ why.text }}
        </p>
      </div>
      <div v-else-if="inUse">
        <p class="font-medium">{{ inUse.name }}</p>
        <p class="text-soft">{{ inUse.about }}</p>
      </div>
      <NoticeBox v-else text="None of your models can take work now."
        ><a href="#/hosts" class="button">Check the hosts</a></NoticeBox
      >
      <NoticeBox
        v-if="model?.weak"
        :text="`${model.title} is all that can be had now, and it is too weak for most real work.`"
      >
        <button class="button" @click="plan.reload">Look again</button>
      </NoticeBox>
      <NoticeBox v-if="slowBuild" :text="`${slowBuild} ${SLOW_BUILD_HINT}`" />
      <FailureNotice v-if="failure" :failure><a href="#/hosts" class="button">Add a host</a></FailureNotice>
    </WhenLoaded>
    <p v-for="note in firstRun.notes" :key="note" class="hint">{{ note }}</p>
    <FailureNotice
      v-if="firstRun.modelProblem && !download?.error && !plan.value?.problem"
      :failure="firstRun.modelProblem"
    />
  </SetupStep>
</template>
