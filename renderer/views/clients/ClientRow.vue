<script setup lang="ts">
import { Ellipsis } from '@lucide/vue';
import {
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuPortal,
  DropdownMenuRoot,
  DropdownMenuTrigger,
} from 'reka-ui';
import { computed, ref, useTemplateRef, watch } from 'vue';
import type { ClientStatus } from '../../../electron/contract/client.ts';
import { plural } from '../../../electron/contract/text.ts';
import { desktop, run } from '../../api/run.ts';
import { ago, useNow } from '../../state/time.ts';
import { announce, complain } from '../../state/toasts.ts';
import ActionButton from '../../ui/ActionButton.vue';
import MessageText from '../../ui/MessageText.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import ChangeDialog from './ChangeDialog.vue';
import { canConnect, clientLabel } from './client-text.ts';
import LargeReads from './LargeReads.vue';
import SnippetDialog from './SnippetDialog.vue';

const { client } = defineProps<{ client: ClientStatus }>();
const now = useNow();
const dialog = ref<'add' | 'remove' | 'snippet'>();

// A dialog gives the keyboard back to the menu item that opened it, which is gone by then.
const trigger = useTemplateRef('trigger');
watch(dialog, (open) => open || (trigger.value?.$el as HTMLElement | undefined)?.focus(), { flush: 'post' });

const advice = computed(() => {
  const { name, fault, registered, todo } = client;
  if (!fault) return todo;
  return `${fault} ${registered ? 'Repair writes it anew.' : `Quit ${name}, and then press Connect.`}`;
});

async function verify(): Promise<void> {
  const { tools } = await run('clients.verify', { id: client.id });
  announce(`The entry in ${client.name} starts, and lists ${plural(tools.length, 'tool')}.`);
}

const menu = computed(() => {
  const { registered, state, files } = client;
  return [
    { text: 'Preview the change', shown: !registered && state !== 'unreadable', choose: () => (dialog.value = 'add') },
    { text: 'Test the entry', shown: registered, choose: () => verify().catch(complain) },
    { text: 'Connect by hand', shown: true, choose: () => (dialog.value = 'snippet') },
    {
      text: 'Show the config file',
      shown: desktop && (registered || state === 'unreadable'),
      choose: () => desktop?.showFile(files[0]!).catch(complain),
    },
    { text: 'Disconnect', shown: registered, choose: () => (dialog.value = 'remove') },
  ].filter(({ shown }) => shown);
});
</script>

<template>
  <li :aria-label="client.name" class="row gap-2" :class="{ 'py-2': client.state === 'absent' }">
    <div class="min-w-0 flex-1">
      <p class="flex flex-wrap items-center gap-x-2 font-medium">
        {{ client.name }}<ToneBadge v-if="client.state !== 'absent'" v-bind="clientLabel(client.state)" />
      </p>
      <p v-if="advice" class="text-soft mt-1"><MessageText :text="advice" /></p>
      <p v-else-if="client.connectedAt" class="hint mt-0.5">
        Last connected {{ ago(Date.parse(client.connectedAt), now) }}
      </p>
      <LargeReads v-if="client.largeReads || (client.registered && client.largeReads === false)" :client />
    </div>
    <ActionButton
      v-if="canConnect(client) || client.fault"
      :class="{ 'button-primary': client.state !== 'absent' }"
      :action="() => run('clients.add', { id: client.id, skill: !client.registered })"
    >
      {{ client.registered ? 'Repair' : 'Connect' }}
    </ActionButton>
    <DropdownMenuRoot :modal="false">
      <DropdownMenuTrigger ref="trigger" class="button button-quiet" :aria-label="`More for ${client.name}`"
        ><Ellipsis
      /></DropdownMenuTrigger>
      <DropdownMenuPortal>
        <DropdownMenuContent align="end" :side-offset="4" class="card border-edge min-w-44 p-1 shadow-lg outline-none">
          <DropdownMenuItem
            v-for="{ text, choose } in menu"
            :key="text"
            class="data-highlighted:bg-accent-wash cursor-pointer rounded-lg px-2.5 py-1.5 outline-none"
            @select="choose"
          >
            {{ text }}
          </DropdownMenuItem>
        </DropdownMenuContent>
      </DropdownMenuPortal>
    </DropdownMenuRoot>
    <SnippetDialog v-if="dialog === 'snippet'" :client @close="dialog = undefined" />
    <ChangeDialog v-else-if="dialog" :client :action="dialog" @close="dialog = undefined" />
  </li>
</template>
