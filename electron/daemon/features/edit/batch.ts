import { messageOf } from '../../../contract/errors.ts';
import { formatCount } from '../../../contract/text.ts';
import { isOwnFault, mapBatch } from '../../inference/parts/map.ts';
import type { ActiveTask } from '../../tasks/active-task.ts';
import type { Edit, Editor, Target } from './editor.ts';

/** A file is in one of the three. */
interface Staged {
  edits: Edit[];
  failures: Map<string, string>;
  unchanged: string[];
}

/** Has each file edited in memory. One file's failure is recorded, and the others go on. */
export async function stageAll(task: ActiveTask, editor: Editor, targets: Target[]): Promise<Staged> {
  const staged: Staged = { edits: [], failures: new Map(), unchanged: [] };
  let done = 0;
  await mapBatch(task, targets, 2 * editor.slots, async (target) => {
    try {
      const edit = await editor.edit(target);
      if (edit) staged.edits.push(edit);
      else staged.unchanged.push(target.label);
    } catch (error) {
      if (!isOwnFault(error)) throw error;
      staged.failures.set(target.label, messageOf(error));
    }
    task.report(`Edited ${formatCount(++done)} of ${formatCount(targets.length)} files`);
  });
  return staged;
}
