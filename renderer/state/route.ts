import { computed, ref } from 'vue';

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
