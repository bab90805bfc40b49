// Code that an instruction names beside what a change is about.
import { literalPattern } from '../../../../contract/text.ts';
import { hasTerm } from '../sites/file.ts';
import { codeNamesIn, isIn, type Ground } from './named.ts';
import { clausesOf } from './spans.ts';
import type { Step } from './step.ts';

/** Of several functions whose calls are to change alike, a model often lists the first alone. */
export function withLikeCalls(step: Step, names: string[], { instruction, texts }: Ground): Step {
  if (step.kind !== 'change' || step.swaps.length > 0) return step;
  const isCalled = (name: string): boolean => isIn(texts, `${name.replace(/\($/, '')}(`);
  const clause = clausesOf(instruction).find((each) => step.find.some((term) => isCalled(term) && hasTerm(each, term)));
  return { ...step, find: [...step.find, ...names.filter((name) => isCalled(name) && hasTerm(clause ?? '', name))] };
}

/** A change that joins or reorders two lines must see both. */
export function withNeighbours(step: Step, { instruction, texts }: Ground): Step {
  if (step.kind !== 'change' || step.swaps.length > 0) return step;
  // Names that stand side by side in the request are to change alike, each on its own.
  const isListed = (name: string): boolean =>
    step.find.some((term) => {
      const [one, other] = [name, term.replace(/\($/, '')].map(literalPattern);
      return (
        one !== other && new RegExp(`${one}\\S* (\\S+ )?\\W?${other}|${other}\\S* (\\S+ )?\\W?${one}`).test(instruction)
      );
    });
  const isOther = (name: string): boolean =>
    !isIn([...step.in, ...(step.spared ?? [])], name) && !(isIn(step.find, name) && isListed(name));
  return { ...step, beside: codeNamesIn(instruction, texts).filter(isOther) };
}
