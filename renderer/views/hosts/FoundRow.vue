<script setup lang="ts">
import { ref } from 'vue';
import type { FoundHost } from '../../../electron/contract/fleet.ts';
import { run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import { facts } from '../../ui/format.ts';
import { kindName, someOf } from './host-text.ts';
import HostDialog from './HostDialog.vue';
import PairDialog from './PairDialog.vue';

const { found } = defineProps<{ found: FoundHost }>();
const asking = ref(false);
const acceptAs = (name: string, limits?: FoundHost['limits']): Promise<unknown> =>
  run('hosts.add', { name, url: found.url, ...limits });
</script>

<template>
  <div role="group" :aria-label="found.name" class="row py-2.5">
    <div class="min-w-0 flex-1">
      <p class="truncate font-medium">{{ found.name }}</p>
      <p class="hint">
        {{ facts(found.kind ? kindName(found.kind) : 'Wants an API key', found.url, someOf(found.models)) }}
      </p>
    </div>
    <ActionButton v-if="found.resembles" :action="() => acceptAs(found.resembles!, found.limits)"
      >It is {{ found.resembles }}</ActionButton
    >
    <template v-if="found.kind === 'homeswarm'">
      <button class="button" @click="asking = true">Pair</button>
      <PairDialog v-if="asking" :url="found.url" @close="asking = false" />
    </template>
    <ActionButton v-else-if="found.kind" :action="() => acceptAs(found.name)">Accept</ActionButton>
    <template v-else>
      <button class="button" @click="asking = true">Add</button>
      <HostDialog v-if="asking" :name="found.name" :url="found.url" @close="asking = false" />
    </template>
  </div>
</template>
