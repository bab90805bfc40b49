<script setup lang="ts">
import { WISHES, type GrantRequest } from '../../../electron/contract/commands/grants.ts';
import { run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import PageSection from '../../ui/PageSection.vue';
import { clientName } from '../tasks/task-text.ts';

defineProps<{ requests: GrantRequest[] }>();
</script>

<template>
  <PageSection title="Waiting for you">
    <ul class="rows border-honey">
      <li v-for="{ kind, value, client } in requests" :key="kind + value" class="row">
        <div class="min-w-0 flex-1">
          <p class="hint">{{ client ? clientName(client) : 'A client' }} wants to {{ WISHES[kind] }}</p>
          <p class="font-mono">{{ value }}</p>
        </div>
        <ActionButton class="button-quiet" :action="() => run('grants.dismiss', { kind, value })">Dismiss</ActionButton>
        <ActionButton class="button-primary" :action="() => run('grants.add', { kind, value })">Allow</ActionButton>
      </li>
    </ul>
  </PageSection>
</template>
