import { isDeepStrictEqual } from 'node:util';
import type { AgentStep } from '../../contract/task.ts';
import { clip } from '../../contract/text.ts';

const EFFECTS = ['write_file', 'edit_file', 'run_program', 'http_post'];
const ASKS_FOR_A_FILE =
  /\b(write|create|save|append)\b(?! (a|an) \w+ (of|about|on)\b)[^\n]{0,200}?[\w-]\.[a-z]{1,5}\b/i;

/** The file, address or command that a step is for. Undefined when the call lacked it. */
function aimOf({ arguments: input }: AgentStep): unknown {
  const { path, url, command } = input as Record<string, unknown>;
  return path ?? url ?? command;
}

/** To the agent a program's exit code is an ordinary result. */
const hasFailed = ({ tool, result, isError }: AgentStep): boolean =>
  isError || (tool === 'run_program' && /^(Exit code (?!0\.)|It was killed)/.test(result));

/** Why an agent's work is not done. A model says that it is either way, so the steps decide. */
export function whyUndone(prompt: string, steps: AgentStep[]): string | undefined {
  const effects = steps.filter(({ tool }) => EFFECTS.includes(tool));
  const makesGood = (later: AgentStep, failure: AgentStep): boolean =>
    aimOf(failure) === undefined ? later.tool === failure.tool : aimOf(later) === aimOf(failure);
  // A call that was only turned down for repeating one that succeeded is no failure.
  const isRepeat = (earlier: AgentStep, failure: AgentStep): boolean =>
    Boolean(failure.isError) && isDeepStrictEqual(earlier.arguments, failure.arguments);
  const isMadeGood = (failure: AgentStep, place: number): boolean =>
    effects.some((step, at) => !hasFailed(step) && (at > place ? makesGood : isRepeat)(step, failure));
  const failed = steps.every(({ isError }) => isError)
    ? steps[0]
    : effects.find((step, place) => hasFailed(step) && !isMadeGood(step, place));
  if (failed) return `${failed.tool} failed: ${clip(failed.result, 300)}`;
  if (effects.length > 0 || !ASKS_FOR_A_FILE.test(prompt)) return undefined;
  return 'It seems that a file was asked for, and none was written.';
}
