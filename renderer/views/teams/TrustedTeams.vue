<script setup lang="ts">
import { Play } from '@lucide/vue';
import { shallowRef } from 'vue';
import type { TrustedTeam } from '../../../electron/contract/team.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import PageSection from '../../ui/PageSection.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import RunDialog from './RunDialog.vue';
import TrustDialog from './TrustDialog.vue';

const trusted = useLive(() => run('list_teams', {}), ['grants', 'focus']);
const running = shallowRef<TrustedTeam>();
const reviewing = shallowRef<TrustedTeam>();
</script>

<template>
  <PageSection
    v-if="trusted.value?.length"
    title="Trusted teams"
    hint="These run without a question, also when a client asks."
  >
    <ul class="rows">
      <li v-for="team in trusted.value" :key="`${team.file} ${team.root}`" class="row flex-wrap justify-end gap-2">
        <div class="min-w-0 flex-1 basis-40">
          <p class="flex items-center gap-2">
            <span class="truncate font-medium">{{ team.name }}</span>
            <ToneBadge v-if="team.changed" text="Its file has changed" tone="bad" />
          </p>
          <p class="hint truncate" :title="`In ${team.root}`">{{ team.file }}</p>
        </div>
        <ActionButton
          class="button-quiet"
          :label="`Revoke ${team.name}`"
          :action="() => run('teams.untrust', { file: team.file })"
          >Revoke</ActionButton
        >
        <button v-if="team.changed" class="button" :aria-label="`Review ${team.name}`" @click="reviewing = team">
          Review…
        </button>
        <button v-else class="button" :aria-label="`Run ${team.name}`" @click="running = team"><Play />Run…</button>
      </li>
    </ul>
  </PageSection>
  <RunDialog v-if="running" :team="running" @close="running = undefined" />
  <TrustDialog v-if="reviewing" :team="reviewing" @close="reviewing = undefined" />
</template>
