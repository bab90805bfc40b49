<script setup lang="ts">
import { Plug } from '@lucide/vue';
import { computed } from 'vue';
import type { ClientId } from '../../../electron/contract/client.ts';
import { useClients } from '../../state/daemon.ts';
import FailureNotice from '../../ui/FailureNotice.vue';
import MessageText from '../../ui/MessageText.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import { canConnect, clientLabel, LARGE_READS_TEXT } from '../clients/client-text.ts';
import type { FirstRun } from './first-run.ts';
import SetupStep from './SetupStep.vue';

defineProps<{ firstRun: FirstRun }>();
/** Those that were unticked, so that one that is found later starts ticked. */
const leftOut = defineModel<ClientId[]>('leftOut', { required: true });
const skill = defineModel<boolean>('skill', { required: true });
const hooked = defineModel<ClientId[]>('hooked', { required: true });

const clients = useClients();
const found = computed(() => clients.value?.filter(({ state }) => state !== 'absent') ?? []);
const offered = computed(() => found.value.filter(canConnect));
const hookable = computed(() =>
  offered.value.filter(({ id, largeReads }) => largeReads === false && !leftOut.value.includes(id)),
);
const settled = computed(() => found.value.filter((client) => !canConnect(client)));

function toggle(id: ClientId): void {
  leftOut.value = leftOut.value.includes(id) ? leftOut.value.filter((other) => other !== id) : [...leftOut.value, id];
}
</script>

<template>
  <SetupStep title="Clients" :icon="Plug" :done="found.some(({ state }) => state === 'connected')">
    <WhenLoaded :live="clients" :rows="1">
      <p v-if="found.length === 0" class="text-soft">
        No Claude, Cursor, Codex or other client was found. You can connect one later, under Clients.
      </p>
      <div v-for="{ id, name, state, todo, fault } in settled" :key="id">
        <p class="flex items-center gap-2 font-medium">{{ name }}<ToneBadge v-bind="clientLabel(state)" /></p>
        <p v-if="todo" class="text-soft"><MessageText :text="fault ?? todo" /></p>
      </div>
      <fieldset
        v-if="offered.some(({ id }) => !firstRun.answer || firstRun.clientProblems[id])"
        :disabled="firstRun.busy"
        aria-label="Clients to connect"
        class="flex flex-wrap gap-x-5 gap-y-1.5 *:flex *:items-center *:gap-2"
      >
        <label v-for="{ id, name } in offered" :key="id" class="font-medium">
          <input type="checkbox" class="size-4" :checked="!leftOut.includes(id)" @change="toggle(id)" />{{ name }}
        </label>
        <label v-if="offered.some((client) => client.skill)" class="text-soft w-full">
          <input v-model="skill" type="checkbox" class="size-4" />Add the skill that teaches an agent when to delegate
        </label>
        <label v-for="{ id, name } in hookable" :key="id" class="text-soft w-full">
          <input v-model="hooked" :value="id" type="checkbox" class="size-4" />{{ LARGE_READS_TEXT }}, in {{ name }}
        </label>
      </fieldset>
      <template v-for="{ id, name } in found" :key="id">
        <FailureNotice
          v-if="firstRun.clientProblems[id]"
          :failure="firstRun.clientProblems[id]"
          :lead="`${name} was not connected.`"
        />
      </template>
    </WhenLoaded>
  </SetupStep>
</template>
