import { isDeepStrictEqual } from 'node:util';
import type { AgentStep } from '../../contract/task.ts';
import { clip } from '../../contract/text.ts';

const EFFECTS = ['write_file', 'edit_file', 'run_program', 'http_post'];
const ASKS_FOR_A_FILE =
  /\b(write|create|save|append)\b(?! (a|an) \w+ (of|about|on)\b)[^\n]{0,200}?[\w-]\.[a-z]{1,5}\b/i;

/** The file that a step is for, or else its tool. */
const aimOf = ({ tool, arguments: input }: AgentStep): unknown => (input as { path?: unknown }).path ?? tool;

/** Why an agent's work is not done. A model says that it is either way, so the steps decide. */
export function whyUndone(prompt: string, steps: AgentStep[]): string | undefined {
  const effects = steps.filter(({ tool }) => EFFECTS.includes(tool));
  // A call that was only turned down for repeating one that succeeded is no failure.
  const isMadeGood = (failure: AgentStep, place: number): boolean =>
    effects.some(
      (step, at) =>
        !step.isError &&
        (at > place ? aimOf(step) === aimOf(failure) : isDeepStrictEqual(step.arguments, failure.arguments)),
    );
  const failed = steps.every(({ isError }) => isError)
    ? steps[0]
    : effects.find((step, place) => step.isError && !isMadeGood(step, place));
  if (failed) return `${failed.tool} failed: ${clip(failed.result, 300)}`;
  if (effects.length > 0 || !ASKS_FOR_A_FILE.test(prompt)) return undefined;
  return 'It seems that a file was asked for, and none was written.';
}
