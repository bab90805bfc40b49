import type { Caller } from '../../contract/caller.ts';
import { messageOf } from '../../contract/errors.ts';
import { fromJsonText } from '../../contract/json.ts';
import type { ToolResult } from '../../contract/tool-listing.ts';
import type { Events } from '../../platform/events.ts';
import { idFor } from '../../platform/ids.ts';
import type { Logger } from '../../platform/log.ts';
import type { OverheadStore } from '../store/overheads.ts';
import type { TaskStore } from '../store/tasks.ts';
import { tokensOfCall } from '../tasks/cost-alone.ts';

export interface LedgerDeps {
  taskStore: TaskStore;
  overheads: OverheadStore;
  events: Events;
  logger: Logger;
}

/** The task that a call names, or else the id that a task would get if this call started one. */
export function taskConcerned(input: unknown, callKey?: string): string {
  // The input of `tools.call`, and within it perhaps that of `more_tools`.
  const inside = (outer: unknown): object | undefined =>
    fromJsonText((outer as { arguments?: unknown } | undefined)?.arguments) as object;
  const { task_id, result_id } = { ...inside(input), ...inside(inside(input)) } as Record<string, unknown>;
  const named = task_id ?? result_id;
  return (typeof named === 'string' && /^[0-9a-f]{16}/.exec(named)?.[0]) || idFor(callKey);
}

/** Counts what the caller wrote and read in one call against its task, or as an overhead where it has none. */
export function chargeCall(
  { taskStore, overheads, events, logger, caller }: LedgerDeps & { caller: Caller },
  taskId: string,
  input: object,
  { texts }: ToolResult,
): void {
  try {
    const tokens = tokensOfCall(JSON.stringify(input) + texts.join('\n'));
    // A drop-in's admin pages call tools too, with no client and so no model to pay for it.
    if (!taskStore.charge(taskId, tokens) && caller.client) overheads.add('otherCalls', tokens);
    events.emit({ type: 'changed', topic: 'ledger' });
  } catch (error) {
    logger.warn({ task: taskId, error: messageOf(error) }, 'call not counted');
  }
}
