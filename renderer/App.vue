<script setup lang="ts">
import { connection } from './api/events.ts';
import MainFrame from './frame/MainFrame.vue';
import SignInPage from './frame/SignInPage.vue';
</script>

<template>
  <SignInPage v-if="connection === 'signed out'" />
  <MainFrame v-else-if="connection !== 'connecting'" />
</template>
