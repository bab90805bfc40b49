<script setup lang="ts">
import type { GrantRequest } from '../../../electron/contract/grant.ts';
import PageSection from '../../ui/PageSection.vue';
import RequestRow from './RequestRow.vue';

defineProps<{ requests: GrantRequest[]; inTask?: boolean }>();
</script>

<template>
  <PageSection title="Waiting for you">
    <ul class="rows border-honey">
      <RequestRow
        v-for="request in requests"
        :key="[request.kind, request.value, request.client].join()"
        :request
        :in-task
      />
    </ul>
  </PageSection>
</template>
