import { lettersOf, literalPattern } from '../../../../contract/text.ts';
import { fixedPartsOf } from '../replies/by-example.ts';
import { bracketsOf, wordsOf } from '../replies/merge.ts';
import { hasTerm, isDistinctive, patternOf } from '../sites/file.ts';
import { groundedRemoval } from './ground-removal.ts';
import { codeNamesIn, fileNamesIn, isIn, nearestTerms, wordsToFind, type Ground } from './named.ts';
import { asSpelled, sharedWith } from './spans.ts';
import type { Step, StepOf, Swap } from './step.ts';

/** A word that stands in more places than this says nothing of where a change belongs. */
const MOST_PLACES_OF_A_PLAIN_WORD = 5;

/** "Make x readonly" does not ask to put one word for the other. */
const MODIFIER = /^(readonly|final|static|async|abstract|private|public|protected|pub|mut|function|const|let|var|val)$/;

const DOC_FORMAT = /^(java|js|ts|r|k|php)doc$/i;

/** Holds what the model planned to the instruction's own words and to what the files contain. */
export const grounded = <Own extends Step>(step: Own, ground: Ground): Own => held(step, ground) as Own;

function held(step: Step, ground: Ground): Step {
  const { instruction, texts } = ground;
  if (step.kind === 'spacing') return step;
  const scopesBesides = (terms: string[]): string[] =>
    [...new Set(step.in.flatMap((name) => name.replace(/\(.*/, '').match(/[\p{L}\p{N}_$]+/gu) ?? []))].filter(
      (name) =>
        hasTerm(instruction, name) &&
        !isIn(terms, name) &&
        !hasTerm(fileNamesIn(instruction), name) &&
        !DOC_FORMAT.test(name),
    );
  switch (step.kind) {
    case 'rename':
      return groundedRename(
        { ...step, in: scopesBesides(step.names.flatMap(({ old, new: next }) => [old, next])) },
        ground,
      );
    case 'remove':
      return groundedRemoval(step, ground, scopesBesides);
    case 'change': {
      const swaps = step.swaps.map((swap) => turnedRight(asGiven(swap, ground), texts)).filter(isFirstFor);
      const olds = swaps.map((swap) => generalised(swap, texts).old).filter((old) => old.trim());
      const scopes = scopesBesides(olds);
      const found = [...olds.flatMap((old) => termsFor(old, texts)), ...(ground.areData ? settingsIn(ground) : [])];
      const isAboutAll = olds.length === 0;
      const find = found.length > 0 || (isAboutAll && scopes.length > 0) ? found : termsOf(ground, scopes, !isAboutAll);
      return {
        ...step,
        in: scopes,
        find: [...new Set(find.length > 0 ? find : olds)],
        swaps: swaps
          .filter((swap) => isSpelledOut(swap, instruction) && !isDescription(swap, texts))
          .map((swap) => generalised(swap, texts)),
        span: ground.areData ? 'line' : step.span,
      };
    }
    case 'reword': {
      const find = step.find.filter((term) => term.trim() && hasTerm(instruction, term.trim(), 'i'));
      const isAboutAll = step.language && step.what !== 'strings';
      return {
        ...step,
        find: isAboutAll ? [] : find,
        in: scopesBesides(find),
        what: ground.onlyComments && /^(strings|text)$/.test(step.what) ? 'both' : step.what,
      };
    }
    case 'insert':
      return {
        ...step,
        in: scopesBesides([step.text]),
        find: step.find.flatMap((term) => nearestTerms(term, texts)),
        text: spelledOut(step, instruction),
      };
    default:
      return { ...step, isLimitSaid: /\b(pub\b|publi|export|priva)/i.test(instruction) };
  }
}

/** In an example that the files do not hold, an argument or an unknown member that is used again stands for any. */
function generalised(given: Swap, texts: string[]): Swap {
  if (isIn(texts, given.old)) return given;
  const [rest] = /\w+\.\.\.(?=\))|(?:\.\.\.|\*)\w+(?=\))/.exec(given.old) ?? [];
  const swap =
    rest && given.new.includes(rest)
      ? { old: given.old.replace(rest, '...'), new: given.new.replace(rest, '...') }
      : given;
  const letters = [...'xyzuvw'].filter((letter) => !hasTerm(`${swap.old} ${swap.new}`, letter));
  const samples = new Set([
    ...(swap.old.match(/(?<=[(,[{"'] ?)[a-z]\w+(?= ?[,)\]}"'])/gi) ?? []),
    ...(swap.old.match(/(?<=\.)\w+/g) ?? []).filter((member) => !isIn(texts, `.${member}`)),
  ]);
  return [...samples]
    .filter((sample) => hasTerm(swap.new, sample))
    .slice(0, letters.length)
    .reduce(({ old, new: next }, sample, at) => {
      const withLetter = (text: string): string => text.replace(patternOf(sample), letters[at]!);
      return { old: withLetter(old), new: withLetter(next) };
    }, swap);
}

/** Plain words that no file has in this order, or that are to give way to a name, only point at the code. */
const isDescription = ({ old, new: next }: Swap, texts: string[]): boolean =>
  /^[a-z']{3,}( [a-z']{3,})+$/i.test(old) && (!isIn(texts, old) || (/^\w+$/.test(next) && isDistinctive(next)));

const isFirstFor = ({ old }: Swap, at: number, all: Swap[]): boolean =>
  all.findIndex((each) => each.old === old) === at;

const squeezed = (text: string): string => text.replace(/[\s"';]/g, '');

/** The new text is the instruction's own, or the old name with a prefix or suffix from it. */
function isSpelledOut({ old, new: next }: Swap, instruction: string): boolean {
  const solid = (text: string): string => text.replace(/\s/g, '').replaceAll("'", '"');
  const given =
    /^\w+$/.test(old + next) && next.includes(old) && !hasTerm(instruction, next) ? next.replace(old, '') : next;
  const words = new Set(instruction.match(/[\w$]+(?![\w$]|-\p{L}{3})/gu));
  return (
    old.trim() !== '' &&
    given.trim() !== '' &&
    old !== next &&
    // "Raise size to 5" gives the value of a name.
    !(/^[A-Za-z][A-Za-z_-]*$/.test(old) && /^[\d.]+$/.test(next)) &&
    // In "from A.b to the some-name package", the new name is not code.
    !(/^\w+(\.\w+)+$/.test(old) && /^[a-z]+(-[a-z]+)+$/.test(next)) &&
    (!MODIFIER.test(next) || MODIFIER.test(old)) &&
    wordsOf(old).every((word) => hasTerm(instruction, word)) &&
    (!/^\w+$/.test(given) || words.has(given)) &&
    solid(instruction).includes(solid(given)) &&
    bracketsOf(old) === bracketsOf(next)
  );
}

/** The model's texts, as the instruction or the files spell them. */
function asGiven({ old, new: next }: Swap, { instruction, texts }: Ground): Swap {
  const shared = sharedWith(old, instruction);
  // A model may shorten a name, and so come upon another of the files.
  const whole =
    /^[\w$]+$/.test(old) &&
    !hasTerm(instruction, old) &&
    codeNamesIn(instruction, texts).find((name) => name !== next && hasTerm(name, old, 'i'));
  const isMostly = !isIn(texts, old) && /[(.]/.test(shared) && shared.length > 0.6 * old.length;
  return {
    old: whole || (asSpelled(old, instruction) ?? (isMostly ? shared : old)),
    new: asSpelled(next, instruction) ?? next,
  };
}

/** What to look for, given the old text or an example of it. In an example, a word that no file has stands for any. */
function termsFor(old: string, texts: string[]): string[] {
  if (isIn(texts, old) && !/[(<]/.test(old)) return [old];
  const found = fixedPartsOf(old).flatMap((part) => nearestTerms(part, texts));
  const isHeld = (word: string): boolean => texts.some((text) => hasTerm(text, word, 'i'));
  return found.length > 0
    ? found
    : fixedPartsOf(old.replace(/[\w$]+/g, (word) => (isHeld(word) ? word : 'x'))).filter((part) => isIn(texts, part));
}

/** In "A instead of B", a model may take A for the old text. */
const turnedRight = (swap: Swap, texts: string[]): Swap =>
  !isIn(texts, swap.old) && isIn(texts, swap.new) && nearestTerms(swap.old, texts).length === 0
    ? { old: swap.new, new: swap.old }
    : swap;

/** The keys with a plain value that the instruction names, and the `ubuntu` of its `ubuntu-24.04`. */
function settingsIn({ instruction, texts }: Ground): string[] {
  const keys = texts.flatMap((text) => [...text.matchAll(/^[ \t]*(?:- )?"?([\w.-]{3,})"? ?[:=] ?[^\s{[|>#]/gm)]);
  const words: string[] = instruction.toLowerCase().match(/\w+([.-]\w+)*/g) ?? [];
  const stems = instruction.match(/[a-z][\w/-]*[a-z](?=[-:@]v?\d)/gi) ?? [];
  return [
    ...keys.map(([, key]) => key!).filter((key) => words.includes(key.toLowerCase())),
    ...stems.filter((stem) => isIn(texts, stem)),
  ];
}

/** The new name is the instruction's own, or the old one in another case or with an affix from the instruction. */
function isAskedName({ old, new: next }: Swap, instruction: string): boolean {
  const own = lettersOf(next.split(/\.|::|#/).at(-1)!);
  return (
    lettersOf(old).includes(own) || own.split(lettersOf(old)).every((part) => lettersOf(instruction).includes(part))
  );
}

function groundedRename(step: StepOf<'rename'>, { instruction, texts }: Ground): Step {
  const bare = (name: string): string => name.trim().replace(/^`?(self|this)\.|^[`.#]|(\(\))?`?$/g, '');
  let scopes = step.in;
  const names = step.names
    .map(({ old, new: next }) => ({ old: bare(old), new: bare(next) }))
    .filter(({ old, new: next }) => old && next && old !== next && hasTerm(instruction, old))
    .filter((pair) => isAskedName(pair, instruction))
    .map((pair) => {
      // `Cache.get` is the method `get` of a class that the files define.
      const [, owner, old] = /^(\w+)(?:\.|::|#)(\w+)$/.exec(pair.old) ?? [];
      if (
        !owner ||
        !texts.some((text) => new RegExp(`\\b(class|struct|type|module|impl|interface) ${owner}\\b`).test(text))
      )
        return pair;
      scopes = [...scopes, owner];
      return { old: old!, new: pair.new.replace(new RegExp(`^${owner}\\W+`), '') };
    });
  const isMember = step.what === 'variable' && step.names.every(({ old }) => /^`?(self|this)\./.test(old));
  return { ...step, names: names.filter(isFirstFor), in: scopes, ...(isMember && { what: 'field' as const }) };
}

/** The instruction's own words that the files hold: those that look like code, or else rare ones. */
function termsOf({ instruction, texts }: Ground, scopes: string[], mayBePlain: boolean): string[] {
  const isFree = (word: string): boolean => !scopes.includes(word);
  const inCode = codeNamesIn(instruction, texts).filter(isFree);
  const operators = instruction.match(/(?<=^|[\s`])(%|[=!]==?|&&|\|\|)(?=[\s`])/g) ?? [];
  inCode.push(...operators.filter((operator) => isIn(texts, operator)));
  if (inCode.length > 0 || !mayBePlain) return inCode;
  return wordsToFind(instruction)
    .filter((word) => word.length > 3 && isFree(word))
    .flatMap((word) => {
      const places = texts.flatMap((text) => text.match(patternOf(word, 'i')) ?? []);
      return places.length <= MOST_PLACES_OF_A_PLAIN_WORD ? places : [];
    });
}

/** The text to insert, with the instruction's own bytes. What the model made up is not taken, unless it is an import. */
function spelledOut({ text, where }: StepOf<'insert'>, instruction: string): string {
  const wanted = text.trim();
  const quoted = [...instruction.matchAll(/```.*\n([^]*?)```|`([^`]+)`/g)].map(([, block, span]) =>
    (block ?? span!).trim(),
  );
  if (!wanted) return '';
  const inAnyQuotes = literalPattern(wanted.replace(/;$/, '')).replace(/["']/g, `["']`);
  return (
    quoted.find((each) => squeezed(each) === squeezed(wanted)) ??
    new RegExp(inAnyQuotes + (wanted.endsWith(';') ? ';' : '')).exec(instruction)?.[0] ??
    (where === 'imports' || squeezed(instruction).includes(squeezed(wanted)) ? wanted : '')
  );
}
