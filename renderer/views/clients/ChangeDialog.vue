<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import type { ClientStatus } from '../../../electron/contract/client.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import DiffBlock from '../../ui/DiffBlock.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import { LARGE_READS_TEXT } from './client-text.ts';

const CHANGES = { create: 'New file', change: 'The rest stays', delete: 'File is deleted' };

const { client, action } = defineProps<{ client: ClientStatus; action: 'add' | 'remove' }>();
const skill = ref(true);
const largeReads = ref(client.largeReads);
const choice = computed(() => ({ id: client.id, skill: skill.value, largeReads: largeReads.value }));
const preview = useLive(() => run('clients.preview', { ...choice.value, action }));
watch([skill, largeReads], preview.reload);

const confirm = computed(() =>
  action === 'add'
    ? { text: 'Connect', action: () => run('clients.add', choice.value) }
    : { text: 'Disconnect', action: () => run('clients.remove', { id: client.id }), danger: true },
);
</script>

<template>
  <ModalDialog
    :title="`${confirm.text} ${client.name}`"
    description="Only Homeswarm's own entry changes, so only that is shown. Each file is backed up first."
    :confirm
  >
    <label v-if="action === 'add' && client.skill" class="flex items-center gap-2">
      <input v-model="skill" type="checkbox" class="size-4" />Add the skill that teaches it when to delegate
    </label>
    <label v-if="action === 'add' && largeReads !== undefined" class="flex items-center gap-2">
      <input v-model="largeReads" type="checkbox" class="size-4" />{{ LARGE_READS_TEXT }}
    </label>
    <WhenLoaded v-slot="{ value }" :live="preview" :rows="1">
      <div tabindex="0" role="group" aria-label="Changes" class="space-y-3 rounded-lg">
        <DiffBlock v-for="{ path, diff, action: change } in value" :key="path" :path :diff
          ><ToneBadge :text="CHANGES[change]"
        /></DiffBlock>
        <p v-if="value.length === 0" class="text-soft">No file needs to change.</p>
      </div>
    </WhenLoaded>
  </ModalDialog>
</template>
