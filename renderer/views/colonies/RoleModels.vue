<script setup lang="ts">
import { ROLES, type Farm, type Role } from '../../../electron/contract/colony.ts';
import { run } from '../../api/run.ts';
import { useBackends, useSettings } from '../../state/daemon.ts';
import { announce } from '../../state/toasts.ts';
import PageSection from '../../ui/PageSection.vue';
import StoredChoice from '../../ui/StoredChoice.vue';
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
  `${DUTIES[role]} ${models[role] ? `Now: ${models[role]}` : chosenFor(role) ? 'Its model cannot take work now. Choose another.' : 'No model can take work now.'}`;

async function choose(role: Role, name: string): Promise<void> {
  await run('settings.set', { changes: { [`${role}Model`]: name || null } });
  announce(`Saved the model of the ${role}.`);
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
        <StoredChoice
          :value="chosenFor(role)"
          :label="`Model of the ${role}`"
          class="w-52"
          :set="(name) => choose(role, name)"
        >
          <option value="">The best one available</option>
          <option v-for="name in choicesFor(role)" :key="name" :value="name">{{ name }}</option>
        </StoredChoice>
      </SettingRow>
    </div>
  </PageSection>
</template>
