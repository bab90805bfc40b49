import { isRecord } from '../../../../contract/record.ts';

/** @limit {seconds} A hook without `timeout` */
const HOOK_SECONDS = 60;

/** The events that our agent loop has too. */
export const LOOP_EVENTS = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'] as const;

export interface Hook {
  event: string;
  matcher?: string;
  /** Absent for the kinds that only Claude Code can run. */
  command?: string;
  seconds: number;
  /** As written. */
  hook: unknown;
}

export function hooksOf(hooks: Record<string, unknown>): Hook[] {
  return Object.entries(hooks).flatMap(([event, groups]) =>
    [groups].flat().flatMap((group: unknown) => {
      const { matcher, hooks: inner = group } = isRecord(group) ? group : {};
      return [inner].flat().map((hook: unknown): Hook => {
        const { command, timeout, args } = isRecord(hook) ? hook : {};
        return {
          event,
          matcher: typeof matcher === 'string' ? matcher : undefined,
          command: typeof command === 'string' && args === undefined ? command : undefined,
          seconds: Math.min(Number(timeout) || HOOK_SECONDS, 86_400),
          hook,
        };
      });
    }),
  );
}
