import { useLocalStorage } from '@vueuse/core';
import { watchEffect } from 'vue';

export type Theme = 'system' | 'light' | 'dark';

export const theme = useLocalStorage<Theme>('homeswarm.theme', 'system');
watchEffect(() => (document.documentElement.dataset.theme = theme.value));

/** The user has finished or skipped the first run here. */
export const welcomed = useLocalStorage('homeswarm.welcomed', false);

/** The sidebar lists the views that only some users need. */
export const showsMore = useLocalStorage('homeswarm.more', false);
