<script setup lang="ts">
import { computed } from 'vue';
import { formatCount, plural } from '../../../electron/contract/text.ts';
import type { ServerStatus } from '../../../electron/contract/tool-server.ts';
import { run } from '../../api/run.ts';
import FirstOfMany from '../../ui/FirstOfMany.vue';
import ToggleSwitch from '../../ui/ToggleSwitch.vue';
import ToneBadge from '../../ui/ToneBadge.vue';

const { server } = defineProps<{ server: ServerStatus }>();
const offered = computed(() => server.tools ?? []);
/** By name, so that a switch does not move its row. */
const all = computed(() => [...offered.value, ...(server.withheld ?? [])].sort((a, b) => a.name.localeCompare(b.name)));
const offer = (tool: string, offered: boolean): Promise<unknown> =>
  run('servers.offer', { name: server.name, tools: [tool], offered });
</script>

<template>
  <details v-if="all.length > 0" class="space-y-2 px-4 py-2 text-xs">
    <summary>
      {{ offered.length < all.length ? `${formatCount(offered.length)} of ` : '' }}{{ plural(all.length, 'tool') }}
    </summary>
    <p class="text-soft">Agents get those that are on. They need your leave for each that is not read-only.</p>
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
          :set="(on) => offer(item.name, on)"
        />
      </div>
    </FirstOfMany>
  </details>
</template>
