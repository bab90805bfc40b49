<script setup lang="ts">
import { Boxes, Trash2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import { plural } from '../../../electron/contract/text.ts';
import { run } from '../../api/run.ts';
import { useBackends, useLibrary, useStatus } from '../../state/daemon.ts';
import EmptyState from '../../ui/EmptyState.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import PageSection from '../../ui/PageSection.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import BackendRow from '../hosts/BackendRow.vue';
import LibraryRow from './LibraryRow.vue';

const library = useLibrary();
const backends = useBackends();
const status = useStatus();
const deleting = ref<string>();
const isDown = (host: string): boolean => status.value?.hosts.find(({ name }) => name === host)?.up === false;
const served = computed(
  () => backends.value?.filter(({ host, onThisMachine }) => host !== 'local' && onThisMachine) ?? [],
);
</script>

<template>
  <WhenLoaded v-slot="{ value: { models, skipped } }" :live="library" :rows="3">
    <PageSection
      v-if="models.length > 0"
      title="Run by Homeswarm"
      hint="On loads a model now, Auto when work needs it, and Off never."
    >
      <ul class="rows">
        <LibraryRow v-for="model in models" :key="model.path" :model />
      </ul>
    </PageSection>
    <PageSection v-if="served.length > 0" title="Served by other programs on this machine">
      <div class="rows">
        <BackendRow
          v-for="backend in served"
          :key="backend.name"
          :backend
          :title="backend.name"
          :down="isDown(backend.host)"
        />
      </div>
    </PageSection>
    <EmptyState
      v-if="models.length === 0"
      :icon="Boxes"
      title="No model files yet"
      text="Download one that fits this machine. Those of Ollama and LM Studio appear here by themselves."
    >
      <a href="#/models/catalogue" class="button button-primary">Browse the catalogue</a>
    </EmptyState>
    <details v-if="skipped.length > 0">
      <summary class="text-soft">{{ plural(skipped.length, 'file') }} cannot be used</summary>
      <ul class="rows mt-2">
        <li v-for="{ path, error, removable } in skipped" :key="path" class="row">
          <div class="min-w-0 flex-1">
            <p class="font-mono text-xs">{{ path }}</p>
            <p class="hint">{{ error }}</p>
          </div>
          <button v-if="removable" class="button button-danger" @click="deleting = path"><Trash2 />Delete</button>
        </li>
      </ul>
    </details>
    <ModalDialog
      v-if="deleting"
      title="Delete this file?"
      :description="deleting"
      :confirm="{ text: 'Delete', action: () => run('models.remove', { model: deleting! }), danger: true }"
      @close="deleting = undefined"
    />
  </WhenLoaded>
</template>
