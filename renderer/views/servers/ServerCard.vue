<script setup lang="ts">
import { Globe, Terminal, Trash2 } from '@lucide/vue';
import { ref } from 'vue';
import { targetOf, type ServerStatus } from '../../../electron/contract/tool-server.ts';
import { run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import FailureNotice from '../../ui/FailureNotice.vue';
import { facts, type Label } from '../../ui/format.ts';
import ModalDialog from '../../ui/ModalDialog.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import ServerTools from './ServerTools.vue';

const STATES: Record<ServerStatus['state'], Label> = {
  idle: { text: 'Starts when needed', tone: 'plain' },
  starting: { text: 'Starting', tone: 'busy' },
  connected: { text: 'Connected', tone: 'good' },
  failed: { text: 'Failed', tone: 'bad' },
};
const TRANSPORTS = { stdio: 'Runs on this machine', http: 'Streamable HTTP', sse: 'SSE' };

const { server } = defineProps<{ server: ServerStatus }>();
const removing = ref(false);
const remove = (): Promise<boolean> => run('servers.remove', { name: server.name });
const detailsOf = ({ transport, source, cwd, variableNames, headerNames }: ServerStatus): string => {
  const given = [...variableNames, ...headerNames].join(', ');
  return facts(
    TRANSPORTS[transport],
    cwd && `in ${cwd}`,
    given && `with ${given}`,
    source === 'tool' && 'registered by a client',
  );
};
</script>

<template>
  <section :aria-label="server.name" class="rows">
    <div class="row flex-wrap justify-end gap-2">
      <span class="bg-well text-soft grid size-9 shrink-0 place-items-center rounded-lg"
        ><component :is="server.url ? Globe : Terminal"
      /></span>
      <div class="ml-1 min-w-0 flex-1 basis-40">
        <div class="flex items-center gap-2">
          <h2 class="truncate font-semibold">{{ server.name }}</h2>
          <ToneBadge v-bind="STATES[server.state]" />
        </div>
        <p class="line-clamp-2 font-mono text-xs break-all" :title="targetOf(server)">{{ targetOf(server) }}</p>
        <p class="hint">{{ detailsOf(server) }}</p>
      </div>
      <ActionButton :action="() => run('servers.restart', { name: server.name })">{{
        server.state === 'idle' ? 'Connect' : 'Restart'
      }}</ActionButton>
      <a :href="`#/servers/edit:${encodeURIComponent(server.name)}`" class="button" :aria-label="`Edit ${server.name}`"
        >Edit</a
      >
      <button class="button button-quiet" :aria-label="`Remove ${server.name}`" title="Remove" @click="removing = true">
        <Trash2 />
      </button>
    </div>
    <div v-if="server.failure" class="p-3">
      <FailureNotice
        :failure="{ ...server.failure, detail: server.log }"
        :mended-here="server.failure.mend === 'edit_server'"
      />
    </div>
    <ServerTools :server />
    <details v-if="server.log && !server.failure" class="space-y-2 px-4 py-2 text-xs">
      <summary>The end of its log</summary>
      <pre class="code">{{ server.log }}</pre>
    </details>
    <ModalDialog
      v-if="removing"
      :title="`Remove ${server.name}?`"
      description="Homeswarm ends it and forgets its settings and keys. Agents lose its tools."
      :confirm="{ text: 'Remove', action: remove, danger: true }"
      @close="removing = false"
    />
  </section>
</template>
