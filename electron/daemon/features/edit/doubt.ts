import type { ActiveTask } from '../../tasks/active-task.ts';
import type { Check } from '../../tasks/writing/check.ts';
import type { TaskDeps } from '../../tasks/deps.ts';
import type { Edit, Editor, Job } from './editor.ts';

/** A 3B model that fails at one site of a rewrite mostly spoils the others too. Where that ends has not been measured. */
const SMALL_MODEL_PARAMETERS = 7e9;

interface Doubt {
  cause: string;
  /** What the caller can give to have the edit written. */
  instead: string;
}

/** Why an edit is only proposed: it rests on a guess that is often wrong, and no proof would show it. */
export function doubtAbout(
  { backends }: TaskDeps,
  task: ActiveTask,
  { check, only, backend }: Job & { check?: Check; backend?: string },
  { guessed }: Editor,
  edits: Edit[],
): Doubt | undefined {
  if (guessed)
    return {
      cause: `The model guessed where "${guessed}" holds.`,
      instead: 'match, a regular expression for just those lines',
    };
  const isHalfDone = edits.some(({ draft }) => draft.hasFreeCode && draft.notes.some(({ hasFailed }) => hasFailed));
  if (!isHalfDone || check || only || backend !== undefined) return undefined;
  const writer = backends.best({ name: task.record.backend });
  if (writer && (writer.model.parameters ?? Infinity) >= SMALL_MODEL_PARAMETERS) return undefined;
  return {
    cause: 'A small model failed at a part of this rewrite, so the rest is often wrong too.',
    instead: 'check, or with steps that spell the new code',
  };
}
