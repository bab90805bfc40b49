import { messageOf } from '../../contract/errors.ts';
import { fromJsonText } from '../../contract/json.ts';
import type { ToolResult } from '../../contract/tool-listing.ts';
import { idFor } from '../../platform/ids.ts';
import type { Logger } from '../../platform/log.ts';
import type { TaskStore } from '../store/tasks.ts';
import { estimateTokens } from '../workspace/reading/tokens.ts';

// The tool's name, and the framing that a client puts round a call and its result.
const TOKENS_PER_CALL = 30;

/** What a call costs its caller, from the text of its arguments and its result. */
export const tokensOfCall = (text: string): number => TOKENS_PER_CALL + estimateTokens(text);

/** The task that a call names, or else the id that a task would get if this call started one. */
export function taskConcerned(input: unknown, callKey?: string): string {
  // The input of `tools.call`, and within it perhaps that of `more_tools`.
  const inside = (outer: unknown): object | undefined =>
    fromJsonText((outer as { arguments?: unknown } | undefined)?.arguments) as object;
  const { task_id, result_id } = { ...inside(input), ...inside(inside(input)) } as Record<string, unknown>;
  const named = task_id ?? result_id;
  return (typeof named === 'string' && /^[0-9a-f]{16}/.exec(named)?.[0]) || idFor(callKey);
}

/** Counts what the caller wrote and read in one call against its task. */
export function chargeCall(
  { taskStore, logger }: { logger: Logger; taskStore: TaskStore },
  taskId: string,
  input: object,
  { texts }: ToolResult,
): void {
  try {
    taskStore.charge(taskId, tokensOfCall(JSON.stringify(input) + texts.join('\n')));
  } catch (error) {
    logger.warn({ task: taskId, error: messageOf(error) }, 'call not counted');
  }
}
