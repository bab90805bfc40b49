import type { InputOf, OutputOf } from '../../../electron/api/commands.ts';
import { run } from '../../api/run.ts';
import { go } from '../../state/route.ts';

export type ShownTask = OutputOf<'tasks.get'>;

/** The text to show as the result. Where there are facts, it only words them for a client, as things stood at the time. */
export function replyOf(task: ShownTask, output?: string): string | undefined {
  const isReceipt = task.hasChanges && ['edit', 'prompt'].includes(task.kind) && task.status === 'completed';
  return task.findings || task.editReport || isReceipt ? undefined : output;
}

/** It counts as failed, and yet has changes to offer. */
export const isPartlyDone = ({ status, editReport, hasChanges }: ShownTask): boolean =>
  status === 'failed' && editReport !== undefined && hasChanges;

/** Starts a finished task anew, and shows the new one. */
export async function runAgain(id: string, changes: Omit<InputOf<'tasks.retry'>, 'id'> = {}): Promise<void> {
  go(`tasks/${(await run('tasks.retry', { id, ...changes })).id}`);
}

/** The last part of a path of any system. */
export const nameOfPath = (path: string): string => path.split(/[/\\]/).findLast(Boolean) ?? path;
