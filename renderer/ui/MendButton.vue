<script setup lang="ts">
import { computed } from 'vue';
import type { Mend } from '../../electron/contract/plain.ts';
import { run } from '../api/run.ts';
import { route } from '../state/route.ts';
import ActionButton from './ActionButton.vue';

/** The button or link that mends a failure. A link to where the user is already is left out. */
const { mend, subject = '' } = defineProps<{ mend: Mend; subject?: string }>();

type Way = [label: string, to: string | (() => Promise<unknown>)];

const way = computed(() => {
  const named = encodeURIComponent(subject);
  const ways: Record<Mend, Way> = {
    get_model: ['Get a model', 'models/catalogue'],
    open_models: ['Open Models', 'models'],
    install_runtime: ['Install…', 'models/runtime'],
    update_runtime: ['Update…', 'models/runtime'],
    resume: ['Resume', () => run('backends.pause', { paused: false })],
    switch_on: ['Switch it on', () => run('backends.switch', { name: subject, to: 'auto' })],
    load_again: ['Load it again', () => run('models.start', { model: subject })],
    edit_host: ['Edit the host', `hosts/edit:${named}`],
    pair_again: ['Pair again', `hosts/edit:${named}`],
    open_hosts: ['Open Hosts', 'hosts'],
    edit_server: ['Edit the server', `servers/edit:${named}`],
    open_servers: ['Open Tool servers', 'servers'],
    allow: ['Open Permissions', 'permissions'],
    network_settings: ['Open Settings', 'settings/downloads'],
    hub_token: ['Add a token', 'settings/downloads'],
    memory_settings: ['Change the limit', 'settings/memory'],
    storage_settings: ['Keep more', 'settings/work'],
    open_settings: ['Open Settings', 'settings'],
    open_clients: ['Open Clients', 'clients'],
    open_teams: subject ? ['Open the session', `teams/${named}`] : ['Open Teams', 'teams'],
    read_log: ['Open the log', 'logs'],
  };
  const [label, to] = ways[mend];
  return { label, to };
});
const here = computed(() => [route.value.view, route.value.part].filter(Boolean).join('/'));
</script>

<template>
  <ActionButton v-if="typeof way.to !== 'string'" :action="way.to">{{ way.label }}</ActionButton>
  <a v-else-if="way.to !== here" class="button" :href="`#/${way.to}`">{{ way.label }}</a>
</template>
