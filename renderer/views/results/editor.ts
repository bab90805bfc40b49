import { createGlobalState, useLocalStorage } from '@vueuse/core';
import { computed, ref } from 'vue';
import { EDITOR_IDS, type EditorId } from '../../../electron/contract/editors.ts';
import { desktop } from '../../api/run.ts';

/** The editors that can be chosen, and the one in use. A browser cannot tell which are installed, so it starts with none. */
export const useEditor = createGlobalState(() => {
  const choices = ref<EditorId[]>(desktop ? [] : EDITOR_IDS);
  void desktop?.listEditors().then((installed) => (choices.value = installed));
  const chosen = useLocalStorage('homeswarm.editor', '');
  const editor = computed({
    get: () => choices.value.find((each) => each === chosen.value) ?? (desktop && choices.value[0]) ?? '',
    set: (next: EditorId | '') => (chosen.value = next),
  });
  return { choices, editor };
});
