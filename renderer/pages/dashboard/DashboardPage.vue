<script setup lang="ts">
import type { LogEntry } from '../../../electron/contract/events.ts';
import ToastList from '../../ui/ToastList.vue';
import ActionButton from '../../ui/ActionButton.vue';
import AppLogo from '../../ui/AppLogo.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import PageSection from '../../ui/PageSection.vue';
import TokenForm from '../TokenForm.vue';
import { apiKey, followLog, isLocked, lists, log, problem, refresh } from './admin.ts';
import HostList from './HostList.vue';
import ServerList from './ServerList.vue';

function lineOf({ time, level, msg, ...details }: LogEntry): string {
  const fields = Object.entries(details).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return [new Date(time).toLocaleTimeString(), level.padEnd(5), msg, ...fields].join(' ');
}

function signIn(entered: string): void {
  apiKey.value = entered;
  isLocked.value = false;
  problem.value = '';
  void followLog();
}

void followLog();
</script>

<template>
  <main class="mx-auto flex min-h-dvh max-w-4xl flex-col gap-6 p-6">
    <header class="flex items-center gap-3">
      <AppLogo class="size-6" />
      <h1 class="flex-1 text-base font-semibold">Homeswarm as local-swarm-mcp</h1>
      <ActionButton v-if="lists && !isLocked" :action="refresh">Refresh</ActionButton>
    </header>
    <TokenForm
      v-if="isLocked"
      label="API key"
      hint="Whoever started this server chose it."
      :was-wrong="apiKey !== ''"
      @enter="signIn"
    />
    <NoticeBox v-else-if="problem" failed :text="problem" />
    <template v-if="lists && !isLocked">
      <PageSection title="Backends">
        <div class="rows">
          <p v-for="{ name, base_url, model } in lists.backends" :key="name" class="row">
            <span class="flex-1 font-medium">{{ name }}</span>
            <span class="hint">{{ model }} at {{ base_url }}</span>
          </p>
          <p v-if="lists.backends.length === 0" class="row text-soft">There is none yet. Add a host.</p>
        </div>
      </PageSection>
      <HostList :hosts="lists.hosts" />
      <ServerList />
      <PageSection title="Log">
        <div
          role="log"
          aria-label="Log lines"
          aria-live="off"
          tabindex="0"
          class="code flex h-64 flex-col-reverse overflow-y-auto"
        >
          <p class="mb-auto">{{ log.map(lineOf).join('\n') }}</p>
        </div>
      </PageSection>
    </template>
  </main>
  <ToastList class="sticky bottom-0" />
</template>
