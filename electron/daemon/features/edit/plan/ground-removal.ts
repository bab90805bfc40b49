import { literalPattern } from '../../../../contract/text.ts';
import { hasTerm } from '../sites/file.ts';
import { isIn, nearestTerms, wordsToFind, type Ground } from './named.ts';
import type { Step, StepOf } from './step.ts';

const DESCRIBED = 'it fits the description';

/** Holds the targets of a removal to the instruction's words and to what the files contain. */
export function groundedRemoval(
  step: StepOf<'remove'>,
  ground: Ground,
  scopesBesides: (terms: string[]) => string[],
): Step {
  const { instruction, texts, defined } = ground;
  let isWidened = false;
  const named = step.targets.map(({ what, find }) => {
    const kind = ground.onlyComments && what !== 'docstring' ? 'comment' : what;
    const term = /^(call|definition)$/.test(kind)
      ? find.replace(/\(.*/s, '').trim()
      : find.replace(/\s*[{:]?\s*(\.\.\.|…)\s*\}?\s*$/, '').trim();
    if (kind === 'comment' || kind === 'docstring') return { what: kind, find: nearestTerms(term, texts)[0] ?? term };
    // "it()" and "print of the progress" name a call, and leave it to the rest of the request to say which.
    const called =
      /^(call|line)$/.test(kind) && /\s|\(\)/.test(term) && !isIn(texts, term)
        ? term.match(/[\w$.]+/g)?.find((word) => hasTerm(instruction, word) && isIn(texts, `${word}(`))
        : undefined;
    isWidened ||= called !== undefined;
    return called ? { what: 'call' as const, find: called } : { what: kind, find: term };
  });
  // The function that loses a parameter is not to go itself.
  const owners = named.filter(({ what, find }) => what !== 'argument' && takesArgument(find, named, texts));
  // Beside code, a comment that no word singles out is that code's own, and not every comment of the file.
  const isUnnamed = ({ what, find }: (typeof named)[number]): boolean =>
    /^(comment|docstring)$/.test(what) && !(/\p{L}/u.test(find) && hasTerm(instruction, find, 'i'));
  const removesCode = named.some(({ what }) => /^(definition|line|call|argument)$/.test(what));
  const targets = named.filter((target) => !owners.includes(target) && !(removesCode && isUnnamed(target)));
  const scopes = [...scopesBesides(named.map(({ find }) => find)), ...owners.map(({ find }) => find)];
  // A name that the request gives and no file has is missing. Anything else is the model's word for a description.
  const isName = (find: string): boolean =>
    isIn(texts, find) || (find !== '' && find.split(' ').length < 3 && hasTerm(instruction, find));
  const isScopeItself = scopes.length > 0 && !step.if && targets.every(({ find }) => !find);
  if (!isScopeItself && targets.every(({ what, find }) => what === 'definition' && !isName(find))) {
    const own = wordsToFind(instruction).filter((word) => defined.has(word) && !scopes.includes(word));
    const described = (own.length > 0 ? own : ['']).map((find) => ({ what: 'definition' as const, find }));
    return { ...step, targets: described, in: scopes, if: DESCRIBED, isDescribed: own.length === 0 };
  }
  // A condition that only says the target again is none, and an argument or a named definition cannot go in some places only.
  const isCondition = !targets.some(
    ({ what, find }) => what === 'argument' || (find && (what === 'definition' || step.if.includes(find))),
  );
  return { ...step, targets, in: scopes, if: isWidened ? DESCRIBED : isCondition ? step.if : '' };
}

const takesArgument = (name: string, targets: StepOf<'remove'>['targets'], texts: string[]): boolean =>
  targets.some(({ what, find }) => {
    const list = new RegExp(`\\b${literalPattern(name)} ?\\([^()]*\\b${literalPattern(find)}\\b`);
    return what === 'argument' && name !== '' && texts.some((text) => list.test(text));
  });
