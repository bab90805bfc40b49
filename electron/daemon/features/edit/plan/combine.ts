import { hasTerm } from '../sites/file.ts';
import type { Step, StepOf } from './step.ts';

const isImport = ({ what }: { what: string }): boolean => what === 'import';

export interface Plan {
  steps: Step[];
  /** A second change that the instruction may ask for, and that is not made. */
  doubted?: Step;
  /** An import that is added only to the files that come to need it. */
  neededImport?: string;
  /** Code that the instruction names, and that no step is about. */
  overlooked?: string[];
}

/** Which of one or two steps are made, and in which order. */
export function combined(steps: Step[], instruction: string): Plan {
  const change = steps.find(({ kind }) => kind === 'change');
  for (const step of change ? steps : []) {
    if (step.kind === 'insert' && step.where === 'imports') return { steps: [change!], neededImport: step.text };
    // What a change replaces is not to be removed as well.
    if (step.kind === 'remove' && step.targets.some(isImport))
      return { steps: importsLast([change!, { ...step, targets: step.targets.filter(isImport) }]) };
  }
  const [first, second] = steps as [Step, Step?];
  // A change that names no code says less than a request for types beside it.
  if (second?.kind === 'types' && first.kind === 'change' && first.find.length === 0) return { steps: [second] };
  // What gets a comment or a type is not to be removed or changed.
  const isAddedTo = (term: string): boolean =>
    /^(document|types)$/.test(first.kind) && 'in' in first && first.in.includes(term);
  if (second && termsIn(second).some(isAddedTo)) return { steps: [first] };
  if (!second || standsAlone(second, first, instruction)) return { steps: importsLast(steps) };
  const isInvented = termsIn(second).some((term) => term && !hasTerm(instruction, term, 'i'));
  const isEcho = termsIn(second).length > 0 && termsIn(second).every((term) => overlaps(term, first));
  return { steps: importsLast([first]), doubted: isInvented || isEcho ? undefined : second };
}

/** A model may see a second request in a passing word. A real one names something of its own. */
function standsAlone(step: Step, first: Step, instruction: string): boolean {
  if ([step, first].every(({ kind }) => kind === 'document' || kind === 'types')) return true;
  // A request for comments or types explains itself in words that pass for a second one, which would change code.
  if (first.kind === 'document' || first.kind === 'types') return false;
  if (step.kind === 'remove' && step.targets.every(isImport)) return first.kind !== 'rename';
  // What is put at the names that the first step changes, such as a prefix, is that change.
  if (step.kind === 'insert' && step.in.some((name) => overlaps(name, first))) return false;
  const isOwn = (term: string): boolean => term !== '' && hasTerm(instruction, term, 'i') && !overlaps(term, first);
  return termsIn(step).length > 0 && termsIn(step).every(isOwn);
}

const overlaps = (term: string, step: Step): boolean =>
  term !== '' && termsIn(step).some((other) => other && (other.includes(term) || term.includes(other)));

function termsIn(step: Step): string[] {
  if (step.kind === 'rename') return step.names.flatMap(({ old, new: next }) => [old, next]);
  if (step.kind === 'remove') return step.targets.map(({ find }) => find);
  if (step.kind === 'insert') return [step.text];
  return 'find' in step ? [step.find].flat() : [];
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
