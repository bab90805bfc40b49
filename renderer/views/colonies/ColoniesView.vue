<script setup lang="ts">
import { Hexagon, Play } from '@lucide/vue';
import { ref } from 'vue';
import { meanOf, type Farm } from '../../../electron/contract/colony.ts';
import { plural } from '../../../electron/contract/text.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { announce } from '../../state/toasts.ts';
import ActionButton from '../../ui/ActionButton.vue';
import EmptyState from '../../ui/EmptyState.vue';
import { facts } from '../../ui/format.ts';
import PageSection from '../../ui/PageSection.vue';
import ViewPage from '../../ui/ViewPage.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import StoredField from '../settings/StoredField.vue';
import ColonyCard from './ColonyCard.vue';
import RoleModels from './RoleModels.vue';
import SwarmDialog from './SwarmDialog.vue';

const farm = useLive(() => run('colonies.list', {}), ['colonies', 'hosts', 'settings', 'models']);

const starting = ref(false);

const busiestFirst = ({ colonies }: Farm): Farm['colonies'] =>
  colonies.toSorted(
    (a, b) => Math.sign(b.assignments.length) - Math.sign(a.assignments.length) || b.createdAt - a.createdAt,
  );

const totalsOf = ({ totals: { runs, tasks, speedups } }: Farm): string =>
  facts(
    `${plural(runs, 'swarm')} finished`,
    `${plural(tasks, 'step')} done`,
    speedups.length > 0 && `${meanOf(speedups)} model calls at once, on average`,
  );

async function cleanUp(): Promise<void> {
  const { dissolved } = await run('cleanup_idle', {});
  announce(dissolved > 0 ? `Dissolved ${dissolved} idle.` : 'No colony is idle.');
}
</script>

<template>
  <ViewPage title="Colonies" lead="Groups of models that share a review, a survey or a long document.">
    <template #actions>
      <button class="button button-primary" @click="starting = true"><Play />Start a swarm</button>
    </template>
    <SwarmDialog v-if="starting" @close="starting = false" />
    <WhenLoaded v-slot="{ value }" :live="farm">
      <PageSection title="Your colonies" :hint="totalsOf(value)">
        <template v-if="value.colonies.length > 0" #actions>
          <ActionButton :action="cleanUp">Dissolve idle ones</ActionButton>
        </template>
        <ColonyCard v-for="colony in busiestFirst(value)" :key="colony.id" :colony />
        <EmptyState
          v-if="value.colonies.length === 0"
          :icon="Hexagon"
          title="No colonies"
          text="A swarm is a job that several models share, and they are its colony. One appears here when you or a client start a swarm."
        />
      </PageSection>
      <RoleModels :models="value.models" />
    </WhenLoaded>
    <PageSection title="Knowledge base">
      <div class="rows">
        <StoredField
          name="kmkbUrl"
          label="KMKB server"
          hint="Its host also needs your permission. Without a server, the documents of the workspace are searched."
          placeholder="http://127.0.0.1:8765"
        />
      </div>
    </PageSection>
  </ViewPage>
</template>
