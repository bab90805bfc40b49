<script setup lang="ts">
import { Cpu, FlaskConical, Folder, Gauge, LoaderCircle, MessageCircle } from '@lucide/vue';
import { computed, ref, useTemplateRef, watch } from 'vue';
import type { ClientId } from '../../../electron/contract/client.ts';
import type { Hardware } from '../../../electron/contract/runtime.ts';
import type { SetupPlan } from '../../../electron/contract/setup.ts';
import { formatBytes, plural } from '../../../electron/contract/text.ts';
import { useLive } from '../../api/live.ts';
import { desktop, run } from '../../api/run.ts';
import { useClients, useDownloads, useHardware } from '../../state/daemon.ts';
import { welcomed } from '../../state/preferences.ts';
import { go } from '../../state/route.ts';
import { complain } from '../../state/toasts.ts';
import AppLogo from '../../ui/AppLogo.vue';
import FailureNotice from '../../ui/FailureNotice.vue';
import { facts } from '../../ui/format.ts';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import { canConnect } from '../clients/client-text.ts';
import CalibrateButton from '../hosts/CalibrateButton.vue';
import GrantList from '../permissions/GrantList.vue';
import { runTime } from '../tasks/task-text.ts';
import ClientsStep from './ClientsStep.vue';
import { TEST_QUESTION, useFirstRun } from './first-run.ts';
import ModelStep from './ModelStep.vue';
import NetworkStep from './NetworkStep.vue';
import SetupStep from './SetupStep.vue';

const hardware = useHardware();
const clients = useClients();
const firstRun = useFirstRun();
const downloads = useDownloads();
// The plan that was agreed to stays on the page while it runs, and after a failure until the user tries again.
let agreed: SetupPlan | undefined;
const plan = useLive(async () => agreed ?? run('setup.plan', {}), ['hosts']);
watch(() => downloads.value?.length, plan.reload);
const checking = ref(false);
const leftOut = ref<ClientId[]>([]);
const skill = ref(true);
const hooked = ref<ClientId[]>([]);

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
  if (failed.value || plan.value?.problem) return 'Try again';
  if (!plan.value?.needed) return toConnect.value.length > 0 ? 'Connect and test' : 'Run the test';
  const { model, runtime } = plan.value;
  if (model?.started && !runtime) return 'Continue set-up';
  const bytes = (model?.started ? 0 : (model?.sizeBytes ?? 0)) + (runtime?.sizeBytes ?? 0);
  return `Download${bytes ? ` ${formatBytes(bytes)}` : ''} and set up`;
});

function describeGpus({ gpus, unusedGpus, gpuSource }: Hardware): string {
  const names = gpus.map(({ name, totalBytes, unified }) =>
    totalBytes && !unified ? `${name} with ${formatBytes(totalBytes)}` : name,
  );
  if (names.length > 0) return names.join(', ');
  if (unusedGpus[0]?.hiddenBy) return `${unusedGpus[0].hiddenBy} hides the ${unusedGpus[0].name}`;
  if (unusedGpus[0]) return `The installed llama-server cannot use the ${unusedGpus[0].name}`;
  return gpuSource === 'unknown' ? 'No GPU was detected' : 'No GPU, so models run on the CPU';
}

/** Trying again asks the hub afresh. If that leads to other downloads than were shown, they are shown and not started. */
async function isStillAgreed(): Promise<boolean> {
  const shown = plan.value!;
  if (!shown.problem && !firstRun.modelProblem) return true;
  checking.value = true;
  const now = await run('setup.plan', {}).finally(() => (checking.value = false));
  [plan.value, agreed, firstRun.modelProblem] = [now, undefined, undefined];
  if (shown.problem ?? now.problem) return false;
  return (
    (!now.model || now.model.name === shown.model?.name) && (!now.runtime || now.runtime.title === shown.runtime?.title)
  );
}

async function start(): Promise<void> {
  if (firstRun.busy || checking.value || !plan.value || !(await isStillAgreed().catch(complain))) return;
  agreed = plan.value;
  await firstRun.start({ plan: agreed, clients: toConnect.value, skill: skill.value, hooked: hooked.value });
  if (!firstRun.modelProblem) agreed = undefined;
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
        <ClientsStep v-model:left-out="leftOut" v-model:skill="skill" v-model:hooked="hooked" :first-run />
        <SetupStep v-if="wanted.some(({ id }) => id === 'claude-desktop')" title="Folders" :icon="Folder">
          <p class="text-soft">
            Claude Desktop has no project folder. Choose those that it may use, or allow each one when it asks.
          </p>
          <GrantList kind="folder" label="Full path of a folder" />
        </SetupStep>
        <SetupStep v-if="wanted.length > 0" title="Checks" :icon="FlaskConical">
          <p class="text-soft">
            Edits can be checked with your project's own tests, which then run the code that a model wrote. Allow the
            command now, or when a client asks.
          </p>
          <GrantList kind="run" label="A command, such as npm test" />
        </SetupStep>
        <SetupStep title="Test" :icon="MessageCircle" :done="!!firstRun.answer">
          <p class="text-soft">“{{ TEST_QUESTION }}”</p>
          <div aria-live="polite" class="empty:hidden">
            <p v-if="firstRun.testing" class="flex items-center gap-2">
              <LoaderCircle class="animate-spin" />{{ firstRun.testing }}
            </p>
            <FailureNotice v-else-if="firstRun.testProblem" :failure="firstRun.testProblem" />
            <figure v-else-if="firstRun.answer" class="bg-good-wash rounded-lg px-3 py-2">
              <blockquote class="font-medium">{{ firstRun.answer.text }}</blockquote>
              <figcaption class="hint mt-0.5">
                Answered by {{ firstRun.answer.task.backend }} in {{ runTime(firstRun.answer.task, 0) }}
              </figcaption>
            </figure>
          </div>
        </SetupStep>
        <SetupStep v-if="finished" title="What it is good for" :icon="Gauge">
          <p class="text-soft">
            A few minutes of trial jobs show which kinds this model gets right. Homeswarm then declines the others, so
            that your agent loses no time on them.
          </p>
          <CalibrateButton @started="welcomed = true" />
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
        :aria-busy="firstRun.busy || checking"
        @click="finished ? leave() : start()"
      >
        <LoaderCircle v-if="firstRun.busy || checking" class="animate-spin" />{{
          finished ? 'Open Homeswarm' : promise
        }}
      </button>
    </div>
  </div>
</template>
