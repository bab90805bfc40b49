<script setup lang="ts">
import { visibly } from '../../../electron/contract/grant.ts';
import type { TeamCheck } from '../../../electron/contract/team.ts';
import FailureNotice from '../../ui/FailureNotice.vue';

defineProps<{ check: TeamCheck }>();
</script>

<template>
  <FailureNotice
    v-for="{ line, message } in check.problems"
    :key="line + message"
    :lead="`Line ${line} of its file:`"
    :failure="message"
  />
  <template v-if="check.problems.length === 0">
    <p v-if="check.risks.length === 0">{{ check.name }} runs no command of its own.</p>
    <template v-else>
      <p>{{ check.name }} would do this with your rights:</p>
      <ul tabindex="0" aria-label="What it would do" class="code space-y-1">
        <li v-for="risk in check.risks" :key="risk">{{ visibly(risk) }}</li>
      </ul>
    </template>
  </template>
</template>
