<script setup lang="ts">
import type { BackendStatus } from '../../../electron/contract/backend.ts';
import { run } from '../../api/run.ts';
import { complain } from '../../state/toasts.ts';

const { backend } = defineProps<{ backend: BackendStatus }>();

function choose({ target }: Event): void {
  const to = (target as HTMLSelectElement).value as 'in' | 'out' | 'auto';
  run('pool.set', { name: backend.name, to }).catch(complain);
}
</script>

<template>
  <select
    class="field w-36 shrink-0 text-xs"
    :aria-label="`Pool membership of ${backend.name}`"
    :title="`The pool shares the calls that name no model. ${backend.pool.reason}`"
    :value="backend.pool.chosen ?? 'auto'"
    @change="choose"
  >
    <option value="auto">
      {{ backend.pool.chosen ? 'Automatic' : backend.pool.member ? 'In pool (auto)' : 'Not in pool (auto)' }}
    </option>
    <option value="in">In pool</option>
    <option value="out">Not in pool</option>
  </select>
</template>
