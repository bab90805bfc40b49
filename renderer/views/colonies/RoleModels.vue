<script setup lang="ts">
import { ROLES, type Farm, type Role } from '../../../electron/contract/colony.ts';
import { run } from '../../api/run.ts';
import { useBackends, useSettings } from '../../state/daemon.ts';
import { announce, complain } from '../../state/toasts.ts';
import PageSection from '../../ui/PageSection.vue';
import SettingRow from '../settings/SettingRow.vue';

const { models } = defineProps<{ models: Farm['models'] }>();
const settings = useSettings();
const backends = useBackends();

const DUTIES: Record<Role, string> = {
  scout: 'Surveys projects. Only reads.',
  worker: 'Writes documents and code. The only role that can write, run or fetch.',
  memory: 'Answers from your documents.',
  guardian: 'Watches this machine.',
  learner: 'Plans, reviews and analyses.',
  synthesizer: 'Sums up what the others found.',
};

const chosenFor = (role: Role): string => settings.value?.[`${role}Model`] ?? '';

/** A choice stays in the list while its host is away. */
function choicesFor(role: Role): string[] {
  const able = (backends.value ?? []).filter(({ model }) => model.abilities.includes('chat'));
  return [...new Set([chosenFor(role), ...able.map(({ name }) => name)])].filter(Boolean);
}

const hintFor = (role: Role): string =>
  `${DUTIES[role]} ${models[role] ? `Now: ${models[role]}` : 'No usable model now.'}`;

function choose(role: Role, { target }: Event): void {
  const changes = { [`${role}Model`]: (target as HTMLSelectElement).value || null };
  run('settings.set', { changes }).then(() => announce(`Saved the model of the ${role}.`), complain);
}
</script>

<template>
  <PageSection title="Roles" hint="A call that names a model uses it for every role.">
    <div class="rows">
      <SettingRow
        v-for="role in ROLES"
        :key="role"
        :label="role[0]!.toUpperCase() + role.slice(1)"
        :hint="hintFor(role)"
      >
        <select
          :value="chosenFor(role)"
          :aria-label="`Model of the ${role}`"
          class="field w-52"
          @change="choose(role, $event)"
        >
          <option value="">The best one available</option>
          <option v-for="name in choicesFor(role)" :key="name" :value="name">{{ name }}</option>
        </select>
      </SettingRow>
    </div>
  </PageSection>
</template>
