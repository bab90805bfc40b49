<script setup lang="ts">
import { computed, ref } from 'vue';
import { quoteArgument } from '../../../electron/contract/text.ts';
import ActionButton from '../../ui/ActionButton.vue';
import MessageText from '../../ui/MessageText.vue';
import PageSection from '../../ui/PageSection.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import { change, type Host } from './admin.ts';
import ChangeForm from './ChangeForm.vue';

const { hosts } = defineProps<{ hosts: Host[] }>();
const EMPTY = { name: '', base_url: '', api_key: '' };
const draft = ref({ ...EMPTY });
const isKnown = computed(() => hosts.some(({ name }) => name === draft.value.name));

async function save(): Promise<void> {
  await change('register-host', draft.value);
  draft.value = { ...EMPTY };
}
</script>

<template>
  <PageSection title="Hosts">
    <div class="rows">
      <div v-for="{ name, base_url, models, up, accepted, proposed_url, last_error } in hosts" :key="name" class="row">
        <div class="min-w-0 flex-1">
          <p>
            <span class="mr-2 font-medium">{{ name }}</span> <span class="hint">{{ base_url }}</span>
          </p>
          <p class="hint">{{ last_error ?? (models?.map((model) => model.name).join(', ') || 'No models') }}</p>
          <MessageText
            v-if="proposed_url"
            class="mt-1"
            :text="`It changes to ${proposed_url}, and keeps its key and limits, once you accept it under Hosts in Homeswarm, or run \`homeswarm hosts accept ${quoteArgument(name)}\`.`"
          />
          <MessageText
            v-else-if="!accepted"
            class="mt-1"
            :text="`It gets no prompt until you accept it under Hosts in Homeswarm, or run \`homeswarm hosts accept ${quoteArgument(name)}\`.`"
          />
        </div>
        <ToneBadge :text="up ? 'Up' : 'Down'" :tone="up ? 'good' : 'bad'" />
        <button type="button" class="button" :aria-label="`Edit ${name}`" @click="draft = { ...EMPTY, name, base_url }">
          Edit
        </button>
        <ActionButton
          class="button-danger"
          :label="`Remove ${name}`"
          :action="() => change('unregister-host', { name })"
          >Remove</ActionButton
        >
      </div>
      <ChangeForm :label="isKnown ? 'Save host' : 'Add host'" :submit="save">
        <input v-model.trim="draft.name" class="field w-32" aria-label="Name" placeholder="Name" required />
        <input
          v-model.trim="draft.base_url"
          class="field flex-1"
          aria-label="Address"
          placeholder="http://gpu-box:11434"
          required
        />
        <input
          v-model="draft.api_key"
          type="password"
          class="field w-40"
          aria-label="API key"
          :placeholder="isKnown ? 'Empty keeps its key' : 'API key, if any'"
          autocomplete="off"
        />
      </ChangeForm>
    </div>
  </PageSection>
</template>
