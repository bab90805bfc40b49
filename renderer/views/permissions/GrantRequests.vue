<script setup lang="ts">
import { visibly, WISHES, type GrantRequest } from '../../../electron/contract/commands/grants.ts';
import { run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import PageSection from '../../ui/PageSection.vue';
import { clientName } from '../tasks/task-text.ts';

defineProps<{ requests: GrantRequest[]; inTask?: boolean }>();
</script>

<template>
  <PageSection title="Waiting for you">
    <ul class="rows border-honey">
      <li v-for="{ kind, value, client, taskId, waiting } in requests" :key="kind + value" class="row flex-wrap">
        <div class="min-w-0 flex-1 basis-56">
          <p class="hint">
            <template v-if="inTask">This task</template>
            <template v-else-if="taskId">
              <a :href="`#/tasks/${taskId}`" class="link underline">A task</a>
              {{ client ? `of ${clientName(client)}` : '' }}
            </template>
            <template v-else>{{ client ? clientName(client) : 'A client' }}</template>
            wants to {{ WISHES[kind] }}
          </p>
          <p class="font-mono">{{ visibly(value) }}</p>
        </div>
        <div class="ml-auto flex gap-2">
          <ActionButton class="button-quiet" :action="() => run('grants.dismiss', { kind, value })">{{
            waiting ? 'Deny' : 'Dismiss'
          }}</ActionButton>
          <ActionButton v-if="waiting && kind !== 'server'" :action="() => run('grants.allowOnce', { kind, value })"
            >Allow once</ActionButton
          >
          <ActionButton class="button-primary" :action="() => run('grants.add', { kind, value })">{{
            waiting && kind !== 'server' ? 'Always allow' : 'Allow'
          }}</ActionButton>
        </div>
      </li>
    </ul>
  </PageSection>
</template>
