<script setup lang="ts">
import { SquareArrowOutUpRight } from '@lucide/vue';
import { computed } from 'vue';
import { EDITOR_NAMES, editorLink } from '../../../electron/contract/editors.ts';
import { desktop } from '../../api/run.ts';
import ActionButton from '../../ui/ActionButton.vue';
import { useEditor } from './editor.ts';

/** An editor would show these as bytes, or number their lines in another way. */
const NOT_TEXT = /\.(pdf|docx|xlsx|xlsm|pptx|rtf|ipynb|gz|png|jpe?g|webp|gif)$/i;

const { path, line } = defineProps<{ path: string; line: number }>();
const { editor } = useEditor();
const place = computed(() => (editor.value && !NOT_TEXT.test(path) ? { editor: editor.value, path, line } : undefined));
</script>

<template>
  <ActionButton v-if="place && desktop" :icon="SquareArrowOutUpRight" :action="() => desktop!.openInEditor(place!)">
    Open in {{ EDITOR_NAMES[place.editor] }}
  </ActionButton>
  <a v-else-if="place" class="button" :href="editorLink(place)">
    <SquareArrowOutUpRight />Open in {{ EDITOR_NAMES[place.editor] }}
  </a>
</template>
