<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { computed, ref, useTemplateRef, watch } from 'vue';
import { EDITOR_NAMES } from '../../../electron/contract/editors.ts';
import { useLive } from '../../api/live.ts';
import { desktop, run } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import ModalDialog from '../../ui/ModalDialog.vue';
import WhenLoaded from '../../ui/WhenLoaded.vue';
import CodeLines from './CodeLines.vue';
import { useEditor } from './editor.ts';
import EditorButton from './EditorButton.vue';

const PAGE_LINES = 200;
const LINES_BEFORE = 40;

/** A file as it is now, at the lines that a result rests on. The daemon reads it, so it may be on another machine. */
const { path, line, lastLine } = defineProps<{ path: string; label: string; line: number; lastLine?: number }>();
const emit = defineEmits<{ close: [] }>();
const { choices, editor } = useEditor();

const from = ref(Math.max(1, line - LINES_BEFORE));
const page = useLive(() => run('files.read', { path, from: from.value, count: PAGE_LINES }));
watch(from, page.reload);
const lines = computed(() =>
  (page.value?.lines ?? []).map((each) => ({
    ...each,
    isCited: each.number >= line && each.number <= (lastLine ?? line),
  })),
);

const text = useTemplateRef('text');
watch(
  lines,
  () =>
    (text.value?.querySelector('[aria-current]') ?? text.value?.querySelector('tr'))?.scrollIntoView({
      block: 'center',
    }),
  { flush: 'post' },
);
</script>

<template>
  <ModalDialog wide :title="label" :description="`${path}, as it is now.`" @close="emit('close')">
    <WhenLoaded v-slot="{ value }" :live="page" :rows="3">
      <div ref="text" tabindex="0" role="group" aria-label="The file" class="rounded-lg border text-xs">
        <button
          v-if="from > 1"
          type="button"
          class="link w-full border-b py-1.5"
          @click="from = Math.max(1, from - PAGE_LINES)"
        >
          Earlier lines
        </button>
        <CodeLines :label :lines />
        <button v-if="value.hasMore" type="button" class="link w-full border-t py-1.5" @click="from += PAGE_LINES">
          Later lines
        </button>
      </div>
    </WhenLoaded>
    <template #actions>
      <select v-if="!desktop || choices.length > 1" v-model="editor" aria-label="Editor" class="field">
        <option v-if="!desktop" value="">No editor here</option>
        <option v-for="choice in choices" :key="choice" :value="choice">{{ EDITOR_NAMES[choice] }}</option>
      </select>
      <EditorButton :path :line />
      <ActionButton v-if="desktop" :icon="FolderOpen" :action="() => desktop!.showFile(path)"
        >Show in its folder</ActionButton
      >
    </template>
  </ModalDialog>
</template>
