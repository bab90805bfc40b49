<script setup lang="ts">
import { RefreshCw } from '@lucide/vue';
import { computed } from 'vue';
import { run } from '../../api/run.ts';
import { useBackends, useDownloads, useLibrary, useRuntime } from '../../state/daemon.ts';
import { go, route } from '../../state/route.ts';
import ActionButton from '../../ui/ActionButton.vue';
import ChoiceBar from '../../ui/ChoiceBar.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import PageSection from '../../ui/PageSection.vue';
import ViewPage from '../../ui/ViewPage.vue';
import CatalogueTab from './CatalogueTab.vue';
import DownloadRow from './DownloadRow.vue';
import EngineStatus from './EngineStatus.vue';
import HubTab from './HubTab.vue';
import InstallDialog from './InstallDialog.vue';
import LibraryTab from './LibraryTab.vue';

const TITLES = { library: 'Library', catalogue: 'Catalogue', search: 'Hugging Face' };
const TABS = { library: LibraryTab, catalogue: CatalogueTab, search: HubTab };

const library = useLibrary();
const downloads = useDownloads();
const runtime = useRuntime();
const backends = useBackends();
const standIn = computed(() => backends.value?.find(({ passesOver }) => passesOver));
const tab = computed(() =>
  route.value.part === 'catalogue' || route.value.part === 'search' ? route.value.part : 'library',
);
</script>

<template>
  <ViewPage title="Models">
    <template #actions>
      <ActionButton
        v-if="tab === 'library'"
        class="button-quiet"
        label="Look for model files again"
        :icon="RefreshCw"
        :action="() => run('models.list', { refresh: true }).then(library.reload)"
      />
      <ChoiceBar :model-value="tab" label="Source" :choices="TITLES" @update:model-value="go(`models/${$event}`)" />
    </template>
    <EngineStatus
      v-if="
        library.value?.models.length || downloads.value?.length || runtime.value?.installing || runtime.value?.failure
      "
    />
    <NoticeBox
      v-if="standIn"
      :text="`Work goes to ${standIn.name} because it is loaded, although ${standIn.passesOver} is much larger.`"
    >
      <ActionButton :action="() => run('backends.switch', { name: standIn!.passesOver!, to: 'on' })"
        >Use the larger one</ActionButton
      >
    </NoticeBox>
    <PageSection v-if="downloads.value?.length" title="Downloads">
      <ul class="rows">
        <li v-for="download in downloads.value" :key="download.id" class="px-4 py-3"><DownloadRow :download /></li>
      </ul>
    </PageSection>
    <component :is="TABS[tab]" />
    <InstallDialog
      v-if="route.part === 'runtime' && runtime.value"
      :installed="runtime.value.server?.version"
      @close="go('models')"
    />
  </ViewPage>
</template>
