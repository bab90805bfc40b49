<script setup lang="ts">
import { computed, ref } from 'vue';
import { formatDuration } from '../../../electron/contract/text.ts';
import { useLive } from '../../api/live.ts';
import { desktop, run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import FailureNotice from '../../ui/FailureNotice.vue';
import { facts } from '../../ui/format.ts';
import MarkdownText from '../../ui/MarkdownText.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import PageSection from '../../ui/PageSection.vue';
import ViewPage from '../../ui/ViewPage.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import MemberTranscript from './MemberTranscript.vue';
import MemberTree from './MemberTree.vue';
import RunDialog from './RunDialog.vue';
import { sessionLabel, spent } from './team-text.ts';

const { id } = defineProps<{ id: string }>();
const session = useLive(() => run('teams.session', { id }), ['teams']);
const chosen = ref<string>();
const restoring = ref(false);
const shown = computed(() => chosen.value ?? (session.value?.main || session.value?.members[0]?.name));
const lead = computed(() => {
  const { value } = session;
  if (!value) return undefined;
  const time = value.status !== 'running' && formatDuration(value.seconds);
  return facts(sessionLabel(value).text, time, spent(value), value.root);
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
      <button v-else-if="session.value" class="button" @click="restoring = true">Restore…</button>
      <a href="#/teams" class="button">All teams</a>
    </template>
    <WhenLoaded v-slot="{ value }" :live="session">
      <FailureNotice
        v-if="value.status === 'interrupted'"
        failure="Homeswarm ended without warning while this ran. Restore it to go on."
      />
      <FailureNotice v-else-if="value.ending?.outcome === 'failed'" :failure="value.ending.cause" />
      <NoticeBox v-else-if="value.ending?.cause" :text="value.ending.cause.text" />
      <PageSection v-if="value.ending?.answer" title="Answer">
        <MarkdownText class="card px-4 py-3" :text="value.ending.answer" />
      </PageSection>
      <PageSection v-if="value.changed?.length" title="Changed files">
        <div class="rows">
          <div v-for="{ paths, worktree } in value.changed" :key="worktree ?? ''" class="row">
            <div class="min-w-0 flex-1">
              <p class="font-mono text-xs">{{ paths.join(', ') }}</p>
              <p class="hint mt-0.5">
                {{ worktree ? `Not in your own files, but in the worktree ${worktree}` : 'In your own files' }}
              </p>
            </div>
            <ActionButton v-if="desktop && worktree" :action="() => desktop?.showFile(worktree)">Show</ActionButton>
          </div>
        </div>
      </PageSection>
      <div class="grid grid-cols-1 items-start gap-6 @3xl:grid-cols-2">
        <PageSection title="Members">
          <MemberTree :session="value" :chosen="shown" @choose="chosen = $event" />
        </PageSection>
        <MemberTranscript v-if="shown" :id :key="shown" :member="shown" />
      </div>
      <RunDialog v-if="restoring" :session="value" @close="restoring = false" />
    </WhenLoaded>
  </ViewPage>
</template>
