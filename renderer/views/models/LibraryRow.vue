<script setup lang="ts">
import { FolderOpen, Trash2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { LaunchPlan, LibraryModel } from '../../../electron/contract/model.ts';
import { formatBytes } from '../../../electron/contract/text.ts';
import { desktop, run } from '../../api/run.ts';
import { useStatus } from '../../state/daemon.ts';
import ActionButton from '../../ui/ActionButton.vue';
import FailureNotice from '../../ui/FailureNotice.vue';
import { compact, contextSize, facts } from '../../ui/format.ts';
import ModalDialog from '../../ui/ModalDialog.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import BackendSwitch from '../hosts/BackendSwitch.vue';
import FitPanel from './FitPanel.vue';
import FoldingRow from './FoldingRow.vue';
import { FIT_LABELS, LOAD_LABELS, SOURCE_NAMES } from './model-text.ts';

const { model } = defineProps<{ model: LibraryModel }>();
const status = useStatus();
const isDefault = computed(() => status.value?.defaultBackend === `local/${model.name}`);
const removing = ref(false);
const about = computed(() =>
  facts(
    `${compact(model.parameters)} parameters`,
    model.quantization,
    formatBytes(model.sizeBytes),
    model.multimodal && 'vision',
    !model.chat && 'embeddings',
    SOURCE_NAMES[model.source],
  ),
);

const unload = (): Promise<unknown> => run('models.stop', { model: model.name });
const remove = (): Promise<unknown> => run('models.remove', { model: model.name });

const isLoadedAs = ({ context, slots }: LaunchPlan): boolean =>
  model.server?.plan.context === context && model.server.plan.slots === slots;

async function load({ context, slots }: LaunchPlan): Promise<void> {
  if (model.server) await unload();
  await run('models.start', { model: model.name, context, slots });
}
</script>

<template>
  <FoldingRow :title="model.name" :about>
    <template #badges>
      <ToneBadge v-bind="model.state === 'unloaded' ? FIT_LABELS[model.fit.verdict] : LOAD_LABELS[model.state]" />
      <ToneBadge v-if="isDefault" text="Default" title="Work that names no model goes here." />
    </template>
    <template #actions><BackendSwitch v-if="model.chat" :name="`local/${model.name}`" /></template>
    <template v-if="model.failure && !model.needsNewerRuntime" #notice
      ><FailureNotice :failure="model.failure"
    /></template>
    <NoticeBox v-for="note in model.server?.notes" :key="note" :text="note" />
    <FitPanel v-slot="{ fit }" :model="model.name" :initial="(model.server ?? model.fit).plan">
      <div class="flex flex-wrap gap-2">
        <ActionButton
          v-if="model.chat && !isLoadedAs(fit.plan)"
          class="button-primary"
          :disabled="fit.verdict === 'too big'"
          :action="() => load(fit.plan)"
        >
          {{ model.server ? 'Reload' : 'Load' }} with {{ contextSize(fit.plan.context) }} context
        </ActionButton>
        <ActionButton v-if="model.server" :action="unload">Unload</ActionButton>
        <span class="flex-1" />
        <ActionButton
          v-if="desktop"
          class="button-quiet"
          label="Show the file"
          :icon="FolderOpen"
          :action="() => desktop?.showFile(model.path)"
        />
        <button v-if="model.removable" class="button button-danger" @click="removing = true"><Trash2 />Delete</button>
      </div>
    </FitPanel>
    <p class="hint font-mono">{{ model.path }}</p>
    <ModalDialog
      v-if="removing"
      :title="`Delete ${model.name}?`"
      :description="`This frees ${formatBytes(model.sizeBytes)}. You can download it again later.`"
      :confirm="{ text: 'Delete', action: remove, danger: true }"
      @close="removing = false"
    />
  </FoldingRow>
</template>
