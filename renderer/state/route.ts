import { computed, ref } from 'vue';
import { unlessThrown } from '../../electron/contract/errors.ts';

const hash = ref(location.hash);
addEventListener('hashchange', () => (hash.value = location.hash));

/** `#/tasks/ID` is the view `tasks` with the part `ID`. */
export const route = computed(() => {
  const [, view = '', part] = hash.value.split('/');
  return { view, part: part || undefined };
});

export function go(path: string): void {
  location.hash = `#/${path}`;
}

/** What `#/hosts/edit:NAME` asks to have edited. */
export const askedToEdit = computed(() => {
  const named = route.value.part?.split('edit:')[1];
  return named && unlessThrown(() => decodeURIComponent(named));
});
