<script setup lang="ts">
import { File, FilePlus, Folder, FolderPlus, X } from '@lucide/vue';
import { visibly } from '../../../electron/contract/grant.ts';
import { desktop } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import FirstOfMany from '../../ui/FirstOfMany.vue';
import { draft, pick } from './draft.ts';
import FolderDialog from './FolderDialog.vue';

const choose = async (kind: 'files' | 'folders'): Promise<void> => pick(await desktop!.pickPaths(kind));
</script>

<template>
  <section aria-label="Files" class="border-edge space-y-2.5 rounded-xl border border-dashed p-3">
    <div v-if="draft.picked.length > 0" class="flex flex-wrap items-center gap-1.5">
      <FirstOfMany v-slot="{ item }" :items="draft.picked" :step="12">
        <span
          class="bg-card flex h-7 max-w-full items-center gap-1.5 rounded-lg border pl-2 text-xs font-medium"
          :title="item.path"
        >
          <Folder v-if="item.isFolder" class="text-accent" /><File v-else class="text-soft" />
          <span class="truncate">{{ visibly(item.name) }}</span>
          <button
            type="button"
            class="text-soft hover:text-ink h-full rounded-lg px-1.5"
            :aria-label="`Remove ${item.name}`"
            @click="draft.picked = draft.picked.filter((other) => other !== item)"
          >
            <X class="size-3.5" />
          </button>
        </span>
      </FirstOfMany>
      <button v-if="draft.picked.length > 1" type="button" class="link px-1.5 text-xs" @click="draft.picked = []">
        Remove all
      </button>
    </div>
    <div class="flex flex-wrap items-center gap-2">
      <p class="hint min-w-0 flex-1 basis-40">
        <template v-if="draft.picked.length > 0">Only your own tasks get these. Your clients do not.</template>
        <template v-else-if="desktop">Drop files or folders on this window.</template>
        <template v-else>Code, logs, tables, PDFs and Office documents.</template>
      </p>
      <template v-if="desktop">
        <ActionButton :icon="FilePlus" :action="() => choose('files')">Choose files…</ActionButton>
        <ActionButton :icon="FolderPlus" :action="() => choose('folders')">Choose folders…</ActionButton>
      </template>
      <button v-else type="button" class="button" @click="draft.browsing = 'asked'">
        <FolderPlus />Choose files and folders…
      </button>
    </div>
    <FolderDialog
      v-if="draft.browsing"
      :after-drop="draft.browsing === 'dropped'"
      @close="draft.browsing = undefined"
    />
  </section>
</template>
