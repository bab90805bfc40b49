<script setup lang="ts">
import { useGrantRequests } from '../../state/daemon.ts';
import PageSection from '../../ui/PageSection.vue';
import ViewPage from '../../ui/ViewPage.vue';
import GrantList from './GrantList.vue';
import GrantRequests from './GrantRequests.vue';

const requests = useGrantRequests();
</script>

<template>
  <ViewPage title="Permissions" lead="Only you can allow these. No client or model can.">
    <GrantRequests v-if="requests.value?.length" :requests="requests.value" />
    <PageSection
      title="Folders"
      hint="A client can always use its own project. Every client can also read and write in these."
    >
      <GrantList
        kind="folder"
        label="Full path of a folder"
        empty="No folder is allowed. Claude Desktop has no project, so it needs one to work with files."
      />
    </PageSection>
    <PageSection
      title="Commands"
      hint="A program and the start of its arguments. It runs with your rights, on code that a model may have changed."
    >
      <GrantList
        kind="run"
        label="A command, such as npm test"
        empty="No command is allowed, so an edit cannot be checked by your tests."
      />
    </PageSection>
  </ViewPage>
</template>
