<script setup lang="ts">
import { ref } from 'vue';
import type { ClientStatus } from '../../../electron/contract/client.ts';
import { describeStoodDown } from '../../../electron/contract/large-reads.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { announce, complain } from '../../state/toasts.ts';
import { LARGE_READS_TEXT } from './client-text.ts';

const { client } = defineProps<{ client: ClientStatus }>();
const stoodDown = useLive(() => run('reads.stoodDown', {}), ['reads']);
/** Shown while it is being stored. A change that fails leaves the box as it was. */
const wanted = ref<boolean>();

async function toggle(): Promise<void> {
  if (wanted.value !== undefined) return;
  const largeReads = (wanted.value = !client.largeReads);
  try {
    await run('clients.add', { id: client.id, skill: false, largeReads });
    announce(`Restart ${client.name} for this to take effect.`);
  } catch (error) {
    complain(error);
  } finally {
    wanted.value = undefined;
  }
}
</script>

<template>
  <label class="text-soft mt-1.5 flex items-center gap-2">
    <input type="checkbox" class="size-4" :checked="wanted ?? client.largeReads" @change="toggle" />{{
      LARGE_READS_TEXT
    }}
  </label>
  <template v-if="client.largeReads">
    <p v-for="each in stoodDown.value" :key="each.project" class="hint mt-1 wrap-anywhere">
      {{ describeStoodDown(each) }}
    </p>
  </template>
</template>
