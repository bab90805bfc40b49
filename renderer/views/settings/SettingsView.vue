<script setup lang="ts">
import { computed, onMounted, watch } from 'vue';
import { desktop, run } from '../../api/run.ts';
import { useBackends, useRuntime, useSettings, useStatus } from '../../state/daemon.ts';
import { theme } from '../../state/preferences.ts';
import { route } from '../../state/route.ts';
import ActionButton from '../../ui/ActionButton.vue';
import { COUNT, DAYS, GB, MINUTES, TOKENS } from '../../ui/amounts.ts';
import ChoiceBar from '../../ui/ChoiceBar.vue';
import MendButton from '../../ui/MendButton.vue';
import PageSection from '../../ui/PageSection.vue';
import StoredChoice from '../../ui/StoredChoice.vue';
import ValueList from '../../ui/ValueList.vue';
import ViewPage from '../../ui/ViewPage.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import CheckUp from './CheckUp.vue';
import DesktopSettings from './DesktopSettings.vue';
import HubTokenRow from './HubTokenRow.vue';
import RemoteAccess from './RemoteAccess.vue';
import SettingRow from './SettingRow.vue';
import StoredField from './StoredField.vue';

const settings = useSettings();
const backends = useBackends();
const status = useStatus();
const runtime = useRuntime();

const defaultBackend = computed(() => settings.value?.defaultBackend ?? '');
const setDefaultBackend = (name: string): Promise<unknown> =>
  run('settings.set', { changes: { defaultBackend: name || null } });
/** The stored choice is listed even while its host is away. */
const backendNames = computed(() => {
  const able = backends.value?.filter(({ model }) => model.abilities.includes('chat') && !model.cloud) ?? [];
  return [...new Set([...able.map(({ name }) => name), defaultBackend.value])].filter(Boolean);
});

const modelFolders = computed(() => settings.value?.modelFolders ?? []);
async function setModelFolders(folders: string[]): Promise<void> {
  settings.value = await run('settings.set', { changes: { modelFolders: [...new Set(folders)] } });
}

async function addModelFolder(folder: string): Promise<void> {
  settings.value = await run('settings.addModelFolder', { folder });
}

/** A failure leads to the section that mends it, as `#/settings/downloads`. */
function showPart(part = ''): void {
  document.querySelector(`[data-part="${CSS.escape(part)}"]`)?.scrollIntoView();
}
watch(() => settings.value && route.value.part, showPart, { flush: 'post' });
onMounted(() => settings.value && showPart(route.value.part));
</script>

<template>
  <ViewPage title="Settings">
    <PageSection title="App">
      <div class="rows">
        <SettingRow label="Theme"
          ><ChoiceBar v-model="theme" label="Theme" :choices="{ system: 'System', light: 'Light', dark: 'Dark' }"
        /></SettingRow>
        <DesktopSettings v-if="desktop" :desktop />
        <SettingRow v-else-if="status.value" :label="`Version ${status.value.version}`" />
      </div>
    </PageSection>
    <WhenLoaded :live="settings" :rows="3">
      <PageSection data-part="work" title="Work">
        <div class="rows">
          <SettingRow label="Default model" hint="Used when a call names none.">
            <StoredChoice label="Default model" :value="defaultBackend" :set="setDefaultBackend" class="w-52">
              <option value="">The best one available</option>
              <option v-for="name in backendNames" :key="name" :value="name">{{ name }}</option>
            </StoredChoice>
          </SettingRow>
          <StoredField
            name="keepTaskDays"
            label="Keep tasks for"
            hint="After that their results are deleted, and their edits cannot be undone."
            :unit="DAYS"
          />
          <StoredField
            name="storageLimitMib"
            label="Most space for tasks"
            hint="Past it the oldest go sooner. What undoes an edit stays."
            :unit="GB"
          />
        </div>
      </PageSection>
      <PageSection
        data-part="memory"
        title="Models run by Homeswarm"
        hint="A change applies the next time that a model loads."
      >
        <div class="rows">
          <StoredField
            name="idleSeconds"
            label="Unload an idle model after"
            hint="0 keeps it loaded."
            :unit="MINUTES"
          />
          <StoredField
            name="modelContext"
            label="Context"
            hint="For models that load on demand."
            :unit="TOKENS"
            placeholder="Auto"
          />
          <StoredField
            name="modelSlots"
            label="Requests at once"
            hint="Each has a context of its own."
            :unit="COUNT"
            placeholder="Auto"
          />
          <StoredField
            name="vramLimitMib"
            label="Most GPU memory"
            hint="Of each GPU. 0 runs models on the CPU."
            :unit="GB"
            placeholder="Auto"
          />
          <StoredField
            name="ramLimitMib"
            label="Most RAM"
            hint="For all models together."
            :unit="GB"
            placeholder="Auto"
          />
        </div>
      </PageSection>
      <PageSection title="Model folders" hint="Homeswarm also looks for GGUF files in these.">
        <ValueList
          :values="modelFolders"
          :add="addModelFolder"
          :remove="(folder) => setModelFolders(modelFolders.filter((other) => other !== folder))"
          label="Full path of a folder"
          verb="Remove"
          folders
        />
      </PageSection>
      <PageSection
        data-part="downloads"
        title="Downloads"
        hint="A proxy or a mirror that Homeswarm was given when it started goes before these."
      >
        <div class="rows">
          <HubTokenRow />
          <StoredField
            name="proxy"
            label="Proxy"
            hint="Such as `http://proxy:3128`. For downloads only."
            placeholder="The system's"
          />
          <StoredField
            name="noProxy"
            label="No proxy for"
            hint="Host names, with commas between them."
            placeholder="None"
          />
          <StoredField
            name="hfEndpoint"
            label="Hugging Face mirror"
            hint="Used in place of huggingface.co."
            placeholder="None"
          />
          <StoredField
            name="llamaMirror"
            label="llama-server mirror"
            hint="Used in place of github.com."
            placeholder="None"
          />
        </div>
      </PageSection>
    </WhenLoaded>
    <PageSection title="MCP over HTTP" hint="For clients that connect by address."><RemoteAccess /></PageSection>
    <PageSection title="This installation">
      <div class="rows">
        <SettingRow v-if="status.value" label="Data folder" :hint="status.value.home">
          <ActionButton v-if="desktop" :action="() => desktop?.showFile(status.value!.home)">Show</ActionButton>
        </SettingRow>
        <SettingRow
          v-if="runtime.value"
          :label="`llama-server ${runtime.value.server?.version ?? ''}`"
          :hint="runtime.value.server?.path ?? 'It runs your models, and is not installed.'"
        >
          <MendButton :mend="runtime.value.server ? 'update_runtime' : 'install_runtime'" />
        </SettingRow>
        <SettingRow label="First-run set-up" hint="Choose a model, connect clients and test them."
          ><a href="#/welcome" class="button">Run it again</a></SettingRow
        >
        <CheckUp />
      </div>
    </PageSection>
  </ViewPage>
</template>
