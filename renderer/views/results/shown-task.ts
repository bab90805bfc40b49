import type { InputOf, OutputOf } from '../../../electron/api/commands.ts';
import { run } from '../../api/run.ts';
import { go } from '../../state/route.ts';

export type ShownTask = OutputOf<'tasks.get'>;

/** Starts a finished task anew, and shows the new one. */
export async function runAgain(id: string, changes: Omit<InputOf<'tasks.retry'>, 'id'> = {}): Promise<void> {
  go(`tasks/${(await run('tasks.retry', { id, ...changes })).id}`);
}

/** The last part of a path of any system. */
export const nameOfPath = (path: string): string => path.split(/[/\\]/).findLast(Boolean) ?? path;
