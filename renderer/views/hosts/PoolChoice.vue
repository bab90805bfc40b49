<script setup lang="ts">
import type { BackendStatus } from '../../../electron/contract/backend.ts';
import { run } from '../../api/run.ts';
import StoredChoice from '../../ui/StoredChoice.vue';

const { backend } = defineProps<{ backend: BackendStatus }>();

const choose = (to: string): Promise<unknown> =>
  run('pool.set', { name: backend.name, to: to as 'in' | 'out' | 'auto' });
</script>

<template>
  <StoredChoice
    class="w-36 shrink-0 text-xs"
    :label="`Pool membership of ${backend.name}`"
    :title="`The pool shares the calls that name no model. ${backend.pool.reason}`"
    :value="backend.pool.chosen ?? 'auto'"
    :set="choose"
  >
    <option value="auto">
      {{ backend.pool.chosen ? 'Automatic' : backend.pool.member ? 'In pool (auto)' : 'Not in pool (auto)' }}
    </option>
    <option value="in">In pool</option>
    <option value="out">Not in pool</option>
  </StoredChoice>
</template>
