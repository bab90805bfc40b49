<script setup lang="ts">
import { File, Folder } from '@lucide/vue';
import { useLocalStorage } from '@vueuse/core';
import { computed, ref, useTemplateRef, watch } from 'vue';
import type { OutputOf } from '../../../electron/api/commands.ts';
import { visibly } from '../../../electron/contract/grant.ts';
import { formatBytes, formatCount, plural } from '../../../electron/contract/text.ts';
import { useLive } from '../../api/live.ts';
import { run } from '../../api/run.ts';
import FailureNotice from '../../ui/FailureNotice.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import { pick } from './draft.ts';

type Listing = OutputOf<'files.list'>;

/** Typed into the search, it is a place to go to. */
const FULL_PATH = /^"?(\/|~[/\\]|~$|[a-z]:[/\\]|\\\\)/i;

/** The files of the machine that the daemon runs on, which a browser's own dialog cannot show. */
const { afterDrop } = defineProps<{ afterDrop: boolean }>();
const emit = defineEmits<{ close: [] }>();

const last = useLocalStorage('homeswarm.folder', '');
const folder = ref(last.value);
const typed = ref('');
const isPath = computed(() => FULL_PATH.test(typed.value.trim()));
const filter = computed(() => (isPath.value ? '' : typed.value.trim()));
const ticked = ref<string[]>([]);
const list = useTemplateRef('list');

const read = (path: string): Promise<Listing> => run('files.list', { path: path || undefined, filter: filter.value });
let isFirst = true;
const listing = useLive(async () => {
  // The folder of last time may be gone.
  const found = await (isFirst ? read(folder.value).catch(() => read('')) : read(folder.value));
  isFirst = false;
  if (found.folder.path !== last.value) list.value?.scrollTo({ top: 0 });
  last.value = found.folder.path;
  return found;
});
watch(filter, () => {
  // A search is of the folder in view, also after another could not be opened.
  if (filter.value) folder.value = last.value;
  listing.reload();
});

function open(path: string): void {
  [folder.value, typed.value] = [path, ''];
  listing.reload();
  // The button that was pressed goes with its folder.
  list.value?.focus();
}

function onEnter(): void {
  // Windows' "Copy as path" adds the quotes.
  if (isPath.value) open(typed.value.trim().replace(/^"(.*)"$/, '$1'));
}

const confirm = computed(() => {
  const paths = ticked.value.length > 0 ? ticked.value : listing.value ? [listing.value.folder.path] : [];
  const text = ticked.value.length > 0 ? `Add ${plural(paths.length, 'item')}` : 'Add this folder';
  return { text, action: () => pick(paths) };
});
</script>

<template>
  <ModalDialog
    title="Choose files and folders"
    :description="
      afterDrop
        ? 'A browser does not tell where a dropped file lies, so choose it here.'
        : 'These are on the machine where Homeswarm runs.'
    "
    :confirm
    @close="emit('close')"
  >
    <input
      v-model="typed"
      class="field w-full"
      aria-label="Search this folder, or type a full path"
      placeholder="Search this folder, or type a full path"
      spellcheck="false"
      @keydown.enter.prevent="onEnter"
    />
    <FailureNotice v-if="listing.error" :failure="listing.error" mended-here />
    <nav aria-label="Folders above" class="flex flex-wrap items-center gap-x-1 text-xs">
      <template v-for="({ path, name }, index) in listing.value?.trail" :key="path">
        <span v-if="index > 0" class="text-soft" aria-hidden="true">›</span>
        <button type="button" class="link min-w-4 py-0.5" @click="open(path)">{{ visibly(name) }}</button>
      </template>
    </nav>
    <ul
      ref="list"
      tabindex="0"
      aria-label="In this folder"
      class="h-[min(20rem,38vh)] overflow-y-auto rounded-lg border py-1"
    >
      <li
        v-for="{ path, name, isFolder, bytes } in listing.value?.entries"
        :key="path"
        class="hover:bg-well has-checked:bg-accent-wash flex h-7.5 items-center gap-2.5 px-3"
      >
        <input :id="path" v-model="ticked" type="checkbox" :value="path" :aria-label="name" />
        <button v-if="isFolder" type="button" class="flex h-full min-w-0 flex-1 items-center gap-2" @click="open(path)">
          <Folder class="text-accent" /><span class="truncate">{{ visibly(name) }}</span>
        </button>
        <label v-else :for="path" class="flex h-full min-w-0 flex-1 items-center gap-2">
          <File class="text-soft" /><span class="min-w-0 flex-1 truncate">{{ visibly(name) }}</span>
          <span v-if="bytes !== undefined" class="hint whitespace-nowrap tabular-nums">{{ formatBytes(bytes) }}</span>
        </label>
      </li>
      <li v-if="listing.value?.total === 0" class="text-soft p-3">
        {{ filter ? 'No name here holds that.' : 'This folder is empty.' }}
      </li>
      <li v-else-if="listing.value && listing.value.total > listing.value.entries.length" class="hint px-3 py-2">
        And {{ formatCount(listing.value.total - listing.value.entries.length) }} more. Search for a name to see it.
      </li>
    </ul>
  </ModalDialog>
</template>
