<script setup lang="ts">
import { computed, ref } from 'vue';
import { formatDuration } from '../../../electron/contract/text.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import { facts } from '../../ui/format.ts';
import NoticeBox from '../../ui/NoticeBox.vue';
import PageSection from '../../ui/PageSection.vue';
import ViewPage from '../../ui/ViewPage.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import MemberTranscript from './MemberTranscript.vue';
import MemberTree from './MemberTree.vue';
import { SESSION_LABELS, spent } from './team-text.ts';

const { id } = defineProps<{ id: string }>();
const session = useLive(() => run('teams.session', { id }), ['teams']);
const chosen = ref<string>();
const shown = computed(() => chosen.value ?? (session.value?.main || session.value?.members[0]?.name));
const lead = computed(() => {
  const { value } = session;
  if (!value) return undefined;
  const time = value.status !== 'running' && formatDuration(value.seconds);
  return facts(SESSION_LABELS[value.status].text, time, spent(value), value.root);
});
</script>

<template>
  <ViewPage :title="session.value?.name ?? 'Team'" :lead>
    <template #actions>
      <ActionButton
        v-if="session.value?.status === 'running'"
        class="button-danger"
        :action="() => run('teams.stop', { id })"
        >Stop</ActionButton
      >
      <a href="#/teams" class="button">All teams</a>
    </template>
    <WhenLoaded v-slot="{ value }" :live="session">
      <NoticeBox v-if="value.status !== 'running'" :text="`\`homeswarm team restore ${id}\` continues this session.`" />
      <div class="grid grid-cols-1 items-start gap-6 @3xl:grid-cols-2">
        <PageSection title="Members">
          <MemberTree :session="value" :chosen="shown" @choose="chosen = $event" />
        </PageSection>
        <MemberTranscript v-if="shown" :id :key="shown" :member="shown" />
      </div>
    </WhenLoaded>
  </ViewPage>
</template>
