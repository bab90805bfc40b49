import { isPlanned } from './named.ts';
import type { Step, StepOf } from './step.ts';

const isImport = ({ what }: { what: string }): boolean => what === 'import';

export interface Plan {
  steps: Step[];
  /** Commands of the instruction for which no step was found. */
  unread?: string[];
  /** A command that means some places only, which the steps do not tell from the others. */
  guess?: string;
  /** Imports that the edit leaves unused are to go. */
  dropsImports?: boolean;
  /** An import that is added only to the files that come to need it. */
  neededImport?: string;
  /** Code that the instruction names, and that no step is about. */
  overlooked?: string[];
}

/** Beside a change, an import is added only where it comes to be needed, and what the change replaces is not removed as well. */
export function combined(steps: Step[]): Plan {
  const change = steps.find((step) => step.kind === 'change');
  if (!change) return { steps: importsLast(steps) };
  const added = steps.find((step) => step.kind === 'insert' && step.where === 'imports');
  const others = steps.flatMap((step): Step[] => {
    if (step.kind !== 'remove') return step === added ? [] : [step];
    const targets = step.targets.filter((target) => isImport(target) || !isPlanned(target.find, [change]));
    return [{ ...step, targets }];
  });
  return { steps: importsLast(others), neededImport: added?.kind === 'insert' ? added.text : undefined };
}

/** Removals that follow each other within the same limits are one: what one still sees in use, the next may remove. */
export function withRemovalsJoined<Own extends Step>(steps: Own[]): Own[] {
  const limitsOf = (step: StepOf<'remove'>): string => JSON.stringify([step.in, step.spared, step.match]);
  const joined: Own[] = [];
  for (const step of steps) {
    const last = joined.at(-1);
    if (step.kind === 'remove' && last?.kind === 'remove' && limitsOf(step) === limitsOf(last)) {
      const clues = last.clues && [...last.clues, ...(step.clues ?? [])];
      joined[joined.length - 1] = { ...last, targets: [...last.targets, ...step.targets], clues };
    } else joined.push(step);
  }
  return joined;
}

export function importsLast(steps: Step[]): Step[] {
  // Only once everything else has changed can it be told whether an import is still used.
  const keeping = (step: StepOf<'remove'>, imports: boolean): Step[] => {
    const targets = step.targets.filter((each) => isImport(each) === imports);
    return targets.length > 0 ? [{ ...step, targets, ...(imports && { in: [], if: '' }) }] : [];
  };
  return [
    ...steps.flatMap((step) => (step.kind === 'remove' ? keeping(step, false) : [step])),
    ...steps.flatMap((step) => (step.kind === 'remove' ? keeping(step, true) : [])),
  ];
}
