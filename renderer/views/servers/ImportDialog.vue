<script setup lang="ts">
import { ref } from 'vue';
import { plural } from '../../../electron/contract/text.ts';
import type { FoundServer } from '../../../electron/contract/tool-server.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { announce } from '../../state/toasts.ts';
import MessageText from '../../ui/MessageText.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';

const found = useLive(() => run('servers.import', { dryRun: true }));
const ticked = ref<FoundServer[]>([]);

async function importTicked(): Promise<void> {
  if (ticked.value.length === 0) throw new Error('Tick the servers to import.');
  const chosen = ticked.value;
  for (const [index, { name, from }] of chosen.entries()) {
    const tried = await run('servers.import', { from, names: [name] });
    if (tried.every(({ problem }) => problem))
      throw new Error(`${name}: ${tried[0]?.failure?.text ?? tried[0]?.problem}`);
    ticked.value = chosen.slice(index + 1);
  }
  announce(`Imported ${plural(chosen.length, 'server')}.`);
}
</script>

<template>
  <ModalDialog
    title="Import from your clients"
    description="Their settings and keys are copied. Agents ask you before they use a tool that changes things."
    :confirm="found.value?.some(({ problem }) => !problem) ? { text: 'Import', action: importTicked } : undefined"
  >
    <WhenLoaded v-slot="{ value: servers }" :live="found">
      <div class="rows">
        <label v-for="(server, index) in servers" :key="index" class="row py-2">
          <input
            v-model="ticked"
            type="checkbox"
            class="size-4 shrink-0"
            :value="server"
            :disabled="!!server.problem"
          />
          <span class="min-w-0 flex-1 *:block">
            <span class="font-medium">{{ server.name }}</span>
            <span class="font-mono text-xs">{{ server.target }}</span>
            <span class="hint">{{ server.file }}</span>
            <span v-if="server.problem" class="text-accent text-xs"
              ><MessageText :text="server.failure?.text ?? server.problem"
            /></span>
          </span>
        </label>
        <p v-if="servers.length === 0" class="row text-soft">No client on this machine has another MCP server.</p>
      </div>
    </WhenLoaded>
  </ModalDialog>
</template>
