// What an instruction names. The model's plan is held to it, since a small model overlooks half of a request.
import type { Declaration } from '../../../workspace/syntax/declarations.ts';
import { hasTerm, isDistinctive, patternOf } from '../sites/file.ts';
import { scopesOf, type Command } from './command.ts';
import type { Step } from './step.ts';

export interface Ground {
  instruction: string;
  texts: string[];
  /** The words of the instruction that the files define. */
  defined: Map<string, Declaration['kind']>;
  onlyComments: boolean;
  /** All the files are settings, such as YAML. */
  areData: boolean;
  /** One of them is Python or TypeScript. */
  takesTypes: boolean;
}

export const isIn = (texts: string[], term: string): boolean =>
  term.trim() !== '' && texts.some((text) => hasTerm(text, term.trim()));

/** Any word of an instruction may be a definition's name. A change of code needs only its scopes, and may be of very many files. */
export function namesToLookUp(commands: Command[], instruction: string): string[] {
  const needsAll = commands.some(({ kind }) => /^(remove|document|types|reword|insert)$/.test(kind));
  const named = commands.flatMap((each) => (each.kind === 'keep' ? each.line : scopesOf(each))).join(' ');
  return [...new Set(instruction.match(/[\w$]+/g))].filter((word) => needsAll || hasTerm(named, word));
}

export const fileNamesIn = (instruction: string): string =>
  instruction.match(/[\w./-]+\.([cm]?[jt]sx?|py|go|rs|rb|java|md|toml|ya?ml)\b/g)?.join(' ') ?? '';

export const wordsToFind = (instruction: string): string[] =>
  [...new Set(instruction.match(/[\w$]+(?:\.[\w$]+)*/g))].filter(
    (word) => word.length > 2 && !hasTerm(fileNamesIn(instruction), word),
  );

/** The instruction's words that look like code, and that the files hold. */
export const codeNamesIn = (instruction: string, texts: string[]): string[] =>
  wordsToFind(instruction).filter(
    (word) => (isDistinctive(word) || word.includes('.') || instruction.includes(`\`${word}`)) && isIn(texts, word),
  );

/** Whether any field of the steps speaks of a name, or of the last part of one such as `Cache.get`. */
export function isPlanned(name: string, steps: Step[]): boolean {
  const fields = steps.flatMap((step): string[] => [
    ...('in' in step ? step.in : []),
    ...(step.spared ?? []),
    ...('find' in step ? step.find : []),
    ...(step.kind === 'remove' ? step.targets.map(({ find }) => find) : []),
    ...(step.kind === 'rename' ? step.names : step.kind === 'change' ? step.swaps : []).flatMap(Object.values<string>),
  ]);
  const inserted = steps.flatMap((step) => (step.kind === 'insert' ? [step.text] : []));
  return isIn(inserted, name) || isIn(fields, name.split('.').at(-1)!);
}

/** The term as the files spell it, or else its longest part that they hold, as `len(` for `len(x)`. */
export function nearestTerms(given: string, texts: string[]): string[] {
  const term = given.trim();
  const pieces = [...term.matchAll(/[\p{L}\p{N}_$]+|\S/gu)].slice(0, 12);
  const parts = pieces
    .flatMap((first, at) => pieces.slice(at).map((last) => term.slice(first.index, last.index + last[0].length)))
    .filter(
      (part) =>
        part === term ||
        (/\p{L}{2}/u.test(part) &&
          (part.length >= 0.4 * term.length || isDistinctive(part) || /^\.?\w+\($/.test(part))),
    )
    .sort((a, b) => b.length - a.length);
  for (const part of parts) {
    if (isIn(texts, part)) return [part];
    const spellings = texts.flatMap((text) => text.match(patternOf(part, 'i')) ?? []);
    if (spellings.length > 0) return [...new Set(spellings)];
  }
  return [];
}
