<script setup lang="ts">
import { ref } from 'vue';
import ActionButton from '../../ui/ActionButton.vue';
import PageSection from '../../ui/PageSection.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import { change, lists } from './admin.ts';
import ChangeForm from './ChangeForm.vue';

const EMPTY = { name: '', command: '', args: '' };
const draft = ref({ ...EMPTY });

async function save(): Promise<void> {
  await change('register-mcp-server', { ...draft.value, args: draft.value.args.split('\n').filter(Boolean) });
  draft.value = { ...EMPTY };
}
</script>

<template>
  <PageSection title="Downstream MCP servers">
    <div class="rows">
      <div v-for="{ name, command, args = [], url, connected, error } in lists?.servers" :key="name" class="row">
        <div class="min-w-0 flex-1">
          <p>
            <span class="mr-2 font-medium">{{ name }}</span>
            <span class="hint font-mono">{{ url ?? [command, ...args].join(' ') }}</span>
          </p>
          <p v-if="error" class="hint whitespace-pre-wrap">{{ error }}</p>
        </div>
        <ToneBadge :text="connected ? 'Connected' : 'Not connected'" :tone="connected ? 'good' : 'bad'" />
        <ActionButton
          class="button-danger"
          :label="`Remove ${name}`"
          :action="() => change('unregister-mcp-server', { name })"
          >Remove</ActionButton
        >
      </div>
      <ChangeForm
        label="Add server"
        :submit="save"
        waiting="A new command starts only once you have allowed it. Look under Permissions in Homeswarm."
      >
        <input v-model.trim="draft.name" class="field w-32" aria-label="Name" placeholder="Name" required />
        <input v-model.trim="draft.command" class="field w-40" aria-label="Command" placeholder="Command" required />
        <textarea
          v-model="draft.args"
          class="field field-sizing-content h-auto min-h-8 flex-1 resize-none py-1"
          aria-label="Arguments"
          placeholder="Arguments, one a line"
        />
      </ChangeForm>
    </div>
  </PageSection>
</template>
