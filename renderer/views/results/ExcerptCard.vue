<script setup lang="ts">
import { computed, ref } from 'vue';
import type { ShownExcerpt } from '../../../electron/contract/findings.ts';
import CopyButton from '../../ui/CopyButton.vue';
import FileCard from '../../ui/FileCard.vue';
import CodeLines from './CodeLines.vue';
import EditorButton from './EditorButton.vue';
import FileDialog from './FileDialog.vue';

/** It has a `path` while its source is a file. */
const { excerpt } = defineProps<{ excerpt: ShownExcerpt; path?: string }>();
const isViewed = ref(false);
const first = computed(() => excerpt.lines[0]?.number ?? 1);
const last = computed(() => excerpt.lines.at(-1)?.number ?? 1);
const cited = computed(() => excerpt.lines.find(({ isCited }) => isCited)?.number);
</script>

<template>
  <FileCard :name="`${excerpt.label}:${first}${last > first ? `-${last}` : ''}`" :about="excerpt.within">
    <template #beside>
      <div class="small-buttons flex">
        <template v-if="path">
          <EditorButton class="button-quiet" :path :line="cited ?? first" />
          <button class="button button-quiet" @click="isViewed = true">View the file</button>
        </template>
        <CopyButton :text="() => excerpt.lines.map(({ text }) => text).join('\n')" label="Copy these lines" />
      </div>
      <FileDialog
        v-if="isViewed && path"
        :path
        :label="excerpt.label"
        :line="cited ?? first"
        :last-line="cited ?? last"
        @close="isViewed = false"
      />
    </template>
    <CodeLines :label="excerpt.label" :lines="excerpt.lines" :header="excerpt.header" />
  </FileCard>
</template>
