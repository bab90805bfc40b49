<script setup lang="ts">
import { signInProblem } from '../api/events.ts';
import AppLogo from '../ui/AppLogo.vue';
import CodeBlock from '../ui/CodeBlock.vue';
import NoticeBox from '../ui/NoticeBox.vue';
</script>

<template>
  <main class="grid h-dvh place-items-center p-6">
    <div class="card flex w-full max-w-md flex-col gap-4 p-7">
      <AppLogo class="size-10" />
      <h1 class="text-xl font-semibold tracking-tight">Sign in to Homeswarm</h1>
      <NoticeBox v-if="signInProblem" failed :text="signInProblem" />
      <p class="text-soft">With the extension for Claude Desktop, ask Claude to open Homeswarm.</p>
      <p class="text-soft">Otherwise run this on the machine where Homeswarm runs, and open the link that it prints.</p>
      <CodeBlock text="homeswarm open" label="Copy the command" />
      <p class="hint">A browser stays signed in until Homeswarm restarts.</p>
    </div>
  </main>
</template>
