// Turns a command that spells its change into steps. The model fills in a form for any other.
import { CODE, firstIn, scopesOf, subjectsOf, type Command } from './command.ts';
import { isIn, type Ground } from './named.ts';
import type { StepOf, Swap } from './step.ts';

type Target = StepOf<'remove'>['targets'][number];

const RENAMED: [RegExp, StepOf<'rename'>['what']][] = [
  [/\b(field|attribute|propert(y|ie)|member|ivar|instance variable)s?\b/, 'field'],
  [/\b(variable|local|parameter|argument|receiver|constant)s?\b/, 'variable'],
  [/\bmethods?\b/, 'method'],
  [/\bfunctions?\b/, 'function'],
  [/\b(class(es)?|(type|struct|enum|interface|trait)s?)\b/, 'class'],
];

const capitalised = (word: string): string => word[0]!.toUpperCase() + word.slice(1);

const CASES: [RegExp, (words: string[]) => string][] = [
  [/^`?(pascal|upper.?camel).?case$/, (words) => words.map(capitalised).join('')],
  [/^`?(upper|screaming)(.?snake)?.?case$/, (words) => words.join('_').toUpperCase()],
  [/^`?(lower.?)?camel.?case$/, ([first, ...rest]) => first + rest.map(capitalised).join('')],
  [/^`?snake.?case$/, (words) => words.join('_')],
];

const REMOVED: [RegExp, Target['what']][] = [
  [/\bdocstrings?\b/, 'docstring'],
  [/\b(comment(ed)?|marker|pragma)s?\b/, 'comment'],
  [/\b(import|require)s?\b/, 'import'],
  [/\b(parameter|argument|option)s?\b/, 'argument'],
  [/\b(call|assertion|statement)s?\b/, 'call'],
  [/\b(line|decorator|annotation|directive|branch|block)s?\b/, 'line'],
  [/\b(keyword|modifier|clause)s?\b/, 'part'],
];

/** What follows one of these says which of several are meant. */
const CONDITION = /\b(that|which|whose|if|when|where|unless|using|containing|about)\b(?! (block|branch|statement))/;

/** The code after one of these is near what is to go, as in "the comment above `load`". */
const NEARBY = /\b(of|to|for|on|above|below|before|after|around|[a-z]+(?<!trail|lead)ing) (the )?$/;
const ITSELF = /\b(call|import|definition|use|usage|occurrence)s? (of|to) $/;
/** A place that is described, and not named. */
const PLACE = / (in|inside|from) (?!(\w+ ){0,2}(§|(file|module|code|test)s?\b))/;

/** The pieces before `link`, each with its like after it. */
function pairsOf({ pieces }: Command, link: RegExp): Swap[] {
  const own = pieces.filter(({ isScope }) => !isScope);
  const at = own.findIndex(({ before }, index) => index > 0 && link.test(before));
  return own.length === 2 * at
    ? own.slice(0, at).map(({ text }, index) => ({ old: text, new: own[at + index]!.text }))
    : [];
}

/** The names of a command that puts them into another case, such as camelCase. */
function recased({ line, pieces }: Command): Swap[] {
  const join = firstIn(/ (?:in)?to (.*case)\b/i.exec(line)?.[1]?.toLowerCase() ?? '', CASES);
  return pieces.flatMap(({ text: old, isScope, before }) => {
    const words = old.match(/\p{Lu}?[\p{Ll}\d]+|[\p{Lu}\d]+(?!\p{Ll})/gu)?.map((word) => word.toLowerCase());
    return join && words && !isScope && !/ (in)?to /.test(before)
      ? { old, new: /^_*/.exec(old)![0] + join(words) }
      : [];
  });
}

export function renameIn(command: Command): StepOf<'rename'> {
  const inCase = recased(command);
  const names = inCase.length > 0 ? inCase : pairsOf(command, /(\b(to|as|into)|->|→) $/);
  const what = firstIn(command.words.split(/ (?:to|in|of) /)[0]!, RENAMED) ?? 'any';
  return { kind: 'rename', names, what, in: scopesOf(command), except: [] };
}

export function swapsIn(command: Command): StepOf<'change'> {
  const turned = pairsOf(command, /§ (instead of|in place of|rather than) $/);
  const swaps = [
    ...pairsOf(command, /§ (with|to|as|by|into) $/),
    ...turned.map((each) => ({ old: each.new, new: each.old })),
  ];
  return { kind: 'change', swaps, find: [], in: scopesOf(command), span: 'line' };
}

export const describesTarget = ({ words }: Command): boolean => CONDITION.test(words) || PLACE.test(words);

/** Undefined where the command only describes what is to go. */
export function removalIn(command: Command, { texts, defined }: Ground): StepOf<'remove'> | undefined {
  const [said] = command.words.split(/ (?:in|from|(?:along |together )?with) /) as [string];
  const own = command.pieces.filter(({ isScope, isAsked }) => !isScope && isAsked);
  const near = own.findIndex(({ before }) => NEARBY.test(before.replace(ITSELF, '')));
  const [asked, clues] = near === -1 ? [own, []] : [own.slice(0, near), own.slice(near).map(({ text }) => text)];
  const what = firstIn(said, REMOVED);
  const isOfAll =
    /^\w+( all| the)?( every (comment|docstring)| (comment|docstring)s)$/.test(said) && !/\bwith\b/.test(command.words);
  if (CONDITION.test(command.words) || (asked.length === 0 && !isOfAll)) return undefined;
  const targets = asked.map(({ text: find }): Target => {
    const name = /[\w$]+(?=[?!]?(\(.*)?$)/.exec(find)?.[0] ?? '';
    const isWhole = defined.has(name) && !find.startsWith('@');
    if (/^(#\s|\/[/*])/.test(find)) return { find, what: 'comment' };
    return { find, what: what ?? (isWhole ? 'definition' : isIn(texts, `${name}(`) ? 'call' : 'line') };
  });
  const scopes = scopesOf(command);
  const isPlaceOpen = PLACE.test(command.words) || scopes.some((name) => /^\w+$/.test(name) && !defined.has(name));
  if (isPlaceOpen && (isOfAll || targets.some((each) => /^(call|line)$/.test(each.what)))) return undefined;
  return { kind: 'remove', targets: isOfAll ? [{ what: what!, find: '' }] : targets, in: scopes, if: '', clues };
}

/** Undefined unless it is of a whole text, or of all its comments. */
export function translationIn(command: Command): StepOf<'reword'> | undefined {
  const [, said, language] = /^translate (.*) (?:in)?to ((?:\p{L}+ )?\p{Lu}\p{L}+)/u.exec(command.line) ?? [];
  if (!said || /\b(string|message|label|value)s?\b/.test(said)) return undefined;
  const hasDocs = /doc(string| comment)|(java|js|ts|r)doc|(class|function|method) comment/i.test(said);
  const hasComments = /(?<!(doc|class|function|method) )comment/i.test(said);
  const what = hasDocs ? (hasComments ? 'both' : 'docstrings') : hasComments ? 'comments' : 'text';
  const named = /§ (method|function|class)|(of|on|for) §/.test(command.words) ? subjectsOf(command) : [];
  return { kind: 'reword', what, find: [], in: [...scopesOf(command), ...named], language: language! };
}

/** Whether it asks for no more than that the imports suit the other changes. */
export const tidiesImports = ({ kind, words, pieces }: Command): boolean =>
  kind !== 'keep' &&
  /^[^§]*\bimports?\b/.test(words) &&
  (kind === 'remove' ? !pieces.some(({ isAsked }) => isAsked) : kind === 'change' && !words.includes(CODE));
