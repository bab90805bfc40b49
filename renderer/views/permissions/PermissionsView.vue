<script setup lang="ts">
import { Eye, FileLock, FilePen, Globe, ShieldOff, Wrench } from '@lucide/vue';
import { computed, ref, watchEffect, type Component } from 'vue';
import { runMeaningHere, type GrantKind } from '../../../electron/contract/grant.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { useGrantRequests, useGrants } from '../../state/daemon.ts';
import PageSection from '../../ui/PageSection.vue';
import ViewPage from '../../ui/ViewPage.vue';
import AuditList from './AuditList.vue';
import GrantList from './GrantList.vue';
import GrantRequests from './GrantRequests.vue';

interface Section {
  title: string;
  hint: string;
  label: string;
  empty?: string;
  icon?: Component;
}

const SECTIONS: Record<GrantKind, Section> = {
  folder: {
    title: 'Folders',
    hint: 'A client can always use its own project. These can be read and written as well.',
    label: 'Full path of a folder',
    empty: 'No folder is allowed. Claude Desktop has no project, so it asks for each file that it needs.',
  },
  read: {
    title: 'Only to read',
    hint: 'Single files, or all that is in a folder.',
    label: 'Full path of what may be read',
    icon: Eye,
  },
  write: {
    title: 'Single files to write',
    hint: 'Nothing else in their folders is opened.',
    label: 'Full path of what may be written',
    icon: FilePen,
  },
  run: {
    title: 'Commands',
    hint: 'A program and the start of its arguments.',
    label: 'A command, such as npm test',
    empty: 'No command is allowed, so an edit cannot be checked by your tests.',
  },
  unconfined: {
    title: 'Commands without the sandbox',
    hint: 'Once allowed above, these run with your rights, on code that a model may have changed.',
    label: 'What needs your keys, Docker or the network',
    icon: ShieldOff,
  },
  fetch: {
    title: 'Hosts to fetch from',
    hint: 'An agent or a program can send there anything that it has read.',
    label: 'A host, such as docs.python.org or *.example.com',
    icon: Globe,
  },
  file: {
    title: 'Protected files',
    hint: "Agents need these to read a file that looks secret, or to write a hook, a build script or a client's settings.",
    label: 'Full path of a file, or of a folder of such files',
    icon: FileLock,
  },
  tool: {
    title: 'Tools that change things',
    hint: 'Agents need these for a tool that its server does not mark read-only.',
    label: "A tool server's name, or one tool as in notes__delete",
    icon: Wrench,
  },
  server: {
    title: 'Servers that clients may register',
    hint: 'Those that you add under Tool servers need no permission.',
    label: "A server's whole command line",
    icon: Wrench,
  },
};
const KINDS = Object.keys(SECTIONS) as GrantKind[];

const requests = useGrantRequests();
const grants = useGrants();
const meaning = useLive(async () => runMeaningHere(await run('grants.noSandbox', {})), ['focus']);

// Most users need only these. Another kind is shown from when it has an entry, and stays when that is revoked.
const shown = ref(new Set<GrantKind>(['folder', 'read', 'run']));
watchEffect(() => grants.value?.forEach(({ kind }) => shown.value.add(kind)));
const sections = computed(() =>
  KINDS.filter((kind) => shown.value.has(kind)).map((kind) => ({ kind, ...SECTIONS[kind] })),
);
</script>

<template>
  <ViewPage title="Permissions" lead="Only you can allow these. No client or model can.">
    <GrantRequests v-if="requests.value?.length" :requests="requests.value" />
    <PageSection
      v-for="{ kind, title, hint, label, empty, icon } in sections"
      :key="kind"
      :title
      :hint="kind === 'run' ? `${hint} ${meaning.value ?? ''}` : hint"
    >
      <GrantList :kind :label :empty :icon />
    </PageSection>
    <button v-if="shown.size < KINDS.length" class="link self-start text-xs" @click="shown = new Set(KINDS)">
      Show the other kinds of permission
    </button>
    <AuditList />
  </ViewPage>
</template>
