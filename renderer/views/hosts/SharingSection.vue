<script setup lang="ts">
import { ref, shallowRef, watch } from 'vue';
import type { Invitation, SharingStatus } from '../../../electron/contract/fleet.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { go, route } from '../../state/route.ts';
import { complain } from '../../state/toasts.ts';
import ActionButton from '../../ui/ActionButton.vue';
import FailureNotice from '../../ui/FailureNotice.vue';
import { facts } from '../../ui/format.ts';
import FormField from '../../ui/FormField.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import PageSection from '../../ui/PageSection.vue';
import ToggleSwitch from '../../ui/ToggleSwitch.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import CodeDialog from './CodeDialog.vue';
import { someOf } from './host-text.ts';
import PeerRow from './PeerRow.vue';

const LABEL = 'Share with my other machines';

const sharing = useLive(() => run('sharing.status', {}), ['fleet', 'hosts', 'settings']);
const invitation = ref<Invitation>();
/** Why it could not be switched on. */
const refusal = shallowRef<unknown>();
/** Set while its dialog is open. */
const port = ref<string>();

async function invite(): Promise<void> {
  const made = await run('sharing.invite', {});
  sharing.value = await run('sharing.status', {});
  invitation.value = made;
}

async function share(on: boolean): Promise<void> {
  refusal.value = undefined;
  const status = await run('sharing.set', { on }).catch((error: unknown) => void (refusal.value = error));
  if (on && status?.peers.length === 0) await invite();
}

async function shareOnPort(): Promise<void> {
  await run('sharing.set', { on: true, port: Number(port.value) });
  refusal.value = undefined;
}

const describe = ({ on, name, addresses, models }: SharingStatus): string =>
  on
    ? facts(`As ${name}`, addresses.join(', ') || 'on no private network', someOf(models) || 'no model yet')
    : 'They can use its models, and nothing else. Your own work comes first.';

// The tray's switch leads here.
watch(
  () => route.value.part,
  (part) => part === 'code' && (go('hosts'), invite().catch(complain)),
  { immediate: true },
);
</script>

<template>
  <PageSection title="Sharing">
    <WhenLoaded v-slot="{ value }" :live="sharing" :rows="1">
      <div class="rows">
        <div class="row">
          <div class="min-w-0 flex-1">
            <p class="font-medium">{{ LABEL }}</p>
            <p class="hint">{{ describe(value) }}</p>
          </div>
          <ActionButton v-if="value.on && !value.problem" :action="invite">Show a code</ActionButton>
          <ToggleSwitch :label="LABEL" :on="value.on" :set="share" />
        </div>
        <div v-if="value.failure ?? refusal" class="p-3">
          <FailureNotice :failure="value.failure ?? refusal">
            <button class="button" @click="port = String(value.port)">Choose a port…</button>
          </FailureNotice>
        </div>
        <PeerRow v-for="peer in value.peers" :key="peer.name" :peer />
      </div>
      <CodeDialog v-if="invitation" :invitation :sharing="value" @close="invitation = undefined" />
      <ModalDialog
        v-if="port !== undefined"
        title="Share on another port"
        description="Machines that are paired already may have to be paired again."
        :confirm="{ text: 'Share', action: shareOnPort }"
        @close="port = undefined"
      >
        <FormField label="Port"><input v-model="port" class="field" required inputmode="numeric" /></FormField>
      </ModalDialog>
    </WhenLoaded>
  </PageSection>
</template>
