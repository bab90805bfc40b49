import { answerOf } from '../features/ask/ask.ts';
import type { Tools } from '../features/calibration/trials.ts';
import { editText } from '../features/edit/edit.ts';
import type { ActiveTask } from '../tasks/active-task.ts';
import type { TaskDeps } from '../tasks/deps.ts';

/** A calibration runs the very engines that real jobs do. */
export const toolsFor = (deps: TaskDeps, backend: string, task: ActiveTask): Tools => ({
  ask({ label, text, ...job }) {
    const sources = [{ label, text, size: Buffer.byteLength(text) }];
    return answerOf(deps, { ...job, sources, backend, perFile: false, confirm: false, notes: [] }, task);
  },
  edit: (job) => editText(deps, { ...job, backend }, task),
});
