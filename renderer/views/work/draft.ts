import { reactive } from 'vue';
import type { OutputOf } from '../../../electron/api/commands.ts';
import { run } from '../../api/run.ts';
import { go } from '../../state/route.ts';
import { newField, type Request } from './request.ts';

export type Picked = OutputOf<'files.describe'>[number];

/** It outlasts the view, so that the next task can be about the same files. */
export const draft = reactive<Request & { picked: Picked[]; browsing?: 'asked' | 'dropped' }>({
  job: 'ask',
  text: '',
  pattern: '',
  backend: '',
  perFile: false,
  listsThem: false,
  onlyComments: false,
  fields: [newField(), newField()],
  picked: [],
});

/** Adds to what the next task is about, and shows that. It grants nothing. */
export async function pick(paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const added = await run('files.describe', { paths });
  draft.picked = [...new Map([...draft.picked, ...added].map((entry) => [entry.path, entry])).values()];
  go('new');
}
