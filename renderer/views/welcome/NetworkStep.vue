<script setup lang="ts">
import { Network } from '@lucide/vue';
import NetworkSearch from '../hosts/NetworkSearch.vue';
import SetupStep from './SetupStep.vue';
</script>

<template>
  <SetupStep title="Other machines" :icon="Network">
    <p class="text-soft">Another machine with Homeswarm, Ollama or LM Studio can do the work instead, or as well.</p>
    <NetworkSearch />
  </SetupStep>
</template>
