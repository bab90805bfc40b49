<script setup lang="ts">
import { Laptop, Server, Trash2 } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { HostStatus } from '../../../electron/contract/host.ts';
import { sum } from '../../../electron/contract/sum.ts';
import { formatCount, plural } from '../../../electron/contract/text.ts';
import { run } from '../../api/run.ts';
import { useBackends } from '../../state/daemon.ts';
import { ago, useNow } from '../../state/time.ts';
import ActionButton from '../../ui/ActionButton.vue';
import FailureNotice from '../../ui/FailureNotice.vue';
import { facts, type Label } from '../../ui/format.ts';
import ModalDialog from '../../ui/ModalDialog.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import BackendRow from './BackendRow.vue';
import { kindName, someOf } from './host-text.ts';

const FOLDED_ROWS = 5;

const { host } = defineProps<{ host: HostStatus }>();
const backends = useBackends();
const now = useNow();
const unfolded = ref(false);
const removing = ref(false);

const own = computed(() => backends.value?.filter((backend) => backend.host === host.name) ?? []);
const shown = computed(() =>
  own.value.filter(
    ({ model, switched }, index) => unfolded.value || index < FOLDED_ROWS || model.loaded || switched === 'on',
  ),
);
const state = computed<Label>(() => {
  if (!host.accepted) return { text: 'Not accepted', tone: 'busy' };
  if (!host.up) return { text: host.source === 'builtin' ? 'Cannot run' : 'Down', tone: 'bad' };
  const running = sum(own.value.map(({ load }) => load.running));
  return running > 0 ? { text: `${formatCount(running)} running`, tone: 'busy' } : { text: 'Up', tone: 'good' };
});
const editing = computed(() => `#/hosts/edit:${encodeURIComponent(host.name)}`);
const check = (): Promise<unknown> => run('hosts.list', { refresh: true });
const remove = (): Promise<boolean> => run('hosts.remove', { name: host.name });
</script>

<template>
  <section :aria-label="host.name" class="rows">
    <div class="row">
      <span class="bg-well text-soft grid size-9 shrink-0 place-items-center rounded-lg"
        ><component :is="host.onThisMachine ? Laptop : Server"
      /></span>
      <div class="min-w-0 flex-1">
        <div class="flex items-center gap-2">
          <h2 class="truncate font-semibold">{{ host.name }}</h2>
          <ToneBadge v-bind="state" />
          <ToneBadge v-if="host.source === 'paired'" text="Paired" />
        </div>
        <p class="hint">
          {{
            facts(
              host.kind && kindName(host.kind),
              host.source !== 'builtin' && host.url,
              host.hasKey && host.source !== 'paired' && 'with an API key',
              !host.up && host.lastSeen && `last seen ${ago(host.lastSeen, now)}`,
            )
          }}
        </p>
      </div>
      <a v-if="host.source === 'builtin'" href="#/models" class="button">Models</a>
      <a v-else-if="host.source !== 'paired'" :href="editing" class="button" :aria-label="`Edit ${host.name}`">Edit</a>
      <button
        v-if="host.source !== 'builtin'"
        class="button button-quiet"
        :aria-label="`Remove ${host.name}`"
        title="Remove"
        @click="removing = true"
      >
        <Trash2 />
      </button>
    </div>
    <div v-if="host.proposedUrl" class="p-3">
      <NoticeBox
        :text="`The dashboard proposes ${host.proposedUrl} for this host. Its key and prompts would go there.`"
      >
        <ActionButton :action="() => run('hosts.decline', { name: host.name })">Decline</ActionButton>
        <ActionButton class="button-primary" :action="() => run('hosts.accept', { name: host.name })"
          >Accept</ActionButton
        >
      </NoticeBox>
    </div>
    <div v-if="!host.accepted" class="p-3">
      <NoticeBox
        v-if="!host.proposedUrl"
        text="This host gets no prompt or file until you accept it. Accept it only if you know the address."
      >
        <ActionButton class="button-primary" :action="() => run('hosts.accept', { name: host.name })"
          >Accept</ActionButton
        >
      </NoticeBox>
    </div>
    <div v-else-if="!host.up" class="p-3">
      <FailureNotice :failure="host.failure ?? 'It has not answered yet.'" :mended-here="host.source !== 'builtin'">
        <a v-if="host.source === 'paired'" :href="editing" class="button">Pair again</a>
        <ActionButton v-if="host.source !== 'builtin'" :action="check">Try again</ActionButton>
      </FailureNotice>
      <p v-if="own.length > 0" class="hint mt-2 px-1">It had {{ someOf(own.map(({ model }) => model.name)) }}.</p>
    </div>
    <template v-else>
      <BackendRow v-for="backend in shown" :key="backend.name" :backend :title="backend.model.name" />
      <p v-if="own.length === 0" class="row text-soft">It has no models.</p>
      <div v-if="shown.length < own.length" class="row py-2">
        <button class="link text-xs" @click="unfolded = true">
          Show {{ plural(own.length - shown.length, 'more model') }}
        </button>
      </div>
    </template>
    <ModalDialog
      v-if="removing"
      :title="`Remove ${host.name}?`"
      description="Homeswarm forgets its address and key, and sends it no more work. Whatever was set to use its models goes back to the best one available. Nothing changes on the host."
      :confirm="{ text: 'Remove', action: remove, danger: true }"
      @close="removing = false"
    />
  </section>
</template>
