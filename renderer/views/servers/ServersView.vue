<script setup lang="ts">
import { Import, Plus, Wrench } from '@lucide/vue';
import { computed, ref } from 'vue';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { askedToEdit, go } from '../../state/route.ts';
import EmptyState from '../../ui/EmptyState.vue';
import ViewPage from '../../ui/ViewPage.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import ImportDialog from './ImportDialog.vue';
import ServerCard from './ServerCard.vue';
import ServerDialog from './ServerDialog.vue';

const servers = useLive(() => run('servers.list', {}), ['servers']);
const dialog = ref<'add' | 'import'>();
const edited = computed(() => servers.value?.find(({ name }) => name === askedToEdit.value));
</script>

<template>
  <ViewPage title="Tool servers" lead="MCP servers whose tools local agents can use.">
    <template #actions>
      <button class="button" @click="dialog = 'import'"><Import />Import</button>
      <button class="button button-primary" @click="dialog = 'add'"><Plus />Add a server</button>
    </template>
    <WhenLoaded v-slot="{ value }" :live="servers">
      <div class="flex flex-col gap-3">
        <ServerCard v-for="server in value" :key="server.name" :server />
        <EmptyState
          v-if="value.length === 0"
          :icon="Wrench"
          title="No tool servers"
          text="Agents can work in the project without one. For more tools, add a server or import those of your clients."
        />
      </div>
    </WhenLoaded>
    <ServerDialog v-if="edited" :key="edited.name" :server="edited" @close="go('servers')" />
    <ServerDialog v-else-if="dialog === 'add'" @close="dialog = undefined" />
    <ImportDialog v-else-if="dialog === 'import'" @close="dialog = undefined" />
  </ViewPage>
</template>
