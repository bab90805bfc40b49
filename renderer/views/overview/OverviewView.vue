<script setup lang="ts">
import { ListChecks } from '@lucide/vue';
import { computed } from 'vue';
import { formatCount } from '../../../electron/contract/text.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { useClients, useGrantRequests, useStatus } from '../../state/daemon.ts';
import EmptyState from '../../ui/EmptyState.vue';
import { compact, facts } from '../../ui/format.ts';
import NoticeBox from '../../ui/NoticeBox.vue';
import PageSection from '../../ui/PageSection.vue';
import ViewPage from '../../ui/ViewPage.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import GrantRequests from '../permissions/GrantRequests.vue';
import TaskRow from '../tasks/TaskRow.vue';
import MachineCard from './MachineCard.vue';
import ThroughputChart from './ThroughputChart.vue';

const status = useStatus();
const clients = useClients();
const requests = useGrantRequests();
const recent = useLive(() => run('tasks.list', { limit: 5 }), ['task']);

const figures = computed(() => {
  if (!status.value) return [];
  const { usage, tasks, ledger, savedTokens } = status.value;
  const { promptTokens, completionTokens } = usage;
  const others = { running: tasks.running, queued: tasks.pending, failed: tasks.failed, cancelled: tasks.cancelled };
  return [
    {
      name: savedTokens < 0 ? 'Client tokens lost' : 'Client tokens saved',
      figure: compact(Math.abs(savedTokens)),
      about:
        ledger.spent === 0
          ? 'No client work yet'
          : `${compact(ledger.spent)} spent, against about ${compact(ledger.alone)}`,
    },
    {
      name: 'Local tokens',
      figure: compact(promptTokens + completionTokens),
      about: `${compact(promptTokens)} read · ${compact(completionTokens)} written`,
    },
    {
      name: 'Tasks completed',
      figure: formatCount(tasks.completed),
      about:
        facts(...Object.entries(others).map(([state, count]) => count && `${formatCount(count)} ${state}`)) ||
        'None failed',
    },
  ];
});

/** The one thing that most stands between the user and delegated work. */
const nextStep = computed(() => {
  if (!status.value || !clients.value) return undefined;
  const { hosts, defaultBackend, paused, tasks } = status.value;
  const proposed = hosts.find(({ accepted }) => !accepted);
  if (proposed)
    return { text: `The host ${proposed.name} waits for you to accept it.`, action: 'Review', view: 'hosts' };
  if (!defaultBackend && !paused) {
    return hosts.some(({ source, models }) => source === 'added' || source === 'paired' || models?.length)
      ? {
          text: 'No model can take work now. Its host is down, or it is switched off.',
          action: 'Check the hosts',
          view: 'hosts',
        }
      : { text: 'There is no model to do the work yet.', action: 'Set up', view: 'welcome' };
  }
  const unused = tasks.completed === 0 && !clients.value.some(({ registered }) => registered);
  return unused
    ? { text: 'No client hands work to Homeswarm yet.', action: 'Connect one', view: 'clients' }
    : undefined;
});
</script>

<template>
  <ViewPage title="Overview">
    <NoticeBox v-if="nextStep" class="-my-2" :text="nextStep.text">
      <a :href="`#/${nextStep.view}`" class="button button-primary">{{ nextStep.action }}</a>
    </NoticeBox>
    <GrantRequests v-if="requests.value?.length" :requests="requests.value" />
    <WhenLoaded :live="status" :rows="1">
      <dl class="grid auto-cols-fr gap-3 @md:grid-flow-col">
        <div v-for="{ name, figure, about } in figures" :key="name" class="card px-4 py-3">
          <dt class="hint">{{ name }}</dt>
          <dd class="text-2xl font-semibold tracking-tight tabular-nums">{{ figure }}</dd>
          <dd class="hint">{{ about }}</dd>
        </div>
      </dl>
    </WhenLoaded>
    <div class="grid grid-cols-1 gap-6 @3xl:grid-cols-[3fr_2fr]">
      <ThroughputChart />
      <MachineCard />
    </div>
    <PageSection title="Recent work">
      <template #actions><a href="#/tasks" class="link text-xs">All tasks</a></template>
      <WhenLoaded v-slot="{ value }" :live="recent">
        <div v-if="value.total > 0" class="rows overflow-hidden">
          <a
            v-for="task in value.tasks"
            :key="task.id"
            :href="`#/tasks/${task.id}`"
            class="hover:bg-well block -outline-offset-2"
            ><TaskRow :task
          /></a>
        </div>
        <EmptyState
          v-else
          :icon="ListChecks"
          title="No work yet"
          text="Ask your client to have Homeswarm summarise a long file, or try a prompt here."
        >
          <a href="#/tasks" class="button">Try a prompt</a>
        </EmptyState>
      </WhenLoaded>
    </PageSection>
  </ViewPage>
</template>
