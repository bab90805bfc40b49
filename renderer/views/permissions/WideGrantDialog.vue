<script setup lang="ts">
import { run } from '../../api/run.ts';
import ModalDialog from '../../ui/ModalDialog.vue';
import type { WideGrant } from './granting.ts';

const { wide } = defineProps<{ wide: WideGrant }>();
const confirm = (): Promise<unknown> => run('grants.add', { ...wide.wanted, confirmed: true });
</script>

<template>
  <ModalDialog
    title="Allow all of it?"
    :description="`${wide.warning} One file or a smaller folder is usually enough.`"
    :confirm="{ text: 'Allow all of it', action: confirm, danger: true }"
  />
</template>
