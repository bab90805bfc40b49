<script setup lang="ts">
import { ref } from 'vue';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import CopyButton from '../../ui/CopyButton.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import SettingRow from './SettingRow.vue';

const endpoint = useLive(() => run('daemon.mcpEndpoint', {}), ['settings']);
const renewing = ref(false);
</script>

<template>
  <WhenLoaded v-slot="{ value: { url, token } }" :live="endpoint">
    <div class="rows">
      <SettingRow label="Address" :hint="url"
        ><CopyButton :text="url" label="Copy the address">Copy</CopyButton></SettingRow
      >
      <SettingRow label="Token" hint="Sent as `Authorization: Bearer`. It can call tools, and can allow nothing.">
        <button class="button button-quiet" @click="renewing = true">Renew…</button>
        <CopyButton :text="token" label="Copy the token">Copy</CopyButton>
      </SettingRow>
    </div>
    <ModalDialog
      v-if="renewing"
      title="Renew the token?"
      description="Clients that hold the old token stop working until you give them the new one."
      :confirm="{ text: 'Renew', action: () => run('daemon.mcpEndpoint', { renew: true }), danger: true }"
      @close="renewing = false"
    />
  </WhenLoaded>
</template>
