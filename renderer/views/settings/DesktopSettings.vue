<script setup lang="ts">
import { computed, onScopeDispose, shallowRef } from 'vue';
import type { Desktop, DesktopState, Preferences, UpdateState } from '../../../electron/contract/desktop.ts';
import { complain } from '../../state/toasts.ts';
import ActionButton from '../../ui/ActionButton.vue';
import ToggleSwitch from '../../ui/ToggleSwitch.vue';
import SettingRow from './SettingRow.vue';

const SWITCHES: Record<keyof Preferences, { label: string; hint: string }> = {
  startAtLogin: { label: 'Start at login', hint: 'Homeswarm waits in the tray, with no model loaded.' },
  notifications: { label: 'Notifications', hint: 'When a long task ends, or something needs you.' },
  autoUpdate: { label: 'Look for updates', hint: 'At start and once a day.' },
};

const { desktop } = defineProps<{ desktop: Desktop }>();
const state = shallowRef<DesktopState>();
const show = (next: DesktopState): unknown => (state.value = next);
desktop.getState().then(show, complain);
onScopeDispose(desktop.onState(show));

function describe(update: UpdateState): string | undefined {
  if (update.status === 'unavailable') return update.reason;
  if (update.status === 'failed') return 'No update could be fetched. Check the connection, and try again.';
  if (update.status === 'downloading') return `Downloading ${update.version}: ${Math.round(update.percent)}%`;
  if (update.status === 'ready') return `${update.version} is ready to install.`;
  return { idle: undefined, checking: 'Looking for an update…', current: 'This is the newest version.' }[update.status];
}

const commandHint = computed(() => {
  const { installed, note, path } = state.value?.command ?? {};
  return note ?? (installed ? `It is at ${path}.` : 'Lets terminals run `homeswarm`.');
});
</script>

<template>
  <template v-if="state">
    <SettingRow v-for="({ label, hint }, name) in SWITCHES" :key="name" :label :hint>
      <ToggleSwitch
        :label
        :on="state.preferences[name]"
        :set="(on) => desktop.setPreferences({ [name]: on }).then(show)"
      />
    </SettingRow>
    <SettingRow label="Terminal command" :hint="commandHint">
      <ToggleSwitch
        label="Terminal command"
        :on="state.command.installed"
        :set="(on) => desktop.setCommandInstalled(on).then(show)"
      />
    </SettingRow>
    <SettingRow :label="`Version ${state.version}`" :hint="describe(state.update)">
      <ActionButton
        v-if="state.update.status === 'ready'"
        class="button-primary"
        :action="() => desktop.installUpdate()"
        >Restart to update</ActionButton
      >
      <ActionButton
        v-else-if="state.update.status !== 'unavailable'"
        :action="() => desktop.checkForUpdate().then(show)"
        >Check now</ActionButton
      >
    </SettingRow>
  </template>
</template>
