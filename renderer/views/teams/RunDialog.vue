<script setup lang="ts">
import { reactive, shallowRef } from 'vue';
import type { TeamCheck, TeamSession, TrustedTeam } from '../../../electron/contract/team.ts';
import { run } from '../../api/run.ts';
import { go } from '../../state/route.ts';
import { STAY_OPEN } from '../../ui/dialog.ts';
import FormField from '../../ui/FormField.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import TeamRisks from './TeamRisks.vue';

/** Runs a `team`, or restores a `session`. */
const { team, session } = defineProps<{ team?: TrustedTeam; session?: TeamSession }>();
const form = reactive({ prompt: session?.unanswered ?? '', local: false, worktree: false });
/** A session runs its own copy of the file, which the user may never have agreed to. */
const untrusted = shallowRef<TeamCheck>();

async function start(): Promise<typeof STAY_OPEN | undefined> {
  const { prompt, local, worktree } = form;
  const options = { ...(local && { local: 'all' as const }), ...(worktree && { worktree }) };
  const outcome = await (session
    ? run('teams.resume', { id: session.id, prompt, options, trust: untrusted.value?.fingerprint })
    : run('teams.run', { file: team!.file, root: team!.root, prompt, options }));
  if ('id' in outcome) return void go(`teams/${outcome.id}`);
  untrusted.value = outcome.untrusted;
  return STAY_OPEN;
}
</script>

<template>
  <ModalDialog
    :title="session ? `Restore ${session.name}` : `Run ${team!.name}`"
    :description="
      session
        ? 'Its members remember what they have done, and go on from there.'
        : `It works in ${team!.root}, where it may edit files and run commands. Some members may be paid for.`
    "
    :confirm="{ text: untrusted ? 'Agree and restore' : session ? 'Restore' : 'Run', action: start }"
  >
    <FormField label="Its task">
      <textarea v-model="form.prompt" class="field h-24 resize-none py-1.5" required />
    </FormField>
    <label class="flex items-center gap-2">
      <input v-model="form.local" type="checkbox" class="size-4" />Run every member on my own models
    </label>
    <label v-if="team" class="flex items-center gap-2">
      <input v-model="form.worktree" type="checkbox" class="size-4" />Work in a Git worktree, and leave my files as they
      are
    </label>
    <TeamRisks v-if="untrusted" :check="untrusted" />
  </ModalDialog>
</template>
