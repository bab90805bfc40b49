<script setup lang="ts" generic="Value">
import { connection } from '../api/events.ts';
import type { Live } from '../api/live.ts';
import FailureNotice from './FailureNotice.vue';

const { rows = 2 } = defineProps<{ live: Live<Value>; rows?: number }>();
defineSlots<{ default(props: { value: Value }): unknown }>();
</script>

<template>
  <!-- A lost connection has its own banner, and what was last known stays in view under it. -->
  <FailureNotice v-if="live.error && connection === 'live'" :failure="live.error">
    <button class="button" @click="live.reload()">Try again</button>
  </FailureNotice>
  <slot v-else-if="live.value !== undefined" :value="live.value" />
  <p v-else-if="connection === 'lost'" class="card row text-soft">This is shown while Homeswarm runs.</p>
  <div v-else role="status" aria-label="Loading" class="rows">
    <div v-for="row in rows" :key="row" class="animate-pulse space-y-2 px-4 py-4">
      <div class="bg-line h-3 w-1/3 rounded" />
      <div class="bg-well h-2.5 w-2/3 rounded" />
    </div>
  </div>
</template>
