<script setup lang="ts">
import { Cpu, Folder, LoaderCircle, MessageCircle } from '@lucide/vue';
import { computed, ref, useTemplateRef, watch } from 'vue';
import type { ClientId } from '../../../electron/contract/client.ts';
import type { Hardware } from '../../../electron/contract/commands/provisioning.ts';
import { formatBytes, plural } from '../../../electron/contract/text.ts';
import { useLive } from '../../api/live.ts';
import { desktop, run } from '../../api/run.ts';
import AppLogo from '../../ui/AppLogo.vue';
import { useClients, useHardware } from '../../state/daemon.ts';
import { welcomed } from '../../state/preferences.ts';
import { go } from '../../state/route.ts';
import { facts } from '../../ui/format.ts';
import NoticeBox from '../../ui/NoticeBox.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import { canConnect } from '../clients/client-text.ts';
import GrantList from '../permissions/GrantList.vue';
import { runTime } from '../tasks/task-text.ts';
import ClientsStep from './ClientsStep.vue';
import { TEST_QUESTION, useFirstRun } from './first-run.ts';
import ModelStep from './ModelStep.vue';
import NetworkStep from './NetworkStep.vue';
import SetupStep from './SetupStep.vue';

const hardware = useHardware();
const clients = useClients();
const plan = useLive(() => run('setup.plan', {}), ['hosts']);
const firstRun = useFirstRun();
const leftOut = ref<ClientId[]>([]);
const skill = ref(true);

const wanted = computed(
  () => clients.value?.filter(({ id, state }) => state !== 'absent' && !leftOut.value.includes(id)) ?? [],
);
const toConnect = computed(() => wanted.value.filter(canConnect).map(({ id }) => id));
const failed = computed(
  () => !!(firstRun.modelProblem ?? firstRun.testProblem) || Object.keys(firstRun.clientProblems).length > 0,
);
const finished = computed(() => firstRun.answer && !firstRun.busy && !failed.value);

/** The button says what the click agrees to. */
const promise = computed(() => {
  if (firstRun.busy) return 'Setting up';
  if (failed.value) return 'Try again';
  if (!plan.value?.needed || plan.value.problem)
    return toConnect.value.length > 0 ? 'Connect and test' : 'Run the test';
  const bytes = (plan.value.model?.sizeBytes ?? 0) + (plan.value.runtime?.sizeBytes ?? 0);
  return `Download${bytes ? ` ${formatBytes(bytes)}` : ''} and set up`;
});

function describeGpus({ gpus, unusedGpus, gpuSource }: Hardware): string {
  const names = gpus.map(({ name, totalBytes, unified }) =>
    totalBytes && !unified ? `${name} with ${formatBytes(totalBytes)}` : name,
  );
  if (names.length > 0) return names.join(', ');
  if (unusedGpus[0]) return `The installed llama-server cannot use the ${unusedGpus[0].name}`;
  return gpuSource === 'unknown' ? 'No GPU was detected' : 'No GPU, so models run on the CPU';
}

async function start(): Promise<void> {
  if (firstRun.busy || !plan.value) return;
  await firstRun.start({ plan: plan.value, clients: toConnect.value, skill: skill.value });
  plan.reload();
}

function leave(): void {
  welcomed.value = true;
  go('overview');
}

const ending = useTemplateRef('ending');
watch(
  () => [firstRun.testing, firstRun.busy],
  () => (firstRun.answer ?? firstRun.testProblem) && ending.value?.scrollIntoView({ block: 'nearest' }),
  { flush: 'post' },
);
</script>

<template>
  <div
    tabindex="0"
    role="group"
    aria-label="Set-up"
    class="relative flex min-h-0 flex-1 overflow-y-auto -outline-offset-2"
  >
    <div class="m-auto w-full max-w-3xl p-6">
      <header class="mb-5 flex items-center gap-4">
        <AppLogo class="size-12" />
        <div>
          <h1 class="text-2xl font-semibold tracking-tight">
            {{ finished ? 'Homeswarm is ready' : 'Welcome to Homeswarm' }}
          </h1>
          <p class="text-soft">
            {{
              finished && desktop
                ? 'When you close this window it stays in the tray.'
                : 'Your coding agent hands its bulk work to a model on your own machine.'
            }}
          </p>
        </div>
      </header>
      <div class="rows">
        <SetupStep title="This machine" :icon="Cpu">
          <WhenLoaded v-slot="{ value }" :live="hardware" :rows="1">
            <div>
              <p class="font-medium">{{ describeGpus(value) }}</p>
              <p class="text-soft">
                {{
                  facts(
                    `${formatBytes(value.ram.totalBytes)} of memory`,
                    value.cpu.name,
                    plural(value.cpu.threads, 'thread'),
                  )
                }}
              </p>
            </div>
          </WhenLoaded>
        </SetupStep>
        <ModelStep :plan :first-run />
        <NetworkStep />
        <ClientsStep v-model:left-out="leftOut" v-model:skill="skill" :first-run />
        <SetupStep v-if="wanted.some(({ id }) => id === 'claude-desktop')" title="Folders" :icon="Folder">
          <p class="text-soft">
            Claude Desktop has no project folder. Choose those that it may use, or allow each one when it asks.
          </p>
          <GrantList kind="folder" label="Full path of a folder" />
        </SetupStep>
        <SetupStep title="Test" :icon="MessageCircle" :done="!!firstRun.answer">
          <p class="text-soft">“{{ TEST_QUESTION }}”</p>
          <div aria-live="polite" class="empty:hidden">
            <p v-if="firstRun.testing" class="flex items-center gap-2">
              <LoaderCircle class="animate-spin" />{{ firstRun.testing }}
            </p>
            <NoticeBox v-else-if="firstRun.testProblem" failed :text="firstRun.testProblem" />
            <figure v-else-if="firstRun.answer" class="bg-good-wash rounded-lg px-3 py-2">
              <blockquote class="font-medium">{{ firstRun.answer.text }}</blockquote>
              <figcaption class="hint mt-0.5">
                Answered by {{ firstRun.answer.task.backend }} in {{ runTime(firstRun.answer.task, 0) }}
              </figcaption>
            </figure>
          </div>
        </SetupStep>
      </div>
      <div ref="ending" class="scroll-mb-6" />
    </div>
  </div>
  <div class="bg-side border-t">
    <div class="mx-auto flex max-w-3xl justify-end gap-2 px-6 py-3">
      <button v-if="!finished" class="button button-quiet mr-auto h-9" @click="leave">
        {{ firstRun.busy ? 'Continue in the background' : 'Skip for now' }}
      </button>
      <button
        class="button button-primary h-9 px-5"
        :disabled="!plan.value || !clients.value"
        :aria-busy="firstRun.busy"
        @click="finished ? leave() : start()"
      >
        <LoaderCircle v-if="firstRun.busy" class="animate-spin" />{{ finished ? 'Open Homeswarm' : promise }}
      </button>
    </div>
  </div>
</template>
