<script setup lang="ts">
import { ref, shallowRef, watch } from 'vue';
import { TEAM_FILE, type TeamCheck, type TrustedTeam } from '../../../electron/contract/team.ts';
import { run } from '../../api/run.ts';
import { complain } from '../../state/toasts.ts';
import { STAY_OPEN } from '../../ui/dialog.ts';
import ModalDialog from '../../ui/ModalDialog.vue';
import PathField from '../../ui/PathField.vue';
import TeamRisks from './TeamRisks.vue';

/** Shows what a team's file would do, and trusts exactly that. Without a `team`, it first asks where one is. */
const { team } = defineProps<{ team?: TrustedTeam }>();
const path = ref(team?.file ?? '');
const check = shallowRef<TeamCheck>();
watch(path, () => (check.value = undefined));

async function goOn(): Promise<typeof STAY_OPEN | undefined> {
  const agreed = check.value?.problems.length === 0 ? check.value.fingerprint : undefined;
  check.value = undefined;
  check.value = await run('teams.review', { file: path.value, root: team?.root, agreed });
  return agreed ? undefined : STAY_OPEN;
}
if (team) goOn().catch(complain);
</script>

<template>
  <ModalDialog
    :title="team ? `Trust ${team.name} as it is now?` : 'Add a team'"
    description="A team that you trust runs without a question, also when a client asks, until its file changes."
    :confirm="{ text: check?.problems.length === 0 ? 'Trust it' : 'Read it', action: goOn }"
  >
    <PathField v-if="!team" v-model="path" :label="`Its file, or the folder that holds ${TEAM_FILE}`" />
    <TeamRisks v-if="check" :check />
  </ModalDialog>
</template>
