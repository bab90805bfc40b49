import { parseJson } from '../../../contract/json.ts';
import { isMap } from '../format/values.ts';
import type { Seat } from '../seat.ts';
import { describeEnd, runShell } from '../shell.ts';

const HOOK_SECONDS = 60;
const BLOCKING_CODE = 2;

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
      const { matcher, hooks: inner = group } = isMap(group) ? group : {};
      return [inner].flat().map((hook: unknown): Hook => {
        const { command, timeout, args } = isMap(hook) ? hook : {};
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

/** Plain names are compared whole, and anything else is a regular expression. */
function matches({ matcher }: Hook, subject?: string): boolean {
  if (!matcher || matcher === '*' || subject === undefined) return true;
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|,]/).some((name) => name.trim() === subject);
  return new RegExp(matcher).test(subject);
}

interface HookAnswer {
  continue?: boolean;
  decision?: string;
  reason?: string;
  stopReason?: string;
  hookSpecificOutput?: { permissionDecision?: string; permissionDecisionReason?: string; additionalContext?: string };
}

export interface HookVerdict {
  /** Why a hook says no. */
  objection?: string;
  /** What hooks printed for the model. */
  context: string[];
}

/** Runs a member's command hooks by Claude Code's rules, so that a guard still holds when the member is moved. */
export async function runHooks(
  seat: Seat,
  event: string,
  subject: string | undefined,
  fields: object,
  signal: AbortSignal,
): Promise<HookVerdict> {
  const verdict: HookVerdict = { context: [] };
  const folder = seat.member.directories[0]!;
  for (const hook of hooksOf(seat.member.hooks)) {
    const { command, seconds } = hook;
    if (hook.event !== event || !command || !matches(hook, subject)) continue;
    const stdin = JSON.stringify({ session_id: seat.conversationId, cwd: folder, hook_event_name: event, ...fields });
    const environment = { ...seat.environment, CLAUDE_PROJECT_DIR: folder };
    const result = await runShell({ command, folder, environment, seconds, stdin }, signal);
    const printed = parseJson(result.stdout);
    const answer: HookAnswer = isMap(printed) ? printed : {};
    const { permissionDecision, permissionDecisionReason, additionalContext } = answer.hookSpecificOutput ?? {};
    // Nobody can be asked here, so `ask` is a no.
    const objects = answer.decision === 'block' || /^(deny|ask)$/.test(permissionDecision ?? '');
    if (result.exitCode === BLOCKING_CODE || objects || (answer.continue === false && event !== 'Stop')) {
      const reason = permissionDecisionReason ?? answer.reason ?? answer.stopReason ?? result.stderr.trim();
      return { ...verdict, objection: reason || 'It gave no reason.' };
    }
    if (!result.passed) seat.session.note(`A ${event} hook of ${seat.member.name} ${describeEnd(result, seconds)}.`);
    const context = isMap(printed) ? additionalContext : !event.endsWith('ToolUse') && result.stdout.trim();
    if (result.passed && context) verdict.context.push(context);
  }
  return verdict;
}
