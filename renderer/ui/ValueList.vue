<script setup lang="ts">
import { Folder, FolderPlus, Terminal } from '@lucide/vue';
import { ref, type Component } from 'vue';
import { messageOf } from '../../electron/contract/errors.ts';
import { desktop } from '../api/run.ts';
import ActionButton from './ActionButton.vue';
import NoticeBox from './NoticeBox.vue';

/** A list of `folders`, or else of commands. `label` says what to type, and `verb` names taking one away. */
const { add, folders } = defineProps<{
  values: string[];
  /** A line under each value. */
  hints?: string[];
  add: (value: string) => Promise<unknown>;
  remove: (value: string, index: number) => Promise<unknown>;
  folders: boolean;
  label: string;
  verb: string;
  empty?: string;
  icon?: Component;
}>();
const typed = ref('');
const problem = ref<string>();

async function addTyped(): Promise<void> {
  // Windows' "Copy as path" adds the quotes.
  const value = folders ? typed.value.trim().replace(/^"(.*)"$/, '$1') : typed.value.trim();
  problem.value = await add(value).then(() => undefined, messageOf);
  if (!problem.value) typed.value = '';
}

async function pickFolders(): Promise<void> {
  for (const folder of await desktop!.pickFolders()) await add(folder);
}
</script>

<template>
  <div class="rows">
    <div v-for="(value, index) in values" :key="value + hints?.[index]" class="row py-2">
      <component :is="icon ?? (folders ? Folder : Terminal)" class="text-soft" />
      <div class="min-w-0 flex-1">
        <p class="font-mono">{{ value }}</p>
        <p v-if="hints" class="hint">{{ hints[index] }}</p>
      </div>
      <ActionButton class="button-quiet" :label="`${verb} ${value}`" :action="() => remove(value, index)">{{
        verb
      }}</ActionButton>
    </div>
    <p v-if="empty && values.length === 0" class="row text-soft">{{ empty }}</p>
    <div v-if="desktop && folders" class="row">
      <ActionButton :icon="FolderPlus" :action="pickFolders">Choose folders…</ActionButton>
    </div>
    <form v-else class="row gap-2" @submit.prevent="addTyped">
      <input v-model="typed" class="field flex-1" :aria-label="label" :placeholder="label" spellcheck="false" />
      <button class="button" :disabled="!typed.trim()">Add</button>
    </form>
  </div>
  <NoticeBox v-if="problem" failed :text="problem" />
</template>
