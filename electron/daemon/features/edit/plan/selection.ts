// Which definitions a command gives comments or types to.
import { hasTerm, isDistinctive } from '../sites/file.ts';
import { CODE, firstIn, type Command, type Piece } from './command.ts';
import { isIn, type Ground } from './named.ts';
import type { StepOf } from './step.ts';

type Selection = Pick<StepOf<'document'>, 'which' | 'in' | 'isNamed' | 'spared' | 'isTopLevel' | 'keywords'>;

const KINDS: [RegExp, StepOf<'document'>['what'][number]][] = [
  [/\b(function|helper)s?\b/, 'function'],
  [/\b(method|constructor)s?\b/, 'method'],
  [/\b(class(es)?|(type|struct|interface|enum|trait)s?)\b/, 'class'],
  [/\bconstants?\b/, 'constant'],
  [/\b(module|package)s?\b(?![- ]level)|^(the|each|every)? ?files?$/, 'module'],
];
const STATEMENTS = /\b(line|loop|block|statement|call|branch|import|assertion|regex|expression)(e?s)?\b/;
const AFFIX = /\b(start|begin|prefix|end|suffix)\w* (with|in) $/;
const FIELDS = /\b(field|propert(y|ie)|variant|attribute)s?\b/;
const PUBLIC = /\b(public|exported|pub)\b/;
const PRIVATE = /\b(private|unexported|non-(public|exported)|internal)\b/;
const KEYWORDS = /\b(struct|interface|enum|trait|static|async)(?=s?\b)/g;
/** The rest is about what to write. */
const MANNER =
  /\b(as|like|in the style|following|based on|using|(explain|describ|say|stat)ing|with (a|an|the)|(starting|beginning) with (the|its|their))\b.*/;

/** The part that says what gets the addition, without the words that say what that is. */
function objectOf({ words, pieces }: Command): Pick<Command, 'words' | 'pieces'> {
  const start = /^(add|write|insert|put|complete)\b.*? (to|for|above|on|before|of|\w+ing) |^\w*/.exec(words)![0].length;
  const own = words.slice(start).replace(MANNER, '');
  return { words: own.trim(), pieces: pieces.filter(({ before }) => before.length < start + own.length) };
}

function namesIn(command: Command, { defined, instruction }: Ground): string[] {
  const named = objectOf(command).pieces.flatMap(({ text, before }): string[] => {
    const side = AFFIX.exec(before)?.[1];
    if (/^[\w$]+$/.test(text) && side && hasTerm(instruction, text, 'i'))
      return [/^(end|suffix)/.test(side) ? `*${text}` : `${text}*`];
    const isPattern = (name: string): boolean =>
      /^\w+\*$|^\*\w+$/.test(name) && instruction.includes(name.replace('*', ''));
    return (text.replace(/\(.*/, '').match(/[\w$*]+/g) ?? []).filter((name) => defined.has(name) || isPattern(name));
  });
  // A model may leave a plain name bare. It is taken where no English word would stand.
  const isBare = (name: string): boolean => hasTerm(command.line, name) && hasTerm(objectOf(command).words, name, 'i');
  const bare = [...defined.keys()].filter((name) => /^\p{Lu}/u.test(name) && isBare(name));
  return [...named, ...bare, ...(/\bdunder\b/.test(command.words) ? ['__*__'] : [])];
}

/** Names of definitions that no file has. To pass over them would be to take all the others. */
function missingIn(command: Command, hasOthers: boolean, { defined, texts }: Ground): string[] {
  const isMissing = ({ text, isAsked, before }: Piece): boolean => {
    if (!isAsked || !/^[\w$]+$/.test(text) || defined.has(text) || AFFIX.test(before)) return false;
    // As in "the `assert` helpers", where it is a part of their names.
    const next = /^ \w+/.exec(command.words.slice(before.length + CODE.length))?.[0] ?? '';
    if (firstIn(next, KINDS) && texts.some((each) => each.toLowerCase().includes(text))) return false;
    const isCalledOne =
      /\b(function|method|class)(e?s)? $/.test(before) ||
      (isDistinctive(text) && command.kind === 'types' && / to $/.test(before));
    return !isIn(texts, text) ? command.kind === 'document' || !hasOthers : isCalledOne && !hasOthers;
  };
  return objectOf(command)
    .pieces.filter(isMissing)
    .map(({ text }) => text);
}

/** Whether the comments are for other places than definitions. */
export function isForStatements(command: Command): boolean {
  const { words } = objectOf(command);
  return STATEMENTS.test(words) && firstIn(words, KINDS) === undefined;
}

function limitIn(words: string): Selection['which'] | undefined {
  const [isPrivate, isPublic] = [PRIVATE.test(words), PUBLIC.test(words.replace(PRIVATE, ''))];
  return isPrivate === isPublic ? undefined : isPublic ? 'only public' : 'only private';
}

function selectionOf(commands: Command[], kept: Command[], ground: Ground): Selection {
  const said = commands.map((command) => objectOf(command).words).join(', ');
  const spared = kept.map(({ words }) => words).join(', ');
  const limits = commands.map((command) => limitIn(objectOf(command).words));
  const limit = new Set(limits).size === 1 ? limits[0] : undefined;
  const named = commands.flatMap((command) => namesIn(command, ground));
  const unsaid = [...ground.defined.keys()].filter(
    (name) =>
      (isDistinctive(name) || /^\p{Lu}/u.test(name)) && ![...commands, ...kept].some(({ line }) => hasTerm(line, name)),
  );
  // Of a list of names, a model may garble or drop one.
  const lost = unsaid.filter((name) => named.some((other) => ground.defined.get(other) === ground.defined.get(name)));
  // One that a later sentence sets apart from all of its kind is an exception.
  const [first] = ground.instruction.split(/(?<=[.!?])\s|。/);
  const apart = unsaid.filter((name) => !hasTerm(first!, name) && firstIn(said, KINDS) === ground.defined.get(name));
  const missing = commands.flatMap((command) => missingIn(command, named.length > 0, ground));
  return {
    isNamed: missing.length > 0,
    which: limit ?? (PRIVATE.test(spared) ? 'only public' : 'all'),
    in: [...new Set([...named, ...lost, ...missing])],
    spared: named.length > 0 ? [] : apart,
    isTopLevel:
      !/\bmethods?\b/.test(said) &&
      (/\b(top|module)[- ]level\b/.test(said) || /^\w+ (\w+ and )?methods\b/.test(spared)),
    keywords: said.match(KEYWORDS) ?? [],
  };
}

export function documentationIn(commands: Command[], kept: Command[], ground: Ground): StepOf<'document'>[] {
  const selection = selectionOf(commands, kept, ground);
  // In "the methods of the classes", the first kind is meant, and the second says where.
  const said = commands
    .map((command) => objectOf(command).words.split(/ (?:of|in|on) (?!the (two|three|four|five|six)\b)/)[0]!)
    .join(', ');
  const kinds = KINDS.filter(([words]) => words.test(said)).map(([, kind]) => kind);
  const fields = commands
    .flatMap((command) => objectOf(command).pieces)
    .filter(({ text, isAsked }) => isAsked && /^[\w$]+$/.test(text) && !ground.defined.has(text))
    .map(({ text }) => text)
    .filter((name) => isIn(ground.texts, name) && !selection.in.some((each) => each.replace('*', '') === name));
  const wantsFields = FIELDS.test(said) || (fields.length > 0 && kinds.length === 0);
  const holders = selection.in.filter((name) => ground.defined.get(name) === 'class');
  const hasOthers = !wantsFields || kinds.length > 0 || holders.length < selection.in.length;
  const what = kinds.length > 0 ? kinds : selection.in.length > 0 ? [] : (['function', 'class'] as const);
  return [
    ...(hasOthers
      ? [{ kind: 'document' as const, ...selection, what: what.length > 0 ? [...what] : whatOf(selection, ground) }]
      : []),
    ...(wantsFields ? [{ kind: 'document' as const, which: 'all' as const, in: holders, what: [], fields }] : []),
  ];
}

/** A class that is named alone is meant itself. Beside its methods, it only says whose they are. */
const whatOf = ({ in: names }: Selection, { defined }: Ground): StepOf<'document'>['what'] => [
  names.every((name) => defined.get(name) === 'class') ? 'class' : 'function',
];

export function typesIn(commands: Command[], kept: Command[], ground: Ground): StepOf<'types'> {
  const halves = commands.map(({ words, line }) => {
    const [hasReturns, hasParameters] = [
      /\b(return|result)s?\b/.test(words) || line.includes('`->'),
      /\b(param(eter)?|arg(ument)?)s?\b/.test(words),
    ];
    return hasReturns === hasParameters ? 'all' : hasReturns ? 'returns' : 'parameters';
  });
  const asked = new Set(halves).size === 1 ? halves[0]! : 'all';
  const what = asked === 'all' && kept.some(({ words }) => /\breturn/.test(words)) ? 'parameters' : asked;
  return { kind: 'types', what, ...selectionOf(commands, kept, ground) };
}
