<script setup lang="ts">
import { SearchX } from '@lucide/vue';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import EmptyState from '../../ui/EmptyState.vue';
import { compact } from '../../ui/format.ts';
import ToneBadge from '../../ui/ToneBadge.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import FoldingRow from './FoldingRow.vue';
import HubFiles from './HubFiles.vue';

const { query } = defineProps<{ query: string }>();
const results = useLive(() => run('hub.search', { query }));
</script>

<template>
  <WhenLoaded v-slot="{ value }" :live="results" :rows="4">
    <ul v-if="value.length > 0" class="rows">
      <FoldingRow
        v-for="{ repo, downloads, likes, gated } in value"
        :key="repo"
        :title="repo"
        :about="`${compact(downloads)} downloads · ${compact(likes)} likes`"
      >
        <template #badges
          ><ToneBadge
            v-if="gated"
            text="Needs a token"
            title="Accept its licence on Hugging Face, and add your token under Settings."
        /></template>
        <HubFiles :repo />
      </FoldingRow>
    </ul>
    <EmptyState
      v-else
      :icon="SearchX"
      title="No GGUF model matches"
      text="Try a shorter name, such as the model's family."
    />
  </WhenLoaded>
</template>
