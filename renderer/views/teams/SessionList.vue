<script setup lang="ts">
import { Network, Plus } from '@lucide/vue';
import { ref, watch } from 'vue';
import { plural } from '../../../electron/contract/text.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import { ago, useNow } from '../../state/time.ts';
import EmptyState from '../../ui/EmptyState.vue';
import { facts } from '../../ui/format.ts';
import PageSection from '../../ui/PageSection.vue';
import ToneBadge from '../../ui/ToneBadge.vue';
import ViewPage from '../../ui/ViewPage.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import { sessionLabel, spent } from './team-text.ts';
import TrustDialog from './TrustDialog.vue';
import TrustedTeams from './TrustedTeams.vue';

const STEP = 20;

const limit = ref(STEP);
// One more than is shown tells whether there are more.
const sessions = useLive(() => run('teams.sessions', { limit: limit.value + 1 }), ['teams']);
watch(limit, sessions.reload);
const adding = ref(false);
const now = useNow();
</script>

<template>
  <ViewPage title="Teams" lead="Trees of agents from claude-swarm files, with any member on your own models.">
    <template #actions>
      <button class="button" @click="adding = true"><Plus />Add a team</button>
    </template>
    <TrustedTeams />
    <PageSection title="Sessions">
      <WhenLoaded v-slot="{ value }" :live="sessions">
        <EmptyState
          v-if="value.length === 0"
          :icon="Network"
          title="No team has run yet"
          text="Add a project's claude-swarm.yml, and then give its team a task."
        />
        <div v-else class="rows overflow-hidden">
          <a
            v-for="session in value.slice(0, limit)"
            :key="session.path"
            :href="`#/teams/${session.id}`"
            class="row hover:bg-well -outline-offset-2"
          >
            <div class="min-w-0 flex-1">
              <div class="truncate font-medium">{{ session.name }}</div>
              <div class="hint truncate">{{ facts(plural(session.members.length, 'member'), session.root) }}</div>
              <div v-if="session.ending?.outcome === 'failed'" class="text-bad truncate text-xs">
                {{ session.ending.cause?.text }}
              </div>
            </div>
            <div class="hint shrink-0 text-right leading-[1.1rem] tabular-nums">
              <div>{{ ago(session.startedAt, now) }}</div>
              <div>{{ spent(session) }}</div>
            </div>
            <ToneBadge v-bind="sessionLabel(session)" />
          </a>
        </div>
        <button v-if="value.length > limit" class="link self-start text-xs" @click="limit += STEP">
          Show earlier ones
        </button>
      </WhenLoaded>
    </PageSection>
    <TrustDialog v-if="adding" @close="adding = false" />
  </ViewPage>
</template>
