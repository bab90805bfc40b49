<script setup lang="ts">
import { Plus, RefreshCw, Server } from '@lucide/vue';
import { useIntervalFn } from '@vueuse/core';
import { computed, ref } from 'vue';
import { run } from '../../api/run.ts';
import { useBackends, useStatus } from '../../state/daemon.ts';
import { askedToEdit, go } from '../../state/route.ts';
import ActionButton from '../../ui/ActionButton.vue';
import EmptyState from '../../ui/EmptyState.vue';
import PageSection from '../../ui/PageSection.vue';
import ViewPage from '../../ui/ViewPage.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import HostCard from './HostCard.vue';
import HostDialog from './HostDialog.vue';
import NetworkSearch from './NetworkSearch.vue';
import PairDialog from './PairDialog.vue';
import SharingSection from './SharingSection.vue';

const status = useStatus();
const backends = useBackends();
const adding = ref(false);
// A failure knows its host by name or by address.
const edited = computed(() => {
  const hosts = status.value?.hosts.filter(({ source }) => source !== 'builtin');
  return hosts?.find(({ name }) => name === askedToEdit.value) ?? hosts?.find(({ url }) => url === askedToEdit.value);
});

// Load and speed change with every call, which is too often for events.
useIntervalFn(() => document.hidden || backends.reload(), 2000, { immediateCallback: true });

// No event says that a quiet host has gone.
const check = (): Promise<unknown> => run('hosts.list', { refresh: true });
check().catch(status.reload);
</script>

<template>
  <ViewPage title="Hosts" lead="The machines and servers that do the work.">
    <template #actions>
      <ActionButton class="button-quiet" label="Check them again" :icon="RefreshCw" :action="check" />
      <button class="button button-primary" @click="adding = true"><Plus />Add a host</button>
    </template>
    <WhenLoaded v-slot="{ value }" :live="status">
      <div class="flex flex-col gap-3">
        <HostCard v-for="host in value.hosts" :key="host.name" :host />
        <EmptyState
          v-if="value.hosts.every(({ source }) => source === 'builtin')"
          :icon="Server"
          title="No other hosts"
          text="Add a machine that runs Ollama, llama-server or vLLM, and its models join the same queue."
        />
      </div>
    </WhenLoaded>
    <PageSection
      title="On your network"
      hint="Nothing that is found gets a prompt until you accept it or pair with it."
    >
      <NetworkSearch listens-at-once />
    </PageSection>
    <SharingSection />
    <HostDialog v-if="adding" @close="adding = false" />
    <PairDialog v-else-if="edited?.source === 'paired'" :url="edited.url" :name="edited.name" @close="go('hosts')" />
    <HostDialog v-else-if="edited" :key="edited.name" :host="edited" @close="go('hosts')" />
  </ViewPage>
</template>
