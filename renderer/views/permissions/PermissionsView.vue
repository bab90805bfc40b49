<script setup lang="ts">
import { Eye, FileLock, FilePen, Globe, ShieldOff, Wrench } from '@lucide/vue';
import { runMeaningHere } from '../../../electron/contract/grant.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { useGrantRequests } from '../../state/daemon.ts';
import PageSection from '../../ui/PageSection.vue';
import ViewPage from '../../ui/ViewPage.vue';
import AuditList from './AuditList.vue';
import GrantList from './GrantList.vue';
import GrantRequests from './GrantRequests.vue';

const requests = useGrantRequests();
const meaning = useLive(async () => runMeaningHere(await run('grants.noSandbox', {})), ['focus']);
</script>

<template>
  <ViewPage title="Permissions" lead="Only you can allow these. No client or model can.">
    <GrantRequests v-if="requests.value?.length" :requests="requests.value" />
    <PageSection title="Folders" hint="A client can always use its own project. These can be read and written as well.">
      <GrantList
        kind="folder"
        label="Full path of a folder"
        empty="No folder is allowed. Claude Desktop has no project, so it asks for each file that it needs."
      />
    </PageSection>
    <PageSection title="Only to read" hint="Single files, or all that is in a folder.">
      <GrantList kind="read" label="Full path of what may be read" :icon="Eye" />
    </PageSection>
    <PageSection title="Single files to write" hint="Nothing else in their folders is opened.">
      <GrantList kind="write" label="Full path of what may be written" :icon="FilePen" />
    </PageSection>
    <PageSection title="Commands" :hint="`A program and the start of its arguments. ${meaning.value ?? ''}`">
      <GrantList
        kind="run"
        label="A command, such as npm test"
        empty="No command is allowed, so an edit cannot be checked by your tests."
      />
    </PageSection>
    <PageSection
      title="Commands without the sandbox"
      hint="Once allowed above, these run with your rights, on code that a model may have changed."
    >
      <GrantList kind="unconfined" label="What needs your keys, Docker or the network" :icon="ShieldOff" />
    </PageSection>
    <PageSection title="Hosts to fetch from" hint="An agent or a program can send there anything that it has read.">
      <GrantList kind="fetch" label="A host, such as docs.python.org or *.example.com" :icon="Globe" />
    </PageSection>
    <PageSection
      title="Protected files"
      hint="Agents need these to read a file that looks secret, or to write a hook, a build script or a client's settings."
    >
      <GrantList kind="file" label="Full path of a file, or of a folder of such files" :icon="FileLock" />
    </PageSection>
    <PageSection
      title="Tools that change things"
      hint="Agents need these for a tool that its server does not mark read-only."
    >
      <GrantList kind="tool" label="SERVER__TOOL, or SERVER for all of its tools" :icon="Wrench" />
    </PageSection>
    <PageSection title="Servers that clients may register" hint="Those that you add under Tool servers need no grant.">
      <GrantList kind="server" label="A server's whole command line" :icon="Wrench" />
    </PageSection>
    <AuditList />
  </ViewPage>
</template>
