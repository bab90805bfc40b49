<script setup lang="ts">
import { route } from '../../state/route.ts';
import SessionList from './SessionList.vue';
import SessionPage from './SessionPage.vue';
</script>

<template>
  <SessionPage v-if="route.part" :id="route.part" :key="route.part" />
  <SessionList v-else />
</template>
