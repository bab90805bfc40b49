<script setup lang="ts">
import { Folder, FolderPlus, Terminal } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { GrantKind } from '../../../electron/contract/commands/grants.ts';
import { messageOf } from '../../../electron/contract/errors.ts';
import { desktop, run } from '../../api/run.ts';
import { useGrants } from '../../state/daemon.ts';
import ActionButton from '../../ui/ActionButton.vue';
import NoticeBox from '../../ui/NoticeBox.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';

const { kind } = defineProps<{
  kind: GrantKind;
  /** What to type, as the field's name. */ label: string;
  empty?: string;
}>();
const grants = useGrants();
const allowed = computed(() => grants.value?.filter((grant) => grant.kind === kind) ?? []);
const typed = ref('');
const problem = ref<string>();

async function allowTyped(): Promise<void> {
  // Windows' "Copy as path" adds the quotes.
  const value = kind === 'folder' ? typed.value.trim().replace(/^"(.*)"$/, '$1') : typed.value.trim();
  problem.value = await run('grants.add', { kind, value }).then(() => undefined, messageOf);
  if (!problem.value) typed.value = '';
}

async function pickFolders(): Promise<void> {
  for (const value of await desktop!.pickFolders()) await run('grants.add', { kind, value });
}
</script>

<template>
  <WhenLoaded :live="grants" :rows="1">
    <div class="rows">
      <div v-for="{ value } in allowed" :key="value" class="row py-2">
        <component :is="kind === 'folder' ? Folder : Terminal" class="text-soft" />
        <span class="min-w-0 flex-1 font-mono">{{ value }}</span>
        <ActionButton
          class="button-quiet"
          :label="`Revoke ${value}`"
          :action="() => run('grants.revoke', { kind, value })"
          >Revoke</ActionButton
        >
      </div>
      <p v-if="empty && allowed.length === 0" class="row text-soft">{{ empty }}</p>
      <div v-if="desktop && kind === 'folder'" class="row">
        <ActionButton :icon="FolderPlus" :action="pickFolders">Choose folders…</ActionButton>
      </div>
      <form v-else class="row gap-2" @submit.prevent="allowTyped">
        <input v-model="typed" class="field flex-1" :aria-label="label" :placeholder="label" spellcheck="false" />
        <button class="button" :disabled="!typed.trim()">Add</button>
      </form>
    </div>
    <NoticeBox v-if="problem" failed :text="problem" />
  </WhenLoaded>
</template>
