<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { desktop } from '../api/run.ts';
import ActionButton from './ActionButton.vue';
import FormField from './FormField.vue';

/** A path that is typed, or in the app picked. With a `name`, picking a folder gives that file in it. */
const { name } = defineProps<{ label: string; name?: string }>();
// Windows' "Copy as path" adds the quotes.
const path = defineModel<string>({ required: true, set: (typed) => typed.replace(/^\s*"(.*)"\s*$/, '$1') });

async function pick(): Promise<void> {
  const [folder] = await desktop!.pickFolders();
  if (folder) path.value = name ? folder + (folder.startsWith('/') ? '/' : '\\') + name : folder;
}
</script>

<template>
  <div class="flex items-end gap-2">
    <FormField :label class="flex-1">
      <input v-model="path" class="field" required placeholder="Its full path" spellcheck="false" />
    </FormField>
    <ActionButton v-if="desktop" :icon="FolderOpen" :action="pick">Choose a folder…</ActionButton>
  </div>
</template>
