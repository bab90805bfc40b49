<script setup lang="ts">
import { computed } from 'vue';
import { formatCount, plural } from '../../../electron/contract/text.ts';
import type { ServerStatus, ServerTool } from '../../../electron/contract/tool-server.ts';
import { run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import FirstOfMany from '../../ui/FirstOfMany.vue';
import ToggleSwitch from '../../ui/ToggleSwitch.vue';
import ToneBadge from '../../ui/ToneBadge.vue';

const { server } = defineProps<{ server: ServerStatus }>();
const offered = computed(() => server.tools ?? []);
/** By name, so that a switch does not move its row. */
const all = computed(() => [...offered.value, ...(server.withheld ?? [])].sort((a, b) => a.name.localeCompare(b.name)));
const changing = computed(() => all.value.filter(({ readOnly }) => !readOnly));
const offer = (tools: ServerTool[], offered: boolean): Promise<unknown> =>
  run('servers.offer', { name: server.name, tools: tools.map(({ name }) => name), offered });
</script>

<template>
  <details v-if="all.length > 0" class="space-y-2 px-4 py-2 text-xs">
    <summary>
      {{ offered.length < all.length ? `${formatCount(offered.length)} of ` : '' }}{{ plural(all.length, 'tool') }}
    </summary>
    <div class="flex flex-wrap items-center gap-2">
      <p class="text-soft flex-1 basis-48">
        Agents get those that are on, and ask you before they use one that is not read-only.
      </p>
      <ActionButton :action="() => offer(changing, false)">Only read-only</ActionButton>
      <ActionButton :action="() => offer(all, true)">All</ActionButton>
    </div>
    <FirstOfMany v-slot="{ item }" :items="all" :step="50">
      <div class="flex items-center gap-3">
        <div class="min-w-0 flex-1">
          <p class="font-mono">{{ item.name }}</p>
          <p class="text-soft">{{ item.description }}</p>
        </div>
        <ToneBadge v-if="item.readOnly" text="Read-only" />
        <ToggleSwitch
          :label="`Give agents ${item.name}`"
          :on="offered.includes(item)"
          :set="(on) => offer([item], on)"
        />
      </div>
    </FirstOfMany>
  </details>
  <p v-else-if="server.state === 'idle'" class="hint px-4 py-2">
    Connect it to see its tools, and to choose those that agents get.
  </p>
</template>
