<script setup lang="ts">
import { Plug } from '@lucide/vue';
import { computed } from 'vue';
import { useClients } from '../../state/daemon.ts';
import EmptyState from '../../ui/EmptyState.vue';
import PageSection from '../../ui/PageSection.vue';
import ViewPage from '../../ui/ViewPage.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import ClientRow from './ClientRow.vue';

const clients = useClients();
clients.reload();
const found = computed(() => clients.value?.filter(({ state }) => state !== 'absent') ?? []);
const absent = computed(() => clients.value?.filter(({ state }) => state === 'absent') ?? []);
</script>

<template>
  <ViewPage title="Clients" lead="The agents that can hand their bulk work to Homeswarm.">
    <WhenLoaded :live="clients" :rows="4">
      <PageSection
        title="On this machine"
        hint="Connecting adds one config entry, and a skill that says when to delegate."
      >
        <ul v-if="found.length > 0" class="rows">
          <ClientRow v-for="client in found" :key="client.id" :client />
        </ul>
        <EmptyState
          v-else
          :icon="Plug"
          title="No client was found"
          text="Install one of those below and start it once. It then appears here."
        />
      </PageSection>
      <PageSection v-if="absent.length > 0" title="Not found" hint="You can connect one before it is installed.">
        <ul class="rows">
          <ClientRow v-for="client in absent" :key="client.id" :client />
        </ul>
      </PageSection>
    </WhenLoaded>
  </ViewPage>
</template>
