<script setup lang="ts">
import { KeyRound, Radar } from '@lucide/vue';
import { computed, onScopeDispose, ref } from 'vue';
import type { FoundHost } from '../../../electron/contract/fleet.ts';
import { run } from '../../api/run.ts';
import { useStatus } from '../../state/daemon.ts';
import ActionButton from '../../ui/ActionButton.vue';
import MessageText from '../../ui/MessageText.vue';
import FoundRow from './FoundRow.vue';
import PairDialog from './PairDialog.vue';

/** Listening for announcements may start unasked. A scan never does. */
const { listensAtOnce } = defineProps<{ listensAtOnce?: boolean }>();
const status = useStatus();
const found = ref<FoundHost[]>([]);
/** Set when a search that the user asked for has ended. */
const causes = ref<string[]>();
const pairing = ref(false);
let searching = new AbortController();
onScopeDispose(() => searching.abort());

const fresh = computed(() => found.value.filter(({ url, knownAs }) => !knownAs && !isUp(url)));
const isUp = (url: string): boolean =>
  Boolean(status.value?.hosts.some((host) => host.url === url && host.accepted && host.up));

async function search(scan: boolean): Promise<void> {
  searching.abort();
  const { signal } = (searching = new AbortController());
  found.value = [];
  causes.value = undefined;
  const discovery = await run('hosts.discover', { scan }, { signal, onUpdate: (host) => found.value.push(host) }).catch(
    (error: unknown) => {
      if (scan && !signal.aborted) throw error;
    },
  );
  if (scan) causes.value = discovery?.plainCauses;
}

if (listensAtOnce) void search(false);
</script>

<template>
  <div class="flex flex-col gap-2">
    <div v-if="fresh.length > 0" class="rows">
      <FoundRow v-for="host in fresh" :key="host.url" :found="host" />
    </div>
    <div aria-live="polite" class="empty:hidden">
      <div v-if="causes && fresh.length === 0" class="bg-well rounded-lg px-3 py-2">
        <p class="font-medium">
          {{ causes.length > 0 ? 'Nothing was found' : 'All that was found is among your hosts' }}
        </p>
        <p v-for="cause in causes" :key="cause" class="text-soft mt-1"><MessageText :text="cause" /></p>
      </div>
    </div>
    <div class="flex flex-wrap gap-2">
      <ActionButton :icon="Radar" :action="() => search(true)">Scan the network</ActionButton>
      <button class="button button-quiet" @click="pairing = true"><KeyRound />Enter a pairing code</button>
    </div>
    <PairDialog v-if="pairing" @close="pairing = false" />
  </div>
</template>
