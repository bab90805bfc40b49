<script setup lang="ts">
import { Search } from '@lucide/vue';
import { ref } from 'vue';
import EmptyState from '../../ui/EmptyState.vue';
import SearchField from '../../ui/SearchField.vue';
import HubResults from './HubResults.vue';

const typed = ref('');
/** Only what the user submits leaves the machine. */
const query = ref('');
</script>

<template>
  <div class="flex flex-col gap-3">
    <form class="flex gap-2" role="search" @submit.prevent="query = typed.trim()">
      <SearchField v-model="typed" label="Search Hugging Face" />
      <button class="button" :disabled="!typed.trim()">Search</button>
    </form>
    <HubResults v-if="query" :key="query" :query />
    <EmptyState
      v-else
      :icon="Search"
      title="Find any GGUF model"
      text="Search by name, such as qwen coder. You can see whether a file fits before you download it."
    />
  </div>
</template>
