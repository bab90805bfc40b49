<script setup lang="ts">
import type { ClientStatus } from '../../../electron/contract/client.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import CodeBlock from '../../ui/CodeBlock.vue';
import CopyButton from '../../ui/CopyButton.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';

const { client } = defineProps<{ client: ClientStatus }>();
const snippet = useLive(() => run('clients.snippet', { id: client.id }));
</script>

<template>
  <ModalDialog
    :title="`Connect ${client.name} by hand`"
    description="Merge this entry into the client's config, then restart the client."
  >
    <WhenLoaded v-slot="{ value }" :live="snippet" :rows="1">
      <p class="font-mono text-xs">{{ value.path }}</p>
      <CodeBlock :text="value.text" label="Copy the entry" />
      <div class="flex items-center gap-3">
        <p class="text-soft flex-1">
          The rule teaches an agent when to delegate. Paste it into the client's instructions.
        </p>
        <CopyButton :text="() => run('clients.skill', {})" label="Copy the rule">Copy the rule</CopyButton>
      </div>
    </WhenLoaded>
  </ModalDialog>
</template>
