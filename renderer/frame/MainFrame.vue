<script setup lang="ts">
import { computed, useTemplateRef, watch, watchEffect } from 'vue';
import { hasReason } from '../../electron/contract/errors.ts';
import { ConnectionLost } from '../../electron/contract/wire.ts';
import { connection } from '../api/events.ts';
import { desktop, run } from '../api/run.ts';
import { useClients, useStatus } from '../state/daemon.ts';
import { welcomed } from '../state/preferences.ts';
import { route } from '../state/route.ts';
import { dismissWhere } from '../state/toasts.ts';
import ActionButton from '../ui/ActionButton.vue';
import NoticeBox from '../ui/NoticeBox.vue';
import ToastList from '../ui/ToastList.vue';
import WelcomeView from '../views/welcome/WelcomeView.vue';
import DropZone from '../views/work/DropZone.vue';
import SideBar from './SideBar.vue';
import { VIEWS } from './views.ts';

const status = useStatus();
const clients = useClients();
const main = useTemplateRef('main');
const view = computed(() => VIEWS.find(({ name }) => name === route.value.view));

/** Where an address that names no view leads. Undefined until that is known. */
const start = computed(() => {
  if (welcomed.value || status.error || clients.error) return 'overview';
  if (!status.value || !clients.value) return undefined;
  const used = Object.values(status.value.tasks).some(Boolean) || clients.value.some(({ registered }) => registered);
  return used ? 'overview' : 'welcome';
});

// A notice goes when its cause does.
watch(connection, (now) => now === 'live' && dismissWhere(({ failure }) => failure?.error instanceof ConnectionLost));
watch(
  () => status.value?.defaultBackend,
  (usable) => usable && dismissWhere(({ failure }) => hasReason(failure?.error, 'no_backend')),
);

watchEffect(() => {
  if (!view.value && !/^(welcome|sign-in)$/.test(route.value.view) && start.value) location.replace(`#/${start.value}`);
  document.title = view.value ? `${view.value.title} · Homeswarm` : 'Homeswarm';
});
</script>

<template>
  <div class="flex h-dvh overflow-hidden">
    <template v-if="view">
      <button class="button fixed top-2 left-2 z-10 not-focus:-translate-y-12" @click="main?.focus()">
        Skip to the view
      </button>
      <SideBar :current="view.name" />
    </template>
    <main ref="main" tabindex="-1" class="flex min-w-0 flex-1 flex-col outline-none">
      <NoticeBox
        v-if="connection === 'lost'"
        failed
        class="rounded-none px-6"
        :text="`Homeswarm is not running. Unfinished tasks are kept.${desktop ? '' : ' Start it with `homeswarm serve`.'}`"
      >
        <ActionButton v-if="desktop" :action="() => desktop?.startDaemon()">Start it</ActionButton>
      </NoticeBox>
      <NoticeBox
        v-else-if="status.value?.paused"
        class="rounded-none px-6"
        text="Paused. Models on this machine get no work."
      >
        <ActionButton :action="() => run('backends.pause', { paused: false })">Resume</ActionButton>
      </NoticeBox>
      <component :is="view.component" v-if="view" />
      <WelcomeView v-else-if="route.view === 'welcome'" />
      <ToastList />
    </main>
    <DropZone />
  </div>
</template>
