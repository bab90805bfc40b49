<script setup lang="ts">
import { useGrantRequests } from '../../state/daemon.ts';
import ViewPage from '../../ui/ViewPage.vue';
import GrantRequests from '../permissions/GrantRequests.vue';
import ActivityCard from './ActivityCard.vue';
import HealthCard from './HealthCard.vue';
import MachineCard from './MachineCard.vue';
import SavingsCard from './SavingsCard.vue';
import ThroughputChart from './ThroughputChart.vue';

const requests = useGrantRequests();
</script>

<template>
  <ViewPage title="Overview">
    <div class="tall:gap-6 -mt-3 flex flex-col gap-3">
      <GrantRequests v-if="requests.value?.length" :requests="requests.value" />
      <HealthCard />
      <ActivityCard />
      <SavingsCard />
    </div>
    <div class="grid grid-cols-1 gap-6 @3xl:grid-cols-[3fr_2fr]">
      <ThroughputChart />
      <MachineCard />
    </div>
  </ViewPage>
</template>
